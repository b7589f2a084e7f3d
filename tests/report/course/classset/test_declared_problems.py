"""Labs that pose other problems than the usual three, from the roster to the marks."""

import re
import shutil

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from report.course.classset.answers import answers_csv
from report.course.classset.history import continue_class
from report.course.classset.jobs import solve_student
from report.course.classset.key import read_keys
from report.course.classset.notebook import starter_notebook
from report.course.classset.roster import Student
from report.course.classset.variants import data_csv, find_variant
from report.course.classset.worksheet import given_facts
from report.course.grading.gradebook import Gradebook
from report.course.grading.submissions import read_submissions
from report.errors import InputError
from report.settings.lab import open_lab
from tests.report.course.classset.student import completed, run_cells
from tests.report.course.classset.support import (
    course_of,
    logitlab,
    make_class,
    pdf_text,
    read_rows,
    snapshot,
    worksheet_of,
    write_lab,
)
from tests.running import write
from tests.truth import INPUTS, ROOT

TABLE = INPUTS / "clean.csv"
MIXED = "[problems.B]\nl2 = 40\n[problems.D]\nl1 = 5\nl2 = 2\n"


@pytest.mark.parametrize(
    ("settings", "columns"),
    [
        (
            "[problems.D]\nl2 = 5",
            {"A": {}, "B": {"l2": "lambda"}, "C": {"l1": "lambda"}, "D": {"l2": "D_l2"}},
        ),
        ("[model]\nproblems = ['D']\n[problems.D]\nl1 = 3", {"D": {"l1": "D_l1"}}),
        (
            "[problems.B]\nl2 = 40\n[problems.C]\nl1 = 3",
            {"A": {}, "B": {"l2": "B_l2"}, "C": {"l1": "C_l1"}},
        ),
        ("[model]\nproblems = ['A']", {"A": {}}),
        ("[model]\nproblems = ['C']", {"C": {"l1": "lambda"}}),
        (
            "[model]\nproblems = ['E']\n[problems.E]\nl1 = 5\nl2 = 2\nmethod = 'fista'",
            {"E": {"l1": "E_l1", "l2": "E_l2"}},
        ),
    ],
)
def test_the_stated_strengths_are_those_that_are_marked(tmp_path, settings, columns):
    course = course_of(write_lab(tmp_path, TABLE, settings))
    key, variant = solve_student(course, Student("007", ""), {}), find_variant(course, "007")[1]
    html, remarks, supplier = worksheet_of(course)
    data = data_csv(variant.dataset)
    write(tmp_path, {"007/data.csv": data, "answers.csv": answers_csv([key])})
    (row,) = read_rows(tmp_path / "answers.csv")
    stated = {name for name in row if not re.search("^id|name|objective|beta|probe|X_", name)}
    assert stated == {name for own in columns.values() for name in own.values()}
    assert (list(key.schemes), remarks) == (list(columns), [])
    assert set(re.findall(r"문제 ([A-Z])", html)) == set(columns)

    features, y = variant.dataset.features, variant.dataset.y
    X = (features - features.mean(axis=0)) / features.std(axis=0)
    opening = html[html.index("<table>") : html.index("</table>")]
    for problem, own in columns.items():
        l1, l2 = (float(row[own[name]]) if name in own else 0 for name in ("l1", "l2"))
        assert [name for name in own.values() if f"{float(row[name]):g}" not in opening] == []
        share = {"C": 1 / (l1 + l2), "l1_ratio": l1 / (l1 + l2)} if own else {"C": np.inf}
        model = LogisticRegression(solver="saga", tol=1e-10, max_iter=9999, random_state=0, **share)
        coef = np.r_[model.fit(X, y).intercept_, model.coef_[0]]
        assert any(np.allclose(s.coef, coef, 0, 1e-6) for s in key.schemes[problem].accepted)

    given = given_facts(supplier.study("core")()["facts"])
    starter = starter_notebook(course.lab, given, key, variant)
    saved = run_cells(completed(starter, penalised=False), tmp_path / "007")
    (entry,) = Gradebook(tmp_path, {key.id: key}).entries(read_submissions(saved))
    assert entry.score == 100


def test_own_strengths_vary_by_student_and_keep_their_ratio(tmp_path):
    course = course_of(write_lab(tmp_path, TABLE, MIXED))
    drawn = [find_variant(course, str(n))[1].problems for n in range(8)]
    assert len({problems["B"].l2 for problems in drawn}) == 8
    for problems in drawn:
        assert 0.79 * 20 < problems["B"].l2 < 0.81 * 80
        assert problems["B"].l2 / problems["D"].l2 == pytest.approx(20, rel=2e-3)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    assert make_class(folder / "class", {"007": ""}, write_lab(folder, TABLE, MIXED)) == 0
    return folder / "class"


def test_both_documents_pose_the_elastic_net(mixed):
    (row,) = read_rows(mixed / "keys/answers.csv")
    sheet, key = (
        pdf_text(mixed / "handouts/007/worksheet.pdf"),
        pdf_text(mixed / "keys/007/key.pdf"),
    )
    for stated in "문제D:", row["B_l2"], row["D_l1"], row["D_l2"], row["lambda"]:
        assert (stated in sheet, stated in key) == (True, True)
    answer = f"{float(row['D_objective']):.6f}"
    assert (answer in key, answer[:6] in sheet) == (True, False)


@pytest.mark.parametrize(
    ("penalised", "mistakes"),
    [
        (False, ""),
        (True, "; ".join(f"{p}: intercept_penalised" for p in "BCD")),
    ],
)
def test_the_elastic_net_is_marked(mixed, tmp_path, penalised, mistakes):
    handout = shutil.copytree(mixed / "handouts/007", tmp_path / "work")
    starter = (handout / "starter.ipynb").read_text("utf-8")
    saved = run_cells(completed(starter, penalised=penalised), handout)
    assert logitlab("grade", saved, "--keys", mixed / "keys", "--out", tmp_path / "g") == 0
    (row,) = read_rows(tmp_path / "g/grades.csv")
    assert (row["mistakes"], float(row["D"]) == 25) == (mistakes, not mistakes)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        (MIXED.replace("l1 = 5", "l1 = 6"), "problem D"),
        (MIXED.replace("l2 = 40", ""), "problem B"),
        (MIXED.partition("[problems.D]")[0], "problem D"),
        (MIXED + "[problems.E]\nl2 = 1", "problem E"),
        (MIXED + "[solver.C]\nmethod = 'ista'", "problem C"),
        (MIXED + "[model]\nproblems = ['A', 'D']", "model.problems"),
    ],
)
def test_a_changed_problem_locks_the_set(mixed, tmp_path, capsys, settings, named):
    before = snapshot(mixed)
    assert make_class(mixed, {"new": ""}, write_lab(tmp_path, TABLE, settings)) == 2
    assert f"error: {named} changed since" in capsys.readouterr().err
    assert snapshot(mixed) == before


def test_an_old_set_takes_its_methods_from_either_table_but_no_new_problem(tmp_path):
    frozen = ROOT / "tests/format1"
    file, keys = (
        shutil.copytree(frozen / "lab", tmp_path / "lab") / "lab.toml",
        read_keys(frozen / "class/keys"),
    )
    text = file.read_text("utf-8")
    for same in text, text.replace("[solver.B]", "[problems.B]"):
        file.write_text(same, "utf-8")
        assert continue_class(frozen / "class", keys, open_lab(file))[2] == keys["001"].recipe
    file.write_text(text + "\n[problems.D]\nl2 = 5", "utf-8")
    with pytest.raises(InputError, match=r"^problem D changed"):
        continue_class(frozen / "class", keys, open_lab(file))
