"""What can be written down without solving anything earns nothing, in any kind of lab."""

import numpy as np
import pytest

from report.course.classset.jobs import solve_student
from report.course.classset.key import Answer, Working
from report.course.classset.roster import Student
from report.course.classset.variants import find_variant
from report.course.grading.diagnosis import Examiner
from report.course.grading.marking import mark
from report.course.grading.method import mark_method
from tests.report.course.classset.support import course_of, write_lab
from tests.truth import INPUTS


def credit(examiner, scheme, answer):
    return mark(scheme, answer, lambda: examiner.diagnose(answer)).credit


@pytest.mark.parametrize(
    ("table", "settings"),
    [
        ("clean.csv", ""),
        ("clean.csv", "[model]\npenalise_intercept = true\n[solver]\nstart = 'ones'"),
        ("collinear.csv", "[model]\npenalise_intercept = true"),
    ],
)
def test_no_guess_earns_credit(tmp_path, table, settings):
    course = course_of(write_lab(tmp_path, INPUTS / table, settings))
    key, variant = solve_student(course, Student("7", ""), {}), find_variant(course, "7")[1]
    rows, share, rng = len(variant.dataset.y), variant.dataset.y.mean(), np.random.default_rng(0)
    guesses = [np.full(key.terms, number) for number in (0, 0.001, -0.001, 0.01, 0.1, 1.0)]
    guesses += [rng.normal(0, size, key.terms) for size in (1e-4, 1e-3, 1e-2) for _ in range(5)]
    guesses.append(np.r_[np.log(share / (1 - share)), np.zeros(key.terms - 1)])
    blank = [None] * key.terms
    for problem, scheme in key.schemes.items():
        examiner = Examiner(variant, problem, scheme)
        for beta in guesses:
            value = variant.problems[problem].objective.value(beta)
            for reported in None, 0, np.log(2), 0.6931, rows * np.log(2), value, value / rows:
                answers = [Answer(reported, beta.tolist()), Answer(reported, [None] * key.terms)]
                for answer in answers[: 1 + (reported in (0, np.log(2), 0.6931, rows * np.log(2)))]:
                    assert credit(examiner, scheme, answer) == 0, (problem, answer)
            guessed = Answer(value, beta.tolist(), Working(blank, None, blank, [blank] * 3))
            assert mark_method(variant, key, problem, guessed).credit == 0, (problem, guessed)


def test_zeros_with_ln_2_are_only_called_wrong(grade, table, right):
    zeros = {name: np.log(2) * ("objective" in name) for name in right["007"] if "_" in name}
    row = grade(table(right["007"] | zeros))[0]
    assert (row["score"], row["mistakes"]) == ("0.0", "A: value; B: value; C: value")


def test_a_mistake_earns_nothing_for_an_objective_that_is_made_up():
    course = course_of(INPUTS / "clean.csv")
    scheme = solve_student(course, Student("7", ""), {}).schemes["A"]
    variant = find_variant(course, "7")[1]
    unscaled = variant.design.standard.to_original() @ variant.problems["A"].optimum
    answer = Answer(1.0, unscaled.tolist())
    assert credit(Examiner(variant, "A", scheme), scheme, answer) == pytest.approx(0.35)
