import pytest

from tests.report.course.classset.support import logitlab, snapshot
from tests.truth import ROOT


def scores(rows):
    return {row["id"]: row["score"] and float(row["score"]) for row in rows}


@pytest.mark.parametrize("late", ["answers.csv", "late/answers.csv"])
def test_late_work_adds_and_spares_edited_feedback(grade, table, right, tmp_path, late):
    grade(table(right["007"]))
    feedback = tmp_path / "grades/feedback"
    for name in "007.txt", "ab1.txt":
        (feedback / name).write_text("See me.")
    assert scores(grade(table(right["ab1"], name=late))) == {"007": 100, "ab1": 100}
    edited = [name for name, text in snapshot(feedback).items() if text == b"See me."]
    assert sorted(edited) == ["007.txt", "ab1.edited-1.txt"]


def test_a_changed_file_replaces_itself_and_a_draft_lowers_nothing(grade, table, right):
    draft = right["007"] | {"A_objective": "1"}
    grade(table(right["007"]))
    assert scores(grade(table(draft)))["007"] == 96.5
    row = grade(table(right["007"], name="final.csv"))[0]
    assert (row["status"], row["score"]) == ("repeated", "100.0")
    assert "96.5 (answers.csv" in row["notes"]


def test_grading_twice_or_from_a_renamed_folder_counts_once(grade, table, right, tmp_path):
    folder = table(right["007"], name="in/a.csv").parent
    first = grade(folder)
    assert grade(folder) == first
    assert grade(folder.rename(tmp_path / "moved")) == first


@pytest.mark.parametrize("typo", ["oo7", "ab1"])
def test_a_corrected_id_leaves_no_ghost(grade, table, right, typo):
    grade(table(right["007"] | {"id": typo}))
    rows = grade(table(right["007"]))
    assert [(row["id"], row["status"]) for row in rows] == [("007", "graded"), ("ab1", "missing")]


def test_a_late_copy_takes_nothing_from_its_author(grade, table, right):
    grade(table(right["007"]))
    assert scores(grade(table(right["007"] | {"id": "ab1"}))) == {"007": 100, "ab1": 0}


def test_a_late_slip_of_the_id_displaces_nobody(grade, table, right):
    grade(table(right["007"]))
    assert scores(grade(table(right["ab1"] | {"id": "007"}))) == {"007": 100, "ab1": 0}


def test_grades_without_a_record_are_kept(grade, table, right, tmp_path, capsys):
    grade(table(right["007"]))
    (tmp_path / "grades/answers.json").unlink()
    before = snapshot(tmp_path / "grades")
    grade(table(right["ab1"]))
    after = snapshot(tmp_path / "grades")
    assert after["grades.earlier-1.csv"] == before["grades.csv"]
    assert after["feedback/007.earlier-1.txt"] == before["feedback/007.txt"]
    assert "no record" in capsys.readouterr().err


def test_the_grades_of_another_class_are_left_alone(grade, keys, tmp_path, capsys):
    grade(keys / "answers.csv")
    out, other = tmp_path / "grades", ROOT / "tests/format1/class/keys"
    before = snapshot(out)
    assert logitlab("grade", other / "answers.csv", "--keys", other, "--out", out) == 2
    assert "another class" in capsys.readouterr().err
    assert snapshot(out) == before
