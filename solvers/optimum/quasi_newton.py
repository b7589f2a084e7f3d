"""Large problems: exact gradients, steered by a sampled Hessian with BFGS corrections."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.curvature import Curvature, Sample
from solvers.optimum.problem import Point, Problem
from solvers.optimum.quadratic import model_step
from solvers.optimum.rows import StreamedRows

MAX_STEPS = 40
STALE = 0.15  # the drift of the weights that calls for a new Hessian
SLOW = 0.2  # a step that leaves this share of the gap calls for a better one
FAR = 0.01  # the relative gap above which the quadratic model misjudges a step's length


def sample_size(count: int, width: int) -> int:
    """Rows for a Hessian that costs about as much as one pass over the data."""
    return max(count // 16, min(200 * width, count // 8), 6 * width, 1000)


def quasi_newton(
    problem: Problem, sample: Sample, point: Point, tol: float, *, certify: bool = True
) -> tuple[Point, bool]:
    """The last point and whether it is within `tol`. In any trouble it leaves the job to Newton."""
    assert isinstance(problem.rows, StreamedRows)
    curvature, hessian = None, np.empty(0)
    last_descent, slow_steps = np.inf, 0
    for _ in range(MAX_STEPS):
        if problem.separates(point):
            break
        if curvature is None or curvature.drift(point) > STALE:
            curvature = Curvature.measure(sample, point)
            if not curvature.definite and sample.stride > 1 and certify:
                sample = Sample.draw(problem.rows, len(point.scores))
                curvature = Curvature.measure(sample, point)
            if not curvature.definite and certify and problem.penalty.absent:
                break
            hessian = curvature.denoised() if curvature.definite else curvature.gram.copy()
            hessian = problem.with_ridge(hessian)
            last_descent, slow_steps = np.inf, 0
        step = model_step(hessian, point.gradient, point.beta, problem.penalty.l1)
        descent = problem.descent(point, step)
        allowed = tol * point.objective
        if descent <= 2 * allowed and not certify:
            return point, True
        if descent * sample.stride <= 4 * allowed:
            gap = curvature.duality_gap(problem, point)
            if gap <= allowed:
                return point, True
            if descent < 1e-3 * allowed:
                break
        slow_steps += descent > SLOW * last_descent
        if slow_steps >= 2:
            sample, curvature = Sample.draw(problem.rows, 8 * sample.size), None
            continue
        if descent > FAR * point.objective:
            step = _rescaled(problem, sample, point, hessian, step)
            descent = problem.descent(point, step)
        if (following := problem.advance(point, step, descent)) is None:
            break
        _bfgs_update(hessian, following.beta - point.beta, following.gradient - point.gradient)
        point, last_descent = following, descent
    return point, False


def _rescaled(problem: Problem, sample: Sample, point: Point, hessian: Array, step: Array) -> Array:
    l1, l2 = problem.penalty.l1, problem.penalty.l2
    ridge = 0.0 if l2 is None else float(l2 @ step**2)
    length = sample.best_length(point, step, float(step @ hessian @ step), ridge)
    if l1 is None:
        return length * step
    return model_step(hessian / length, point.gradient, point.beta, l1)  # zeros stay exact


def _bfgs_update(hessian: Array, step: Array, change: Array) -> None:
    predicted = hessian @ step
    expected, found = step @ predicted, step @ change
    if found > 1e-6 * expected > 0:
        vectors = np.array([change, predicted])
        hessian += (vectors.T * (1 / found, -1 / expected)) @ vectors


def sampled_start(problem: Problem, sample: Sample, cold: Array) -> Array | None:
    """The rough optimum of the sample alone, which saves the first passes over all the rows."""
    rows, width = sample.rows, len(cold)
    if sample.stride < 4 or sample.size < 50 * width:
        return None
    small = Problem(rows, problem.penalty.for_sample(sample.stride, _prior(rows)))
    smaller = Sample.draw(rows, sample_size(sample.size, width))
    point = small.start(sampled_start(small, smaller, cold), cold)
    # The sample's optimum is this far from the true one anyway.
    tol = width / sample.size / 8
    return quasi_newton(small, smaller, point, tol, certify=False)[0].beta


def _prior(rows: StreamedRows) -> Array:
    """A faint ridge, because a sample may be separated where the data is not."""
    spread = np.abs(rows.X[:: 1 + len(rows.X) // 256] - rows.centre).mean(axis=0)
    return np.r_[0, 0.01 * spread**2]
