"""Labs with more than two classes, from the roster to the marks."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from report.course.classset.key import Answer
from report.course.classset.variants import find_variant
from tests.report.course.classset.student import UNSCALED
from tests.report.course.classset.support import (
    Variant,
    course_of,
    logitlab,
    make_class,
    pdf_text,
    read_rows,
    worksheet_of,
    write_lab,
    write_rows,
)

NET = "[problems.D]\nl1 = 2\nl2 = 1\n"


def lab_of(folder, counts, settings="", apart=1.0):
    rng = np.random.default_rng(len(counts))
    y = np.repeat(np.arange(len(counts)), counts)
    features = 3 * (apart * rng.normal(size=(len(counts), 2))[y] + rng.normal(size=(len(y), 2))) + 5
    rows = [(*x.round(3), f"kind{label:02}") for x, label in zip(features, y, strict=True)]
    table = write_rows(folder / "t.csv", [("u", "v", "kind"), *rows])
    return write_lab(folder, table, settings)


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    folder = tmp_path_factory.mktemp("four")
    return Variant(course_of(lab_of(folder, [30, 25, 20, 15], NET)), folder)


def test_the_key_agrees_with_scikit_learn(four):
    table = np.loadtxt(four.folder / "data.csv", delimiter=",", skiprows=1, encoding="utf-8-sig")
    X = (table[:, :-1] - table[:, :-1].mean(axis=0)) / table[:, :-1].std(axis=0)
    for name, problem in four.experiment.problems.items():
        total, scheme = problem.l1 + problem.l2, four.key.schemes[name]
        share = {"C": 1 / total, "l1_ratio": problem.l1 / total} if total else {"C": np.inf}
        model = LogisticRegression(solver="saga", tol=1e-9, max_iter=9999, random_state=0, **share)
        coef = np.c_[model.fit(X, table[:, -1]).intercept_, model.coef_]
        loss = -model.predict_log_proba(X)[np.arange(len(X)), table[:, -1].astype(int)].sum()
        penalty = problem.l1 * np.abs(model.coef_).sum() + problem.l2 * (model.coef_**2).sum() / 2
        assert scheme.accepts(Answer(loss + penalty, coef.ravel().tolist())), name


@pytest.mark.parametrize(("column", "right"), [(0, "ABCD"), (1, "AC")])
def test_only_a_shift_that_costs_nothing_is_right(four, column, right):
    def accepts_shifted(scheme):
        table = np.reshape(scheme.accepted[0].coef, (4, 3))
        table[:, column] += 0.05
        return scheme.accepts(Answer(scheme.accepted[0].objective, table.ravel().tolist()))

    assert "".join(p for p, s in four.key.schemes.items() if accepts_shifted(s)) == right


@pytest.mark.parametrize("edits", [[], [("moves[:X.shape[1]] = 0", "pass")]])
def test_a_right_solution_earns_full_marks_with_or_without_a_reference(four, edits):
    assert four.hand_in(*edits).score == 100


@pytest.mark.parametrize(
    ("edit", "mistake", "problems"),
    [
        (UNSCALED, "unscaled", "ABCD"),
        (("l2 * beta**2) / 2", "l2 * beta**2)"), "missing_half", "BD"),
        (("INTERCEPT_PENALISED", "1"), "intercept_penalised", "BCD"),
    ],
)
def test_a_mistake_is_named(four, edit, mistake, problems):
    verdicts = {p: mark.verdict for p, mark in four.hand_in(edit).marks.items()}
    assert verdicts == dict.fromkeys("ABCD", "correct") | dict.fromkeys(problems, mistake)


def test_a_reference_class_under_a_penalty_is_named(four):
    mark = four.hand_in((" and not (l1 + l2).any()", "")).marks["B"]
    assert (mark.first_wrong, mark.further) == ("iterates", ("reference_class",))


@pytest.mark.parametrize(
    ("counts", "settings"),
    [
        ([20] * 3, "[model]\npenalise_intercept = true"),
        ([20, 30, 25], "[solver]\nstart = 'ones'\nA.method = 'newton'\nC.method = 'fista'"),
        ([20, 30, 25], "[solver]\nA.method = 'minibatch'\nB.method = 'accelerated'"),
        ([10] * 20, "[model]\nproblems = ['B', 'C']"),
    ],
)
def test_following_the_worksheet_earns_full_marks(tmp_path, counts, settings):
    assert Variant(course_of(lab_of(tmp_path, counts, settings)), tmp_path).hand_in().score == 100


def test_a_variant_keeps_a_rare_class_and_is_not_separated(tmp_path):
    course = course_of(lab_of(tmp_path, [40, 40, 3], "[class]\nfraction = 0.4", apart=1.5))
    draws, variants = zip(*(find_variant(course, str(n)) for n in range(6)), strict=True)
    assert max(draws) > 0
    for variant in variants:
        assert (np.sum(variant.dataset.y == 2), variant.problems["A"].status) == (2, "solved")


def test_separated_classes_leave_the_penalised_problems(tmp_path):
    html, remarks, _ = worksheet_of(course_of(lab_of(tmp_path, [9] * 3, apart=20), language="en"))
    assert ("problem A has no optimum" in html, remarks) == (True, [])


def test_a_whole_set_is_made_and_its_own_answers_are_right(tmp_path):
    out = tmp_path / "class"
    assert make_class(out, {"007": ""}, lab_of(tmp_path, [20, 30, 25])) == 0
    (row,) = read_rows(out / "keys/answers.csv")
    assert [float(row[f"A_beta_{j}"]) for j in range(3)] == [0, 0, 0]
    last = f"{abs(float(row['B_beta_8'])):.7f}"
    assert last in pdf_text(out / "keys/007/key.pdf")
    assert last[:6] not in pdf_text(out / "handouts/007/worksheet.pdf")
    grades = tmp_path / "grades"
    assert logitlab("grade", out / "keys/answers.csv", "--keys", out / "keys", "--out", grades) == 0
    assert read_rows(grades / "grades.csv")[0]["score"] == "100.0"
