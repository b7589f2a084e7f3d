"""In a set that marks the answers alone. Each mistake is really made, in the notebook."""

import numpy as np
import pytest
from msgspec.structs import replace

from report.course.classset.jobs import solve_student
from report.course.classset.key import Answer
from report.course.classset.roster import Student
from report.course.classset.variants import find_variant
from report.course.grading.diagnosis import Examiner
from report.studies.experiment import Experiment
from solvers import Plan, Stopping, solve
from tests.report.course.classset.student import MEAN, UNSCALED
from tests.report.course.classset.support import Variant, course_of, write_lab
from tests.truth import INPUTS, ROOT

FREE_INTERCEPT = "INTERCEPT_PENALISED", "0"
RIGHT_START = "    rng, n ="
DEFAULT_FIT = (
    RIGHT_START,
    "    from sklearn.linear_model import LogisticRegression\n"
    "    model = LogisticRegression().fit(X[:, 1:], y)\n"
    "    return np.r_[model.intercept_, model.coef_[0]]\n" + RIGHT_START,
)
LOOSE_STOP = "(stop['gradient'] or 0)", "(40 if l1.any() else 1)"


@pytest.fixture(scope="module")
def hand_in(tmp_path_factory):
    return Variant(course_of(marks_method=False), tmp_path_factory.mktemp("answers")).hand_in


@pytest.mark.parametrize(
    ("edits", "mistake", "problems"),
    [
        ([UNSCALED], "unscaled", "ABC"),
        (MEAN, "mean", "ABC"),
        ([DEFAULT_FIT], "default_penalty", "ABC"),
        ([FREE_INTERCEPT], "intercept_free", "BC"),
        ([("stop['iterations'] + 1", "6")], "early", "ABC"),
        ([LOOSE_STOP], "early", "ABC"),
    ],
)
def test_a_usual_mistake_is_named_and_earns_part(hand_in, edits, mistake, problems):
    entry = hand_in(*edits)
    verdicts = {problem: mark.verdict for problem, mark in entry.marks.items()}
    assert verdicts == dict.fromkeys("ABC", "correct") | dict.fromkeys(problems, mistake)
    assert 50 <= entry.score < 90


@pytest.mark.parametrize(
    "edit",
    [
        ("    return best", "    return beta"),
        ("stop['iterations'] + 1", "3000"),
        ("plan['step_size'] / np.sqrt(k)", "round(plan['step_size'], 3) / np.sqrt(k)"),
        ("        v = beta\n", "        v, t = beta, 10 if rule == 'backtracking' else t\n"),
    ],
)
def test_a_harmless_departure_earns_full_marks(hand_in, edit):
    assert hand_in(edit).score == 100


@pytest.mark.parametrize("guess", ["START", "0 * START"])
def test_a_guess_earns_nothing(hand_in, guess):
    assert hand_in((RIGHT_START, f"    return {guess}\n{RIGHT_START}")).score == 0


def diagnose(variant, problem, scheme, answer):
    return Examiner(variant, problem, scheme).diagnose(answer).name


def diagnosis_of(course, problem, other):
    """Of the optimum of `other`, a lab that differs in one setting."""
    key = solve_student(course, Student("007", ""), {})
    variant, mistaken = find_variant(course, "007")[1], find_variant(other, "007")[1]
    model = replace(mistaken.settings.model, lam=variant.lam)
    mistaken = Experiment(mistaken.dataset, replace(mistaken.settings, model=model))
    beta = mistaken.problems[problem].optimum
    answer = Answer(None, beta.tolist())
    return diagnose(variant, problem, key.schemes[problem], answer)


@pytest.mark.parametrize(
    ("setting", "made", "mistake"),
    [
        ("", "penalise_intercept = true", "intercept_penalised"),
        ("", "scaling = 'none'", "unscaled"),
        ("scaling = 'none'", "", "scaled"),
    ],
)
def test_coefficients_alone_show_the_mistake(tmp_path, setting, made, mistake):
    right, wrong = (
        course_of(write_lab(tmp_path, INPUTS / "clean.csv", f"[model]\n{line}"))
        for line in (setting, made)
    )
    assert diagnosis_of(right, "B", wrong) == mistake


def test_the_sample_deviation_and_a_near_miss_are_told_apart():
    course = course_of(INPUTS / "clean.csv")
    scheme = solve_student(course, Student("007", ""), {}).schemes["A"]
    _, variant = find_variant(course, "007")
    optimum, rows = variant.problems["A"].optimum, len(variant.dataset.y)
    # Columns that are smaller by a factor get coefficients that are larger by it.
    stretched = np.r_[optimum[0], optimum[1:] * np.sqrt(rows / (rows - 1))]
    answer = Answer(scheme.accepted[0].objective, stretched.tolist())
    assert diagnose(variant, "A", scheme, answer) == "sample_deviation"
    near = optimum + np.array([0.1, -0.1, 0.1, 0.1])
    answer = Answer(variant.problems["A"].objective.value(near), near.tolist())
    assert diagnose(variant, "A", scheme, answer) == "close"


def test_going_further_than_a_slow_taught_method_is_correct(tmp_path):
    table = ROOT / "data" / "diabetes2.csv"
    course = course_of(write_lab(tmp_path, table, "[model]\nscaling = 'none'"))
    scheme = solve_student(course, Student("007", ""), {}).schemes["A"]
    _, variant = find_variant(course, "007")
    run = solve(
        variant.problems["A"].objective, variant.problems["A"].start, Plan(stopping=Stopping(6000))
    )
    answer = Answer(run.cost, run.beta.tolist())
    assert not scheme.accepts(answer)
    assert diagnose(variant, "A", scheme, answer) == "correct"
