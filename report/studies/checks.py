"""The checks that every build runs. Each is a value that must not exceed a tolerance."""

from collections.abc import Iterator

import numpy as np

from report.studies.experiment import Experiment
from report.studies.findings import Facts
from report.studies.reference import Reference, Statement
from solvers import Objective, Plan, Result
from solvers.arrays import Array
from solvers.existence.dependence import NOISE
from solvers.guarantees import guaranteed_gap, guaranteed_slope

OBJECTIVE_TOLERANCE = 1e-9
PROBABILITY_TOLERANCE = 1e-5
GRADIENT_TOLERANCE = 1e-6
OPTIMALITY_TOLERANCE = 1e-9
SEPARATION_TOLERANCE = 1e-8
ROUNDING = 1e-12


def check(problem: str, kind: str, value: float, tolerance: float) -> Facts:
    passed = bool(value <= tolerance)  # False for NaN
    name = f"{problem}: {kind}"
    return {"name": name, "problem": problem, "kind": kind, "value": value,
            "tolerance": tolerance, "passed": passed}  # fmt: skip


def restate(experiment: Experiment, problem: str) -> Statement:
    lam = experiment.strengths
    l1, l2 = lam * (problem == "C"), lam * (problem == "B")
    return Statement(experiment.X, experiment.y, l1, l2, experiment.used_columns(problem))


def gradient_error(f: Objective, column_size: Array) -> float:
    """The relative miss of central differences along random directions, away from any kink."""
    rng, terms, h = np.random.default_rng(0), len(column_size), 1e-5
    unit = 1 / (column_size * np.sqrt(terms))
    beta = unit * rng.uniform(0.5, 1, terms) * rng.choice([-1, 1], terms)
    directions = unit * rng.standard_normal((4, terms))
    measured = np.array([f.value(beta + h * d) - f.value(beta - h * d) for d in directions]) / (
        2 * h
    )
    return float(
        np.linalg.norm(directions @ f.gradient(beta) - measured) / np.linalg.norm(measured)
    )


def check_optimum(experiment: Experiment, problem: str, reference: Reference) -> Iterator[Facts]:
    statement, ours = restate(experiment, problem), experiment.known_optimum(problem)
    theirs = statement.value(reference.beta)
    excess = (experiment.objective(problem).value(ours) - theirs) / max(1, theirs)
    miss = np.abs(statement.probability(ours) - statement.probability(reference.beta)).max()
    scale = experiment.column_size * len(experiment.y)
    agree = abs(excess) <= OBJECTIVE_TOLERANCE and miss <= PROBABILITY_TOLERANCE
    if agree or not statement.value(ours) <= theirs * (1 + ROUNDING):
        yield check(problem, "sklearn_objective", abs(excess), OBJECTIVE_TOLERANCE)
        yield check(problem, "sklearn_probability", miss, PROBABILITY_TOLERANCE)
    else:
        # scikit-learn stopped short of our point, so its answer is no standard for ours.
        yield check(problem, "sklearn_not_better", excess, OBJECTIVE_TOLERANCE)
    violation = (statement.violation(ours) / scale).max()
    yield check(problem, "optimality", violation, OPTIMALITY_TOLERANCE)


def check_method(experiment: Experiment, problem: str, plan: Plan, run: Result, kind: str) -> Facts:
    """A taught method may be slow, but never slower than theory allows or than it claims."""
    statement, optimum = restate(experiment, problem), experiment.optimum(problem)
    if optimum is None:
        # The bounds hold against any point, and with separation this one is lower than the end.
        optimum = run.beta + _separating_direction(experiment)
    least = statement.value(optimum)
    # By convexity, f(β) − f(β*) ≤ ‖g‖ ‖β − β*‖.
    f = experiment.objective(problem)
    slope = min(run.optimality, guaranteed_slope(f, plan, run))
    bound = slope * float(np.linalg.norm(run.beta - optimum))
    promised = guaranteed_gap(f, plan, run.trace, optimum)
    if promised is not None and len(promised):
        bound = min(bound, promised[-1])
    rounding = ROUNDING * max(1, least)
    return check(problem, kind, statement.value(run.beta) - least, bound + rounding)


def check_certificates(experiment: Experiment) -> Iterator[Facts]:
    """The claims that A has no optimum, or many, each rest on a direction that proves it."""
    X = experiment.standard_X
    if separation := experiment.separation:
        margins = (2 * experiment.y - 1) * (X @ separation.direction)
        worst = max(0, -margins.min()) / margins.max() if margins.max() > 0 else np.inf
        yield check("A", "separation", worst, SEPARATION_TOLERANCE)
    if dependence := experiment.dependence:
        # A constant is absorbed by the intercept, and an inexact mean leaves one.
        moved = np.std(X @ dependence.direction) / np.linalg.norm(dependence.direction)
        yield check("A", "dependence", float(moved), NOISE)


def _separating_direction(experiment: Experiment) -> Array:
    assert experiment.separation
    original = experiment.standard.to_original() @ experiment.separation.direction
    return experiment.scaling.from_original() @ original
