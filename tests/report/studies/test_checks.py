"""Each check must fail when the thing that it guards is broken on purpose."""

from dataclasses import replace

import numpy as np
import pytest

import solvers
from report.studies import core, design
from report.studies.session import study
from solvers import Lasso, LogisticLoss, Ridge
from solvers.steps import STEP_RULES
from tests.running import experiment_on, synthetic

FEATURES, Y = synthetic(200, 4)


def failures(features=FEATURES):
    checks = study("core", experiment_on(features, Y))["facts"]["checks"]
    return {check["name"] for check in checks if not check["passed"]}


def distort(monkeypatch, owner, name, change):
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args, **more: change(original(*args, **more)))


def test_nothing_fails_when_nothing_is_broken():
    assert failures() == set()


def test_an_optimum_that_is_slightly_off(monkeypatch):
    distort(monkeypatch, solvers, "fit", lambda fit: replace(fit, coef=fit.coef * 1.001))
    kinds = "sklearn_objective", "sklearn_probability", "optimality"
    expected = {f"{problem}: {kind}" for problem in "ABC" for kind in kinds}
    assert failures() >= expected


def test_an_unconverged_sklearn_fails_nothing_but_still_bounds_the_objective(monkeypatch):
    distort(monkeypatch, core, "reference_fit", lambda fit: replace(fit, beta=fit.beta * 1.001))
    assert failures() == set()
    distort(monkeypatch, Lasso, "value", lambda value: value + 1)
    assert failures() == {"C: sklearn_not_better"}


def test_an_optimum_that_is_not_a_number(monkeypatch):
    distort(monkeypatch, solvers, "fit", lambda fit: replace(fit, coef=fit.coef * np.nan))
    with np.errstate(invalid="ignore"):
        assert failures() >= {"A: optimality", "B: optimality", "C: optimality"}


@pytest.mark.parametrize(("part", "problem"), [(LogisticLoss, "A"), (Ridge, "B"), (Lasso, "C")])
@pytest.mark.parametrize("what", ["value", "gradient"])
def test_a_gradient_that_does_not_match_its_value(monkeypatch, part, problem, what):
    distort(monkeypatch, part, what, lambda result: result * 1.01)
    assert f"{problem}: gradient" in failures()


@pytest.mark.parametrize(
    ("rule", "change", "expected"),
    [
        ("backtracking", lambda t: t * 1e-6, {"A: method", "B: method"}),
        ("backtracking", lambda t: -t, {"A: method", "B: method"}),
        ("backtracking", lambda t: 0.0, {"A: method", "B: method"}),
        ("diminishing", lambda t: -t, {"C: method"}),
    ],
)
def test_a_broken_step_rule(monkeypatch, rule, change, expected):
    step, first = STEP_RULES[rule]
    monkeypatch.setitem(STEP_RULES, rule, (lambda **given: change(step(**given)), first))
    assert failures() == expected


def test_a_broken_proximal_step(monkeypatch):
    distort(monkeypatch, Lasso, "prox", lambda beta: beta / 2)
    assert failures() == {"C: proximal"}


@pytest.mark.parametrize(
    ("finder", "column", "name"),
    [("find_separation", Y, "A: separation"), ("find_dependence", FEATURES[:, 0], "A: dependence")],
)
def test_a_false_certificate(monkeypatch, finder, column, name):
    features = np.column_stack([FEATURES, column])
    assert failures(features) == set()
    distort(monkeypatch, design, finder, lambda c: replace(c, direction=np.ones(6)))
    assert name in failures(features)
