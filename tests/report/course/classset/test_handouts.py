import json

import nbformat
import pytest
from nbclient import NotebookClient

from report.course.classset.sheets import KeySheet
from report.errors import InputError
from tests.report.course.classset.student import completed, run_cells
from tests.report.course.classset.support import (
    NAMES,
    STORE,
    STUDENT,
    course_of,
    logitlab,
    pdf_text,
    read_rows,
    worksheet_of,
)
from tests.truth import INPUTS


def test_a_handout_holds_no_answer_no_listing_and_no_classmate(class_set):
    handout, key = class_set / "handouts" / "007", class_set / "keys" / "007"
    assert {file.name for file in handout.iterdir()} == {
        "worksheet.pdf",
        "data.csv",
        "starter.ipynb",
    }
    problems = json.loads((key / "results.json").read_bytes())["problems"].values()
    secrets = [f"{p['objective']:.6f}"[:6] for p in problems]
    secrets += [f"{abs(v):.7f}"[:7] for p in problems for v in p["coef"] if v]
    secrets += ["defgradient_descent", "defsoft_threshold", "defbacktrack"]
    in_key = pdf_text(key / "key.pdf")
    given = pdf_text(handout / "worksheet.pdf") + (handout / "starter.ipynb").read_text("utf-8")
    assert [secret for secret in secrets if secret not in in_key] == []
    assert [secret for secret in [*secrets, "이번", "ab1"] if secret in given] == []
    assert "학생일번" in given
    assert "학생일번" in in_key


def test_a_name_stays_text(class_set):
    assert NAMES["ab1"].replace(" ", "") in pdf_text(class_set / "handouts/ab1/worksheet.pdf")
    assert read_rows(class_set / "keys/answers.csv")[1]["name"] == "'" + NAMES["ab1"]


def test_a_completed_notebook_needs_no_other_file_and_earns_full_marks(class_set, tmp_path):
    handout = class_set / "handouts" / "007"
    starter = (handout / "starter.ipynb").read_text("utf-8")
    nbformat.validate(json.loads(starter))
    notebook = nbformat.reads(json.dumps(completed(starter)), 4)
    (handout / "data.csv").unlink()
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": handout}}).execute()
    printed = "".join(output.text for output in notebook.cells[-1].outputs)
    saved = (handout / "answers-007.csv").read_text("utf-8-sig")
    assert printed.endswith(f"\n--- answers begin ---\n{saved}--- answers end ---\n")
    assert logitlab("grade", handout, "--keys", class_set / "keys", "--out", tmp_path / "g") == 0
    grades = [(row["id"], row["score"]) for row in read_rows(tmp_path / "g/grades.csv")]
    assert grades == [("007", "100.0"), ("ab1", "0")]


def test_a_half_finished_notebook_saves_what_is_there(class_set):
    handout = class_set / "handouts" / "007"
    unfinished = (
        "return minimise(X, y, start, plan, objective_c, gradient_c, *strengths('C'), path), path",
        "raise NotImplementedError",
    )
    notebook = completed((handout / "starter.ipynb").read_text("utf-8"), unfinished)
    (row,) = read_rows(run_cells(notebook, handout))
    assert [bool(row.get(name)) for name in ("B_beta_0", "C_probe_objective", "C_beta_0")] == [
        1,
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("table", "language", "explanation"),
    [
        ("separated.csv", "ko", "문제 A는 채점하지 않는다"),
        ("separated.csv", "en", "has no optimum and is not marked"),
        ("collinear.csv", "ko", "그 값에 이르는 점은 모두 정답이다"),
        ("collinear.csv", "en", "any point that reaches it is a correct answer"),
    ],
)
def test_a_problem_without_one_answer_is_explained(table, language, explanation):
    html, remarks, _ = worksheet_of(course_of(INPUTS / table, language=language))
    assert explanation in html
    assert (remarks, "<pre>" in html) == ([], False)


EXTENDS = '{% extends "bundled/ko/a.md" %}'
ANSWER = "SECRET {{ problems.A.objective|fixed(6) }}"


def overriding(tmp_path, name, text):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(text, encoding="utf-8")
    return course_of(templates=tmp_path)


@pytest.mark.parametrize(
    ("name", "text", "kept", "remark"),
    [
        (
            "ko/a.md",
            EXTENDS + "{% block existence %}OWN{{ super() }}{% endblock %}"
            "{% block code %}SECRET typed in{% endblock %}",
            "OWN",
            None,
        ),
        (
            "ko/b.md",
            "{% set p = problems.B %}\n# B\n{% block mine %}$$x \\label{b-mine}$$"
            "SECRET {{ p.objective }}{% endblock %}\n\nOWN {{ ref('b-mine') }}",
            "OWN 정답지",
            "the block 'mine'",
        ),
        (
            "ko/a.md",
            EXTENDS + "{% block method %}SECRET {{ setup.lam_max }}{% endblock %}",
            "유도할 내용",
            "the block 'method'",
        ),
        (
            "ko/b.md",
            "# B\nOWN\n{% block mine %}{% call listing('b-x', 'loss:softplus') %}SECRET"
            "{% endcall %}{% endblock %}",
            "OWN",
            "the block 'mine'",
        ),
        ("ko/a.md", "# A\n\n$$x \\label{a-model}$$" + ANSWER, "유도할 내용", "outside any block"),
        ("ko/b.md", "# B\n\nSECRET {{ model.rows }}", "유도할 내용", "outside any block"),
        ("page.html", '{% include "bundled/page.html" %}' + ANSWER, "과제", "outside any block"),
    ],
)
def test_an_override_is_shown_without_its_answers(tmp_path, name, text, kept, remark):
    html, remarks, _ = worksheet_of(overriding(tmp_path, name, text))
    assert kept in html
    assert "SECRET" not in html
    assert [remark in said for said in remarks] == [True] * bool(remark)


def test_the_key_shows_what_the_worksheet_withholds(tmp_path):
    course = overriding(
        tmp_path, "ko/a.md", EXTENDS + "{% block method %}" + ANSWER + "{% endblock %}"
    )
    html, _, supplier = worksheet_of(course)
    key = KeySheet(course.lab, supplier, STORE)
    key.compose(key.studies.variables() | {"student": STUDENT, "asked": {}, "schemes": {}})
    answer = f"SECRET {key.studies.core['problems']['A']['objective']:.6f}"
    assert (answer in key.html("print"), "SECRET" in html) == (True, False)


def test_a_slip_in_the_tasks_is_an_error_and_not_withheld(tmp_path):
    text = "# T\n{% block tasks %}{{ setup.lamda }}{% endblock %}"
    with pytest.raises(InputError, match=r"tasks\.md, line 2.*lamda"):
        worksheet_of(overriding(tmp_path, "ko/class/tasks.md", text))
