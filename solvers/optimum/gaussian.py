"""The first try at a large smooth problem: L-BFGS from the Hessian of Gaussian columns."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.columns import Columns
from solvers.optimum.guides import InverseGuide
from solvers.optimum.problem import Point, Problem
from solvers.optimum.proof import REACH, Proof
from solvers.optimum.rows import StreamedRows
from solvers.optimum.sampling import FAR, even_sample

MAX_STEPS = 40
SETTLED = 1e-3  # the relative gap below which the curvature no longer changes much


def gaussian_descent(
    problem: Problem[StreamedRows], rows: StreamedRows, point: Point, size: int, tol: float
) -> tuple[Point, bool]:
    """The last point and whether it is within `tol`.

    It stops early if a Hessian of `size` rows would do much better.
    """
    sample = even_sample(problem.rows, max(500, len(rows.X) // 25))
    if (rare := sample.rare_columns()) is None:
        return point, False
    columns = Columns(problem, sample, rare, size)
    if len(columns.rare_rows) > 2 * size:
        return point, False
    proof = Proof(problem, rows, columns.rare_rows)
    slow = min(max(3 * len(point.beta) / size, 0.05), 0.5)  # the share of the gap that a step leaves
    guide, gaps, proofs = InverseGuide(columns.inverse(point)), [np.inf], 0
    for steps in range(MAX_STEPS):
        if problem.separates(point):
            break
        if steps and gaps[-1] > SETTLED:
            guide.restart(columns.inverse(point), forget=gaps[-1] > 10 * FAR)
        step = guide.step(point)
        descent, allowed = problem.descent(point, step), tol * point.objective
        gaps.append(gap := descent / (2 * point.objective))
        if not gap > 0 or (gap < FAR and steps > 1 and gap > 3 * slow**2 * gaps[-3]):
            break
        expected = gap * proof.looseness(point, descent)
        if not point.rough and expected <= REACH * tol:
            bound, proofs = proof.bound(point, descent / 2, allowed), proofs + 1
            if bound <= allowed or bound > 100 * allowed or proofs == 2:
                return point, bound <= allowed
        rate = (gap / gaps[-2] if steps < 3 else (gap / gaps[-3]) ** 0.5) if steps else 1
        if problem.expects_end(expected, rate, tol):
            problem.sharpen()
        if not point.beta[1:].any():
            step = _discriminant(point, step, descent)
        elif gap > 3 * FAR:
            step = sample.rescaled(problem, point, guide, step)
        if (following := problem.advance(point, step, problem.descent(point, step))) is None:
            break
        guide.learn(following.beta - point.beta, following.gradient - point.gradient)
        point = following
    return point, False


def _discriminant(point: Point, step: Array, descent: float) -> Array:
    """The optimum for Gaussian classes, given the Newton step from a point with no slopes."""
    count, share = len(point.scores), 1 / (1 + np.exp(-point.beta[0]))
    stretch = 1 / max(1 - descent / count, 0.25)
    step = stretch * step
    step[0] += (share - 0.5) * stretch * descent / (count * share * (1 - share))
    return step
