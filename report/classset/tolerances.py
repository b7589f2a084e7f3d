"""The marking scheme of a variant: what a correct run of the taught method can give."""

import numpy as np

from report.classset.key import Scheme, Solution
from report.studies.experiment import PROBLEMS, Experiment
from report.studies.plans import taught_plan
from solvers import solve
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
    return {p: _scheme(variant, p) for p in PROBLEMS if variant.status(p) != "separated"}


def _scheme(variant: Experiment, problem: str) -> Scheme:
    f, plan = variant.objective(problem), taught_plan(variant, problem)
    run = solve(f, variant.start, plan)
    beta = variant.known_optimum(problem)
    optimum, reached = Solution(f.value(beta), beta.tolist()), Solution(run.cost, run.beta.tolist())

    coef = coef_tolerance(variant)
    objective = max(OBJECTIVE_TOLERANCE, OBJECTIVE_RELATIVE_TOLERANCE * optimum.objective)
    if run.reason == "iterations":
        moves = np.abs(np.diff(run.trace.beta[-LAST_MOVES - 1 :], axis=0))
        coef *= np.clip(1.5 * (moves / coef).max(), 1, MOST_WIDENING)
        swing = 1.5 * np.ptp(run.trace.cost[-LAST_MOVES:])
        objective = float(np.clip(swing, objective, MOST_WIDENING * objective))
    unique = variant.status(problem) == "solved"
    scheme = Scheme([optimum], _tidy(objective), list(map(_tidy, coef)), unique)
    scheme.accepted.insert(int(scheme.accepts(reached.answer)), reached)
    return scheme


def coef_tolerance(variant: Experiment) -> Array:
    """In the units that the variant is solved in."""
    standard = np.clip(COEF_TOLERANCE_AT_ONE_ROW / np.sqrt(len(variant.y)), *COEF_TOLERANCE_RANGE)
    to_working = variant.scaling.from_original() @ variant.standard.to_original()
    tolerance: Array = standard * np.abs(to_working).sum(axis=1)
    return tolerance


def _tidy(tolerance: float) -> float:
    return float(f"{tolerance:.2g}")
