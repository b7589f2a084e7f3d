"""The marking scheme of a variant: what a correct run of the taught method can give."""

import numpy as np

from report.course.classset.key import Scheme, Solution, Ties
from report.studies.experiment import Experiment
from report.studies.problem import Problem
from solvers.arrays import Array

# In standardised units. Classmates' coefficients draw together like 1/√n, and so does this.
COEF_TOLERANCE_AT_ONE_ROW = 0.025
COEF_TOLERANCE_RANGE = 1e-4, 1e-3
OBJECTIVE_TOLERANCE = 0.01
OBJECTIVE_RELATIVE_TOLERANCE = 1e-6
# A method that never comes to rest is allowed its last moves, up to this many tolerances.
MOST_WIDENING = 10
LAST_MOVES = 10


def marking_schemes(variant: Experiment) -> dict[str, Scheme]:
    return {name: _scheme(p) for name, p in variant.problems.items() if p.has_optimum}


def _scheme(problem: Problem) -> Scheme:
    run = problem.run
    optimum = Solution(problem.least, as_answered(problem, problem.optimum).tolist())
    reached = Solution(run.cost, as_answered(problem, run.beta).tolist())

    coef = coef_tolerance(problem)
    objective = max(OBJECTIVE_TOLERANCE, OBJECTIVE_RELATIVE_TOLERANCE * optimum.objective)
    if run.reason == "iterations":
        moves = np.abs(np.diff(run.trace.beta[-LAST_MOVES - 1 :], axis=0))
        coef *= np.clip(1.5 * (moves / coef).max(), 1, MOST_WIDENING)
        swing = 1.5 * np.ptp(run.trace.cost[-LAST_MOVES:])
        objective = float(np.clip(swing, objective, MOST_WIDENING * objective))
    unique = problem.status == "solved"
    # The same for every class, the one that is held at 0 included.
    each = list(map(_tidy, np.resize(coef, len(optimum.coef))))
    scheme = Scheme([optimum], _tidy(objective), each, unique, _ties(problem))
    scheme.accepted.insert(int(scheme.accepts(reached.answer)), reached)
    return scheme


def as_answered(problem: Problem, beta: Array) -> Array:
    return problem.table(beta).ravel()


def _ties(problem: Problem) -> Ties | None:
    classes, penalty = problem.loss.classes, problem.penalty
    ties = Ties(classes, penalty.absent, not penalty.on_intercept, not problem.l2)
    return ties if classes > 2 else None


def coef_tolerance(problem: Problem) -> Array:
    """In the units that the variant is solved in."""
    design = problem.design
    standard = np.clip(COEF_TOLERANCE_AT_ONE_ROW / np.sqrt(len(design.y)), *COEF_TOLERANCE_RANGE)
    to_working = design.scaling.from_original() @ design.standard.to_original()
    return problem.loss.for_each_coefficient(standard * np.abs(to_working).sum(axis=1))


def _tidy(tolerance: float) -> float:
    return float(f"{tolerance:.2g}")
