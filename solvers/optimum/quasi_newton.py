"""Large problems: exact gradients, steered by a sampled Hessian with BFGS corrections."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.curvature import Curvature
from solvers.optimum.guides import Guide, guide_from
from solvers.optimum.problem import Point, Problem
from solvers.optimum.rows import Rows, StreamedRows
from solvers.optimum.sampling import Sample, Sampler
from solvers.penalties import Penalty, penalty_with

MAX_STEPS = 40
STALE = 0.15  # the drift of the weights that calls for a new Hessian
SLOW = 0.2  # a step that leaves this share of the gap calls for a better one
FAR = 0.01  # the relative gap above which the quadratic model misjudges a step's length


def quasi_newton(
    problem: Problem[Rows], sampler: Sampler, point: Point, tol: float, *, certify: bool = True
) -> tuple[Point, bool]:
    """The last point and whether it is within `tol`. In any trouble it leaves the job to Newton."""
    curvature, rechecked = None, False
    last_descent, slow_steps = np.inf, 0
    for _ in range(MAX_STEPS):
        if problem.separates(point):
            break
        if curvature is None or curvature.drift(point) > STALE:
            curvature = _measure(problem, sampler, point)
            if not curvature.definite and problem.penalty.absent:
                break
            guide = guide_from(problem.with_ridge(curvature.denoised()), problem.penalty.l1)
            last_descent, slow_steps = np.inf, 0
        step = guide.step(point)
        descent = problem.descent(point, step)
        allowed = tol * point.objective
        if descent <= 2 * allowed and not certify:
            return point, True
        # A sample's bound is looser than the model's estimate by about its stride.
        near = descent <= 2 * allowed and descent * curvature.stride <= 3 * allowed
        if near and not point.drops_a_term(step):
            if (gap := curvature.duality_gap(problem, point)) <= allowed:
                return point, True
            if gap == np.inf and last_descent < np.inf and not rechecked:
                curvature, rechecked = None, True  # some row's weight has moved a long way
                continue
            if descent < 1e-4 * allowed:
                break
        slow_steps += descent > SLOW * last_descent
        if slow_steps >= 2:
            sampler.enlarge()
            curvature = None
            continue
        if descent > FAR * point.objective:
            step = _rescaled(problem, curvature.sample, point, guide, step)
            descent = problem.descent(point, step)
        if (following := problem.advance(point, step, descent)) is None:
            break
        guide.learn(following.beta - point.beta, following.gradient - point.gradient)
        point, last_descent = following, descent
    return point, False


def _measure(problem: Problem[Rows], sampler: Sampler, point: Point) -> Curvature:
    """A sampled Hessian. A sample that misrepresents the data is replaced."""
    while True:
        sample = sampler.draw(point)
        curvature = Curvature.measure(problem, sample, point)
        if sample.complete:
            return curvature
        if sampler.norms is None and sample.is_uneven(curvature.weights):
            sampler.favour_leverage(curvature.gram)
        elif curvature.definite or (problem.penalty.absent and sample.size > 50 * len(point.beta)):
            return curvature
        else:
            sampler.enlarge()


def _rescaled(
    problem: Problem[Rows], sample: Sample, point: Point, guide: Guide, step: Array
) -> Array:
    l2 = problem.penalty.l2
    ridge = 0.0 if l2 is None else float(l2 @ step**2)
    return guide.step(point, sample.best_length(point, step, guide.bend(point, step), ridge))


def sampled_start(problem: Problem[Rows], sampler: Sampler, cold: Array) -> Array | None:
    """The rough optimum of the sample alone, which saves the first passes over all the rows."""
    rows, size, width = sampler.sample.rows, sampler.sample.size, len(cold)
    stride = len(sampler.rows.X) / size
    if stride < 4 or size < 50 * width:
        return None
    small = Problem(rows, sample_penalty(problem.penalty, rows, stride))
    smaller = Sampler(rows)
    point = small.start(sampled_start(small, smaller, cold), cold)
    # The sample's optimum is several times this far from the true one anyway.
    tol = width / point.objective / 8
    return quasi_newton(small, smaller, point, tol, certify=False)[0].beta


def sample_penalty(penalty: Penalty, rows: StreamedRows, stride: float) -> Penalty:
    """The sample's share of the penalty."""
    l1, l2, prior = penalty.l1, penalty.l2, _prior(rows)
    ridge = prior if l2 is None else prior + l2 / stride
    return penalty_with(None if l1 is None else l1 / stride, ridge)


def _prior(rows: StreamedRows) -> Array:
    """A faint ridge, because a sample may be separated where the data is not.

    A column that hardly varies in the sample cannot be estimated from it, and is held at zero.
    """
    sizes = np.abs(rows.X[:: 1 + len(rows.X) // 256] - rows.centre)
    varies = np.count_nonzero(sizes, axis=0) > 3
    return np.append(0.0, np.where(varies, 0.01 * sizes.mean(axis=0) ** 2, 1e30))
