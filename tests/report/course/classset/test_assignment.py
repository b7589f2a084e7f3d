"""What a worksheet asks for, and which sets mark the method."""

import re
import shutil

import pytest

from report.course.classset.history import continue_class
from report.course.classset.key import read_keys
from report.errors import InputError
from report.settings.lab import open_lab
from tests.report.course.classset.student import completed, run_cells
from tests.report.course.classset.support import (
    course_of,
    logitlab,
    make_class,
    pdf_text,
    read_rows,
    worksheet_of,
    write_lab,
)
from tests.running import write
from tests.truth import INPUTS, ROOT

TABLE, FROZEN = INPUTS / "clean.csv", ROOT / "tests/format1"


@pytest.mark.parametrize("language", ["ko", "en"])
def test_a_worksheet_has_the_data_and_the_problems_and_derives_nothing(tmp_path, language):
    settings = "[model]\nproblems = ['A', 'C', 'D']\n[problems.D]\nl1 = 2\nl2 = 1"
    html, remarks, _ = worksheet_of(
        course_of(write_lab(tmp_path, TABLE, settings), language=language)
    )
    assert (re.findall(r'<h2 id="([^"]+)"', html), remarks) == (["data", "a", "c", "d"], [])
    assert re.findall(r'id="([a-d]-(?:gradient|likelihood|subgradient|threshold))"', html) == []
    assert len(re.findall(r"</span> (What to derive|유도할 내용)</h3>", html)) == 3


def test_a_worksheet_of_an_older_set_prints_its_derivations():
    html, _, _ = worksheet_of(course_of(TABLE, marks_method=False))
    assert re.findall(r'<h2 id="([^"]+)"', html) == ["data", "a", "b", "c", "class/tasks"]
    assert 'id="a-gradient"' in html


def test_the_key_has_what_the_notebook_records(class_set):
    row, text = (
        read_rows(class_set / "keys/answers.csv")[0],
        pdf_text(class_set / "keys/007/key.pdf"),
    )
    assert f"{float(row['B_probe_objective']):.4f}" in text
    assert f"{abs(float(row['C_iterate3_beta_8'])):.6f}" in text


def test_a_student_who_joins_an_old_set_is_marked_by_its_scheme(tmp_path):
    out = shutil.copytree(FROZEN / "class", tmp_path / "class")
    assert make_class(out, {"003": ""}, FROZEN / "lab") == 0
    key, handout = read_keys(out / "keys")["003"], out / "handouts/003"
    assert (key.format, key.points, key.schemes["A"].probe) == (1, None, None)
    starter = (handout / "starter.ipynb").read_text("utf-8")
    saved = run_cells(completed(starter, penalised=False), handout)
    assert list(read_rows(saved)[0])[:3] == ["id", "A_objective", "A_beta_0"]
    assert logitlab("grade", saved, "--keys", out / "keys", "--out", tmp_path / "g") == 0
    assert read_rows(tmp_path / "g/grades.csv")[2]["score"] == "100.0"


def test_an_old_starter_makes_a_set_that_marks_what_it_records(tmp_path, capsys):
    name = "shared/class/starter.txt"
    write(tmp_path / "templates", {name: (FROZEN / "copied" / name).read_bytes()})
    assert continue_class(tmp_path / "new", {}, open_lab(write_lab(tmp_path, TABLE)))[1] == 2
    assert "does not record the method" in capsys.readouterr().err
    with pytest.raises(InputError, match="does not record the method"):
        continue_class(
            tmp_path, {}, open_lab(write_lab(tmp_path, TABLE, "[class.points]\nanswer = 9"))
        )


def test_a_lab_too_wide_for_a_row_is_told_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("report.course.classset.history.MAX_COLUMNS", 30)
    assert continue_class(tmp_path, {}, open_lab(TABLE))[1] == 2
    assert "marks the answers alone" in capsys.readouterr().err
    monkeypatch.setattr("report.course.classset.history.MAX_COLUMNS", 15)
    with pytest.raises(InputError, match="too many coefficients"):
        continue_class(tmp_path, {}, open_lab(TABLE))


@pytest.mark.parametrize(
    ("points", "complaint"),
    [
        ("answer = -1", "class.points.answer"),
        ("iterate = 5", "iterates"),
        ("objective = 0\ngradient = 0\niterates = 0\nanswer = 0", "at least one part"),
    ],
)
def test_impossible_points_are_refused(tmp_path, points, complaint):
    with pytest.raises(InputError, match=complaint):
        open_lab(write_lab(tmp_path, TABLE, f"[class.points]\n{points}"))
