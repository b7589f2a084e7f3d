"""Large problems: quasi-Newton steps, until a bound proves that the gap is small."""

import math

import numpy as np

from solvers.arrays import Array
from solvers.optimum.guides import InverseGuide, guide_from
from solvers.optimum.problem import Point, Problem
from solvers.optimum.proof import STEP_COST
from solvers.optimum.sampling import Sampler
from solvers.optimum.softmax.bound import GapBound
from solvers.optimum.softmax.draft import DraftRows
from solvers.optimum.softmax.guides import rough_inverse, uncorrelated
from solvers.optimum.softmax.kronecker import curvatures
from solvers.optimum.softmax.models import dense_hessian
from solvers.optimum.softmax.rows import SoftmaxRows

MAX_STEPS = 120
STALE = 0.04  # the fall of the objective that calls for a new guide
STALE_AFTER_ROUND = 1e-3  # the same, for a guide that has given a round of steps
ROUND = 10  # steps after which a guide is replaced, if a dense one can be afforded
CELL_COST = 18  # of a coefficient of a row in a pass, in multiplications of a Hessian
GUIDE_CUBES = 4  # the cost of a rough guide, in cubes of its order
FACTORING = 3000  # the rows that a Hessian could sum while it is factored and solved with


def descend(
    problem: Problem[SoftmaxRows],
    rows: DraftRows,
    sampler: Sampler,
    point: Point,
    tol: float,
    largest: int,
    *,
    certify: bool = True,
) -> tuple[Point, GapBound | None]:
    """The last point, and a bound that puts it within `tol`. In any trouble there is no bound.

    `largest` is the most coefficients for which a Hessian may be formed.
    """
    guide, bound, measured, age = None, None, np.inf, 0
    size, dense = len(point.beta), False
    last_descent, steps_left = np.inf, 0.0

    step_cost = CELL_COST * rows.count * size + STEP_COST
    dear_gram = rows.count * rows.terms**2 > 0.7 * step_cost
    known = uncorrelated(problem, rows) if dear_gram and problem.penalty.smooth else None

    def affords_dense() -> bool:
        cost = (sampler.sample.size + FACTORING) * float(size) ** 2 / step_cost
        return not problem.penalty.smooth or (size <= largest and cost <= 1 + steps_left)

    for steps in range(MAX_STEPS):
        if problem.separates(point) or not np.isfinite(point.objective):
            break
        if age >= ROUND and affords_dense():
            if steps > 4 * ROUND and dense:
                break
            sampler.enlarge()
            guide = None
        if age >= 2 * ROUND and known is not None:
            guide = known = None
        # The first guide knows no slopes. A later one serves until steps have cost what it did.
        served = steps <= 1 or known or age >= rows.terms**3 * GUIDE_CUBES // step_cost
        stale = STALE if age < ROUND or known else STALE_AFTER_ROUND
        if guide is None or (served and point.objective < (1 - stale) * measured):
            sample, chances = _sample(rows, sampler, point)
            # Without slopes, every row has the same curvature and the Kronecker product is exact.
            sloped = bool(rows.by_class(point.beta)[:, 1:].any())
            dense = dense or (affords_dense() and (sloped or not problem.penalty.smooth))
            if dense:
                guide = guide_from(dense_hessian(problem, sample, chances), problem.penalty.l1)
            else:
                guide = InverseGuide(rough_inverse(problem, point, sample, chances, known), size)
            measured, age = point.objective, 0
        step = guide.step(point)
        if problem.penalty.smooth:  # or rounding would shift the terms
            lines = rows.by_class(step)
            lines -= np.add.reduce(lines) / rows.classes
        descent, allowed = problem.descent(point, step), tol * point.objective
        if descent <= 2 * allowed and not certify:
            break
        steps_left = _steps_left(steps, descent / point.objective, tol)
        rate = min(descent / last_descent, 1) if steps else 1
        if certify and rate * descent <= allowed / 2 and not point.drops_a_term(step):
            enough = problem.penalty.l2 is not None or rows.count > 9 * rows.terms
            share = 1 / 6 if rows.count > 4000 + 60 * rows.terms or (dear_gram and enough) else 1
            if bound is None:
                bound, age = GapBound(problem, rows, point, share), 0  # too late for a new guide
            gap = bound.estimate(point) if bound.usable else np.inf
            if gap > max(1e3 * descent, allowed) and bound.chosen is not None:
                bound = GapBound(problem, rows, point, 1)
                gap = bound.estimate(point)
            if not bound.usable:
                break
            if gap <= allowed and not (point.rough and descent > 0):
                return point, bound
            if gap > allowed and descent < 1e-5 * allowed:
                break
            if problem.expects_end(gap, rate, allowed):
                problem.sharpen()
        if not descent > 0 or (following := problem.advance(point, step, descent)) is None:
            break
        guide.learn(following.beta - point.beta, following.gradient - point.gradient)
        point, age, last_descent = following, age + 1, descent
    return point, None


def _sample(rows: DraftRows, sampler: Sampler, point: Point) -> tuple[DraftRows, Array]:
    """Some rows and their probabilities; all of them, if a few carry the curvature."""
    if isinstance(chosen := sampler.sample.chosen, np.ndarray):
        sample = rows.subset(chosen)
        chances = sample.probabilities(point, chosen)
        if not sampler.sample.is_uneven(curvatures(chances)) and sample.sizes.min() > rows.terms:
            return sample, chances
        sampler.take_all()
    return rows, rows.probabilities(point)


def _steps_left(steps: int, gap: float, tol: float) -> float:
    """At the pace so far, from a relative gap of 1 to one well inside `tol`."""
    if steps < ROUND - 1 or not gap > 0:
        return 0.0
    return steps * max(math.log(min(tol, 1) / 100) / math.log(min(gap, 0.5)) - 1, 0)
