import codecs
import json
import shutil

import pandas as pd
import pytest

from report.course.grading.submissions import read_submissions
from tests.report.course.classset.support import NAMES, logitlab, read_rows
from tests.truth import ROOT


def outline(rows):
    return [(row["id"], row["status"], row["score"] and float(row["score"])) for row in rows]


def test_the_keys_own_table_earns_full_marks_and_text_stays_text(keys, grade, tmp_path):
    rows = grade(keys / "answers.csv")
    assert outline(rows) == [("007", "graded", 100), ("ab1", "graded", 100)]
    assert (rows[0]["id_text"], rows[1]["name"]) == ("#007", "'" + NAMES["ab1"])
    assert (tmp_path / "grades/grades.csv").read_bytes().startswith(codecs.BOM_UTF8)
    assert (tmp_path / "grades/.gitignore").read_text() == "*\n"


def test_a_workbook_that_lost_zeros_and_digits_is_still_right(keys, grade, tmp_path):
    frame = pd.read_csv(keys / "answers.csv").round(4).rename(columns={"id": "학번"})
    frame["학번"] = [7, "AB1"]
    frame.drop(columns="name").iloc[::-1, ::-1].to_excel(tmp_path / "a.xlsx", index=False)
    assert outline(grade(tmp_path / "a.xlsx")) == [("007", "graded", 100), ("ab1", "graded", 100)]


def test_nobody_is_dropped(grade, table, right, capsys):
    own = right["007"]
    rows = grade(table(own, own | {"id": "7", "A_objective": "1"}, own | {"id": "=1+1"}))
    assert outline(rows) == [
        ("007", "repeated", 100),
        ("ab1", "missing", 0),
        ("'=1+1", "unknown", ""),
    ]
    said = capsys.readouterr().out
    assert all(line in said for line in ("Repeated '007'", "Missing 'ab1'", "Unknown '=1+1'"))


def test_a_classmates_answers_earn_nothing_and_only_the_instructor_is_told(
    grade, table, right, tmp_path
):
    row = grade(table(right["ab1"] | {"id": "007"}))[0]
    assert float(row["score"]) == 0
    assert "A is the answer of 'ab1'" in row["notes"]
    assert "ab1" not in (tmp_path / "grades/feedback/007.txt").read_text("utf-8")


@pytest.mark.parametrize("cell", ["see my notebook", "nan", "inf", "1e999", "=A1"])
def test_an_unreadable_cell_costs_only_itself(grade, table, right, tmp_path, cell):
    row = grade(table(right["007"] | {"B_beta_2": cell}), "--lang", "en")[0]
    assert (row["status"], row["A"], row["B"]) == ("unreadable", "33.3", "32.4")
    feedback = (tmp_path / "grades/feedback/007.txt").read_text("utf-8")
    assert "could not be read as numbers: B_beta_2" in feedback


def test_absurd_and_blank_answers_earn_nothing(grade, table, right):
    changes = {name: {"A": "1e308", "B": ""}[name[0]] for name in right["007"] if name[0] in "AB"}
    row = grade(table(right["007"] | changes))[0]
    assert (row["score"], row["mistakes"]) == ("33.3", "A: value; B: blank")


def test_a_folder_lists_what_it_cannot_read_and_runs_nothing(grade, table, right, tmp_path):
    folder = table(right["007"], name="in/from the portal/renamed (1).csv").parent.parent
    (folder / "answers-ab1.csv").write_bytes(b"\0\1\2")
    (folder / "solution.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (folder / ".DS_Store").touch()
    rows = grade(folder)
    assert outline(rows) == [
        ("007", "graded", 100),
        ("ab1", "unreadable", 0),
        ("", "unreadable", ""),
    ]
    assert "solution.py" in rows[2]["notes"]
    assert not (tmp_path / "ran").exists()


def test_bad_input_is_refused(keys, table, tmp_path, monkeypatch, capsys):
    def complaint(answers=keys / "answers.csv", keys=keys, out="grades"):
        assert logitlab("grade", answers, "--keys", keys, "--out", out) == 2
        return capsys.readouterr().err

    monkeypatch.chdir(tmp_path)
    assert "does not exist" in complaint(answers="nothing.csv")
    assert "holds no answers" in complaint(answers=table({"id": "007", "mark": "1"}))
    assert "holds no keys" in complaint(keys=tmp_path)
    assert "published" in complaint(out="out/grades")
    assert "do not belong" in complaint(out=keys.parent / "handouts" / "007")

    results = shutil.copytree(keys, tmp_path / "copy") / "007" / "results.json"
    results.write_text(json.dumps({"format": 2}))
    assert "format 2" in complaint(keys="copy")
    results.write_text("{")
    assert "not an answer key" in complaint(keys="copy")
    assert not (tmp_path / "grades").exists()

    table({"id": "mine"}, name="grades/grades.csv")
    assert "did not write it" in complaint()


def test_a_classmate_who_types_the_wrong_id_costs_its_owner_nothing(grade, table, right):
    rows = grade(table(right["007"], right["ab1"] | {"id": "007"}))
    assert outline(rows) == [("007", "repeated", 100), ("ab1", "missing", 0)]


@pytest.mark.parametrize("digits", [3, 6])
def test_each_row_has_its_own_decimal_mark(grade, table, right, digits):
    def typed(row, mark):
        numbers = {name: f"{float(cell):.{digits}f}" for name, cell in row.items() if "_" in name}
        return row | {name: cell.replace(".", mark) for name, cell in numbers.items()}

    rows = grade(table(typed(right["007"], ","), typed(right["ab1"], ".")))
    assert outline(rows) == [("007", "graded", 100), ("ab1", "graded", 100)]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (("361,723", "1,123"), (361.723, 1.123)),
        (("1,361.72", "1.123"), (1361.72, 1.123)),
        (("1.361,72", "1,123"), (1361.72, 1.123)),
        (("1,361", "0.5"), (1361, 0.5)),
    ],
)
def test_a_row_settles_its_ambiguous_cells(table, cells, numbers):
    (read,) = read_submissions(table({"id": "1", "A_objective": cells[0], "A_beta_0": cells[1]}))
    assert tuple(read.numbers.values()) == numbers


@pytest.mark.parametrize("sign", ["4 coefficients", "its λ", "its objectives"])
def test_answers_to_another_lab_are_called_so(grade, table, right, tmp_path, capsys, sign):
    numbers = {name: 1.3 * float(cell) + 0.2 for name, cell in right["007"].items() if "_" in name}
    row = {
        "4 coefficients": read_rows(ROOT / "tests/format1/class/keys/answers.csv")[0],
        "its λ": numbers | {"lambda": 99},
        "its objectives": numbers,
    }[sign]
    assert outline(grade(table(row | {"id": "007"}), "--lang", "en"))[0] == ("007", "other_lab", 0)
    assert sign in capsys.readouterr().out
    assert "another lab" in (tmp_path / "grades/feedback/007.txt").read_text("utf-8")
