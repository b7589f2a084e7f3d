"""The checks that every build runs. Each is a value that must not exceed a tolerance."""

from collections.abc import Iterator

import numpy as np

from report.facts.core import Check
from report.studies.problem import Problem
from report.studies.reference import Reference, Restatement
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


def check(problem: Problem, kind: str, value: float, tolerance: float) -> Check:
    return Check(
        name=f"{problem.name}: {kind}",
        problem=problem.name,
        kind=kind,
        value=float(value),
        tolerance=float(tolerance),
        passed=bool(value <= tolerance),  # False for NaN
    )


def restate(problem: Problem) -> Restatement:
    l1, l2 = (strength * problem.penalisable for strength in (problem.l1, problem.l2))
    return Restatement(problem.design.X, problem.design.y, l1, l2, problem.used_columns)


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


def check_gradient(problem: Problem) -> Check:
    error = gradient_error(problem.objective, problem.column_size)
    return check(problem, "gradient", error, GRADIENT_TOLERANCE)


def check_optimum(problem: Problem, reference: Reference) -> Iterator[Check]:
    statement, ours = restate(problem), problem.optimum
    theirs = statement.value(reference.beta)
    excess = (problem.least - theirs) / max(1, theirs)
    miss = np.abs(statement.probability(ours) - statement.probability(reference.beta)).max()
    scale = problem.column_size * len(problem.design.y)
    agree = abs(excess) <= OBJECTIVE_TOLERANCE and miss <= PROBABILITY_TOLERANCE
    if agree or not statement.value(ours) <= theirs * (1 + ROUNDING):
        yield check(problem, "sklearn_objective", abs(excess), OBJECTIVE_TOLERANCE)
        yield check(problem, "sklearn_probability", miss, PROBABILITY_TOLERANCE)
    else:
        # scikit-learn stopped short of our point, so its answer is no standard for ours.
        yield check(problem, "sklearn_not_better", excess, OBJECTIVE_TOLERANCE)
    violation = (statement.violation(ours) / scale).max()
    yield check(problem, "optimality", violation, OPTIMALITY_TOLERANCE)


def check_method(problem: Problem, plan: Plan, run: Result, kind: str) -> Check:
    """A taught method may be slow, but never slower than theory allows or than it claims."""
    statement, f = restate(problem), problem.objective
    # The bounds hold against any point, and with separation this one is lower than the end.
    optimum = problem.optimum if problem.has_optimum else run.beta + _separating(problem)
    least = statement.value(optimum)
    # By convexity, f(β) − f(β*) ≤ ‖g‖ ‖β − β*‖.
    slope = min(run.optimality, guaranteed_slope(f, plan, run))
    bound = slope * float(np.linalg.norm(run.beta - optimum))
    promised = guaranteed_gap(f, plan, run.trace, optimum)
    if promised is not None and len(promised):
        bound = min(bound, promised[-1])
    rounding = ROUNDING * max(1, least)
    return check(problem, kind, statement.value(run.beta) - least, bound + rounding)


def check_certificates(problem: Problem) -> Iterator[Check]:
    """The claims that there is no optimum, or many, each rest on a direction that proves it."""
    design, X = problem.design, problem.design.standard_X
    if not problem.has_optimum and (separation := design.separation):
        signals = restate(problem).signals(separation.direction, X)
        margins = signals[design.y.astype(int), np.arange(len(X))] - signals
        worst = max(0, -margins.min()) / margins.max() if margins.max() > 0 else np.inf
        yield check(problem, "separation", worst, SEPARATION_TOLERANCE)
    if problem.penalty.absent and (dependence := design.dependence):
        # A constant is absorbed by the intercept, and an inexact mean leaves one.
        moved = np.std(X @ dependence.direction) / np.linalg.norm(dependence.direction)
        yield check(problem, "dependence", float(moved), NOISE)


def _separating(problem: Problem) -> Array:
    design = problem.design
    assert design.separation
    original = design.standard.in_original(
        design.separation.direction.reshape(-1, len(design.terms))
    )
    return (original @ design.scaling.from_original().T).ravel()
