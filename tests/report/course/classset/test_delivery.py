import json
from pathlib import Path

import nbclient
import nbformat
import pandas as pd
import pytest

import logitlab as api
from report.course.classset import documents
from report.course.classset.roster import read_roster
from tests.report.course.classset.student import completed
from tests.report.course.classset.support import (
    NAMES,
    logitlab,
    read_rows,
    snapshot,
    write_lab,
    write_rows,
)
from tests.report.course.grading.downloads import CANVAS, WORKSHEET, moodle_delivers
from tests.truth import ROOT


@pytest.mark.parametrize(
    ("text", "students"),
    [
        (
            "First name,Last name,Email address,Groups\nAnn,O'Hara,o'hara@example.org,\n",
            [("o'hara@example.org", "Ann O'Hara", "o'hara@example.org")],
        ),
        (
            "이름,성,ID 번호,이메일 주소,모둠\n"
            "민수,김,007,a@example.org,\n서연,이,,b@example.org,\n",
            [("007", "김민수", "a@example.org"), ("b@example.org", "이서연", "b@example.org")],
        ),
        (
            CANVAS.replace("ab1", ""),
            [("007", "Kim, Minsu", "a@example.org"), ("902", "이, 서연", "")],
        ),
        (
            "\ufeffLastName;FirstName;ID;Section;Lab (7)\n    Points Possible;;;;10,00\n"
            "김;민수;9;A;\n",
            [("9", "김민수", "")],
        ),
        (
            WORKSHEET,
            [
                ("007", "김 민수", "a@example.org"),
                ("ab1", "김 민수", "b@example.org"),
                ("c@example.org", "Late_Comer", "c@example.org"),
            ],
        ),
        (
            "id,name,year,term,seat\nS1,Ann,2,1,1\nS2,Bo,2,1,2\n",
            [("S1", "Ann", ""), ("S2", "Bo", "")],
        ),
    ],
    ids=range(6),
)
def test_a_list_is_read_as_it_was_downloaded(tmp_path, text, students):
    (file := tmp_path / "list.csv").write_text(text, "utf-8")
    assert read_roster(file) == students


def test_moodle_hands_each_student_their_own_files(class_set, tmp_path):
    roster = write_rows(tmp_path / "roster.csv", [("id", "name"), *NAMES.items()])
    (book := tmp_path / "book.csv").write_text(WORKSHEET.replace("김 민수", "a_1_b/c"), "utf-8")
    assert logitlab("class", roster, "--gradebook", book, "--out", class_set) == 0
    handouts = {"51": class_set / "handouts/007", "52": class_set / "handouts/ab1"}
    assert moodle_delivers(class_set / "handouts.zip") == {
        number: snapshot(folder) for number, folder in handouts.items()
    }


def test_addresses_give_a_sheet_for_a_mail_merge(class_set):
    roster = pd.DataFrame({"id": list(NAMES), "name": NAMES.values(), "to": ["a@example.org", ""]})
    with pytest.warns(UserWarning, match="no address for 1"):
        made = api.make_class(roster, out=class_set)
    first, second = read_rows(made.delivery)
    assert (made.kept, first["email"], second["name"][:2]) == (2, "a@example.org", "'=")
    files = {Path(first[column]) for column in ("worksheet", "data", "starter")}
    assert files == set((class_set / "handouts/007").resolve().iterdir())


def test_without_pango_a_question_goes_from_lab_to_marking(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(documents, "missing_library", lambda: "Pango was not found.")
    question = "[[class.questions]]\ntext = 'Why is <b>this</b> convex?'\npoints = 25\n"
    lab = write_lab(tmp_path, ROOT / "data/diabetes2.csv", question)
    roster, out = write_rows(tmp_path / "roster.csv", [["id"], ["007"]]), tmp_path / "class"
    assert logitlab("class", roster, lab, "--out", out, "--lang", "en") == 0
    assert "are HTML. Pango" in capsys.readouterr().err
    handout = out / "handouts/007"
    page = (handout / "worksheet.html").read_text("utf-8")
    assert "Why is &lt;b&gt;this" in page
    objective = read_rows(out / "keys/answers.csv")[0]["A_objective"][:5]
    assert f">{objective}" in (out / "keys/007/key.html").read_text("utf-8")
    assert f">{objective}" not in page

    notebook = completed((handout / "starter.ipynb").read_bytes(), penalised=False)
    assert "worksheet.pdf" not in json.dumps(notebook)
    next(cell for cell in notebook["cells"] if cell["id"] == "answer-1")["source"] = "It is a sum."
    saved = nbformat.reads(json.dumps(notebook), 4)
    nbclient.execute(saved, cwd=str(handout))
    nbformat.write(saved, tmp_path / "mine.ipynb")
    grades = api.grade(tmp_path / "mine.ipynb", out, out=tmp_path / "grades")
    assert grades.scores == {"007": 80}
    assert read_rows(tmp_path / "grades/written.csv")[0]["answer"] == "It is a sum."
