"""Large problems: exact gradients, steered by a sampled Hessian with BFGS corrections."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.columns import TALL
from solvers.optimum.curvature import Curvature
from solvers.optimum.gaussian import gaussian_descent
from solvers.optimum.guides import guide_from
from solvers.optimum.problem import Point, Problem
from solvers.optimum.proof import duality_gap, pass_cost
from solvers.optimum.rows import DraftRows, StreamedRows
from solvers.optimum.sampling import FAR, Sampler
from solvers.penalties import Penalty, penalty_with

MAX_STEPS = 40
STALE = 0.15  # the drift of the weights that calls for a new Hessian
FAR_FOR_OUTLIERS = 1e-6  # the gap down to which their losses are far from quadratic
SLOW = 0.2  # a step that leaves this share of the gap calls for a better one


def descend(
    rows: StreamedRows, penalty: Penalty, warm: Array | None, cold: Array, tol: float
) -> tuple[Problem[StreamedRows], Point, bool]:
    """The last point and whether it is within `tol`. In any trouble it leaves the job to Newton."""
    problem = drafted(rows, penalty)
    sampler, point = Sampler(rows), None
    if penalty.smooth or len(rows.X) <= TALL * rows.X.shape[1]:
        point = first_point(problem, warm, cold)
        point, converged = gaussian_descent(problem, rows, point, tol)
        if converged:
            return problem, point, True
    far = warm is None and problem.steps <= 1
    sampled = _sampled_start(penalty, sampler, cold) if far else None
    if point is None or sampled is not None:
        point = first_point(problem, warm if sampled is None else sampled, cold)
    point, converged = _quasi_newton(problem, sampler, point, tol, certify=True)
    return problem, problem.sharpened(point, cold), converged


def drafted(rows: StreamedRows, penalty: Penalty) -> Problem[StreamedRows]:
    return Problem(DraftRows(rows), penalty, exact=rows)


def first_point(problem: Problem[StreamedRows], warm: Array | None, cold: Array) -> Point:
    point = problem.start(warm, cold)
    # What overflows in single precision may be sound.
    return point if np.isfinite(point.gradient).all() else problem.sharpened(point, cold)


def _quasi_newton(
    problem: Problem[StreamedRows], sampler: Sampler, point: Point, tol: float, *, certify: bool
) -> tuple[Point, bool]:
    curvature, rechecked = None, False
    last_descent, slow_steps, slow_guides = np.inf, 0, 0
    for _ in range(MAX_STEPS):
        if problem.separates(point):
            break
        if curvature is None or curvature.drift(point) > STALE:
            curvature = _measure(problem, sampler, point)
            if not curvature.definite and problem.penalty.absent:
                break
            if not curvature.single and point.rough:
                problem.sharpen()
                point = problem.at(point.beta)
            guide = guide_from(problem.with_ridge(curvature.denoised()), problem.penalty.l1)
            last_descent, slow_steps = np.inf, 0
        step = guide.step(point)
        descent = problem.descent(point, step)
        allowed = tol * point.objective
        if descent <= 2 * allowed and not certify:
            return point, True
        # A sample's bound is looser than the model's estimate by about its stride.
        near = descent <= 2 * allowed and descent * curvature.stride <= 3 * allowed
        noise = len(step) / curvature.sample.size  # the share of the gap that a first step leaves
        rate = descent / last_descent if 0 < last_descent < np.inf else noise
        if certify and problem.expects_end(descent * curvature.stride / 2, rate, allowed):
            problem.sharpen()
        if near and not point.rough and not point.drops_a_term(step):
            if (gap := duality_gap(curvature, problem, point)) <= allowed:
                problem.doubtful = not (curvature.definite or curvature.single)
                return point, True
            if gap == np.inf and last_descent < np.inf and not rechecked:
                curvature, rechecked = None, True  # some row's weight has moved a long way
                continue
            if descent < 1e-4 * allowed:
                break
        slow_steps += descent > SLOW * last_descent
        if slow_steps >= 2:
            curvature, slow_guides = None, slow_guides + 1
            if sampler.norms is None or slow_guides > 2:  # outliers mostly need only new weights
                sampler.enlarge()
            continue
        far = descent > (FAR if sampler.norms is None else FAR_FOR_OUTLIERS) * point.objective
        # Under L1 a step of another length takes another search for the active set.
        if far and (problem.penalty.smooth or len(step) ** 3 < pass_cost(problem.rows)):
            step = curvature.sample.rescaled(problem, point, guide, step)
            descent = problem.descent(point, step)
        if (following := problem.advance(point, step, descent)) is None:
            break
        guide.learn(following.beta - point.beta, following.gradient - point.gradient)
        point, last_descent = following, descent
    return point, False


def _measure(problem: Problem[StreamedRows], sampler: Sampler, point: Point) -> Curvature:
    """A sampled Hessian. A sample that misrepresents the data is replaced."""
    while True:
        sample = sampler.draw(point)
        even = sampler.norms is None and not sample.complete
        if even and sample.is_uneven(weights := sample.weights(point)):
            sampler.favour_leverage(problem.rows, weights)
            continue
        curvature = Curvature.measure(problem, sample, point)
        hopeless = problem.penalty.absent and sample.size > 50 * len(point.beta)
        if sample.complete or curvature.definite or curvature.single or hopeless:
            return curvature
        sampler.enlarge()


def _sampled_start(penalty: Penalty, sampler: Sampler, cold: Array) -> Array | None:
    """The rough optimum of the sample alone, which saves the first passes over all the rows."""
    stride, width = len(sampler.rows.X) / sampler.size, len(cold)
    if stride < 4 or sampler.size < 50 * width:
        return None
    rows = sampler.sample.rows
    # The sample's optimum is several times this far from the true one anyway.
    tol = width / rows.cold_loss(cold) / 4
    penalty, smaller = sample_penalty(penalty, rows, stride), Sampler(rows)
    problem = drafted(rows, penalty)
    point = first_point(problem, _sampled_start(penalty, smaller, cold), cold)
    return _quasi_newton(problem, smaller, point, tol, certify=False)[0].beta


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
