"""Large problems: quasi-Newton steps, until a bound proves that the gap is small."""

import numpy as np

from solvers.optimum.problem import Point, Problem
from solvers.optimum.sampling import Sampler
from solvers.optimum.softmax.bound import GapBound
from solvers.optimum.softmax.guides import DenseGuide, KroneckerGuide
from solvers.optimum.softmax.kronecker import curvatures
from solvers.optimum.softmax.rows import SoftmaxRows

MAX_STEPS = 120
STALE = 0.04  # the fall of the objective that calls for a new guide
ROUND = 10  # steps after which a guide is replaced, if a dense one can be afforded
PASS_COST = 1500  # multiplications in a Hessian that take as long as a row in a pass


def descend(
    problem: Problem[SoftmaxRows],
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
    size, rows = len(point.beta), problem.rows

    def affords_dense(steps: int) -> bool:
        cost = sampler.sample.size * size**2 / (PASS_COST * rows.count)
        return not problem.penalty.smooth or (size <= largest and cost <= 2 + steps)

    for steps in range(MAX_STEPS):
        if problem.separates(point) or not np.isfinite(point.objective):
            break
        if age >= ROUND and affords_dense(steps):
            if steps > 4 * ROUND and isinstance(guide, DenseGuide):
                break
            sampler.enlarge()
            guide = None
        if guide is None or point.objective < (1 - STALE) * measured:
            sample, chances = _sample(rows, sampler, point)
            kind = DenseGuide if affords_dense(steps) else KroneckerGuide
            guide, measured, age = kind(problem, sample, chances), point.objective, 0
        step = guide.step(point)
        descent, allowed = problem.descent(point, step), tol * point.objective
        if descent <= 2 * allowed and not certify:
            break
        if descent <= allowed / 2 and not (point.beta + step == 0)[point.beta != 0].any():
            bound = bound or GapBound(
                problem, point, 1 / 6 if rows.count > 4000 + 60 * rows.terms else 1
            )
            loose = not bound.usable or bound.estimate(point) > max(1e3 * descent, allowed)
            if loose and bound.chosen is not None:
                bound = GapBound(problem, point, 1)
            if not bound.usable:
                break
            if bound.estimate(point) <= allowed:
                return point, bound
            if descent < 1e-5 * allowed:
                break
        if not descent > 0 or (following := problem.advance(point, step, descent)) is None:
            break
        guide.learn(following.beta - point.beta, following.gradient - point.gradient)
        point, age = following, age + 1
    return point, None


def _sample(rows: SoftmaxRows, sampler: Sampler, point: Point) -> tuple[SoftmaxRows, np.ndarray]:
    """Some rows and their probabilities; all of them, if a few carry the curvature."""
    if isinstance(chosen := sampler.sample.chosen, np.ndarray):
        sample = rows.subset(chosen)
        chances = sample.probabilities(point, chosen)
        if not sampler.sample.is_uneven(curvatures(chances)) and sample.sizes.min() > rows.terms:
            return sample, chances
        sampler.take_all()
    return rows, rows.probabilities(point)
