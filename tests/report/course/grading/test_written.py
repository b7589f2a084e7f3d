import csv
import json
import shutil

import pytest

from tests.report.course.classset.support import read_rows
from tests.report.course.grading.downloads import FIRST, SECOND, as_csv, as_notebook


@pytest.fixture
def run(hand_in, keys, tmp_path):
    own = shutil.copytree(keys, tmp_path / "keys")
    questions = [{"number": n, "text": "Why?", "points": p} for n, p in ((1, 15), (2, 10))]
    (own / "questions.json").write_text(json.dumps(questions))
    return lambda files: hand_in(files, keys=own)


@pytest.fixture
def sheet(tmp_path):
    return tmp_path / "grades/written.csv"


def notebook(row, answer):
    cells = "<!-- question 1 -->", answer, "Why? <!-- question 2 -->", "", "<!-- question end -->"
    return as_notebook(row, *cells)


def type_in(sheet, mark, comment="", **more):
    """As Excel saves it in some regions, after sorting."""
    rows = read_rows(sheet)
    rows[0] |= {"mark": mark, "comment": comment} | more
    with sheet.open("w", newline="", encoding="cp949", errors="replace") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows[::-1])


def uploaded(sheet):
    return [row["Grade"] for row in read_rows(sheet.with_name("gradebook.csv"))][:2]


def test_typed_marks_are_scaled_in_and_survive_every_later_run(run, right, sheet, capsys):
    first = {f"{FIRST}/a.ipynb": notebook(right["007"], "=SUM(A1)\n\n볼록; 😀")}
    assert run(first) == 0
    assert read_rows(sheet)[0]["answer"] == "'=SUM(A1)\n\n볼록; 😀"
    assert uploaded(sheet) == ["", ""]
    assert "1 wait for a mark" in capsys.readouterr().out

    type_in(sheet, "12,5", "- 좋다")
    late = {f"{SECOND}/a.csv": as_csv(right["ab1"])}
    assert run(late) == 0
    assert uploaded(sheet) == ["18.00", "16.00"]  # 112.5 and 100 of 125, out of 20
    assert not list(sheet.parent.glob("*.edited-*"))
    kept = sheet.read_bytes()
    assert "😀".encode() in kept
    for _ in range(2):
        assert run(first) == 0
        assert sheet.read_bytes() == kept
        sheet.unlink()
    feedback = (sheet.parent / "feedback/007.txt").read_text("utf-8")
    assert "Score: 90 / 100" in feedback
    assert "Question 1: 12.5 / 15\n- 좋다" in feedback

    assert run({f"{FIRST}/a.csv": as_csv(right["007"])}) == 0
    assert sheet.read_bytes() == kept
    assert run({f"{FIRST}/b.ipynb": notebook(right["007"], "Better.")}) == 0
    row = read_rows(sheet)[0]
    assert (row["answer"], row["mark"], "changed" in row["note"]) == ("Better.", "12.5", True)


@pytest.mark.parametrize("mark", ["16", "-1", "good", "nan"])
def test_a_slip_in_the_sheet_is_named_and_loses_nothing(run, right, sheet, capsys, mark):
    files = {f"{FIRST}/a.ipynb": notebook(right["007"], "So.")}
    run(files)
    type_in(sheet, mark)
    typed = sheet.read_bytes()
    assert run(files) == 2
    assert f"row 5: '{mark}' is no mark from 0 to 15" in capsys.readouterr().err
    assert sheet.read_bytes() == typed


def test_a_column_of_the_instructors_own_is_kept_aside(run, right, sheet):
    files = {f"{FIRST}/a.ipynb": notebook(None, "Not run, but written.")}
    run(files)
    type_in(sheet, "15", mine="ask them")
    assert run(files) == 0
    assert uploaded(sheet)[0] == "2.40"
    assert b"ask them" in sheet.with_name("written.edited-1.csv").read_bytes()
