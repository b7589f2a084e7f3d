"""The first try at a large problem: L-BFGS from the Hessian of Gaussian columns."""

import math
from dataclasses import replace

import numpy as np

from solvers.arrays import Array
from solvers.optimum.columns import Columns
from solvers.optimum.guides import InverseGuide
from solvers.optimum.newton import discriminant_stretch
from solvers.optimum.problem import Point, Problem
from solvers.optimum.proof import REACH, Proof, pass_cost
from solvers.optimum.rows import StreamedRows
from solvers.optimum.sampling import FAR, even_sample, hessian_rows, lots

FEWEST_STEPS = 40  # that are allowed, however cheap a Hessian is
SETTLED = 1e-3  # the relative gap below which the curvature no longer changes much


def gaussian_descent(
    problem: Problem[StreamedRows], rows: StreamedRows, point: Point, tol: float
) -> tuple[Point, bool]:
    """The last point and whether it is within `tol`. It stops if a Hessian would do better."""
    count, width = rows.X.shape
    sample, size = even_sample(problem.rows, max(500, count // 25)), hessian_rows(count, width)
    if not point.rough or (rare := sample.rare_columns()) is None:
        return point, False
    mixture = np.append(0, rare * lots(width))  # its score is 0 where no rare column has a value
    rare_rows = np.flatnonzero(problem.rows.scores(mixture) if rare.any() else [])
    if len(rare_rows) > 2 * size:
        return point, False
    columns, proof = Columns(problem, sample, rare, rare_rows), Proof(problem, rows, rare_rows)
    l1, rank = problem.penalty.l1, min(count, width)
    # A sampled Hessian's step leaves about width / size of the gap, so these may leave thrice that.
    slow = min(max(3 * width / size, 0.05), 0.5)
    # Going on with Hessians would cost about this many passes.
    dear = int((2 * max(min(size, count), width) + 6 * rank) * rank**2 / pass_cost(rows))
    if columns.correlated and (l1 is not None or rank < width):  # covariances are of no use there
        if dear < FEWEST_STEPS:
            return point, False
        columns.correlated = False
    guide, gaps, proofs = InverseGuide(np.copy, width + 1), [np.inf], 0
    first = point
    for steps in range(max(FEWEST_STEPS, dear)):
        if problem.separates(point):
            break
        face = replace(point, gradient=problem.slope(point))  # while no sign changes, it is smooth
        if gaps[-1] > SETTLED or l1 is not None:
            free = np.logical_or(point.beta[1:], face.gradient[1:]) | (l1 is None)
            guide.restart(columns.inverse(point, free), forget=gaps[-1] > 10 * FAR)
        step = _keeping_signs(face, guide.step(face), l1)
        descent, allowed = problem.descent(point, step), tol * point.objective
        gaps.append(gap := descent / (2 * point.objective))
        crawling = steps > (1 if gap < FAR else 5) and gap > 3 * slow**2 * gaps[-3]
        if not gap > 0 or (crawling and _steps_left(gaps, tol) > dear):
            break
        expected = proof.expected(point, descent / 2)
        if not point.rough and expected < REACH * allowed and not point.drops_a_term(step):
            bound, proofs = proof.bound(point, descent / 2, allowed), proofs + 1
            if not allowed < bound < 100 * allowed or proofs == 3:
                return point, bound <= allowed
        rate = (gap / gaps[-2] if steps < 3 else (gap / gaps[-3]) ** 0.5) if steps else 1
        if problem.expects_end(expected, rate, allowed):
            problem.sharpen()
        if not point.beta[1:].any():
            step = _discriminant(point, step, descent)
        elif gap > 3 * FAR:
            step = _keeping_signs(face, sample.rescaled(problem, face, guide, step), l1)
        if (following := problem.advance(point, step, problem.descent(point, step))) is None:
            break
        poor = gap > SETTLED and point.objective - following.objective < descent / 10
        guide.learn(following.beta - point.beta, following.gradient - point.gradient)
        point = following
        if poor and steps >= dear // 2:
            break  # the sample has missed something, such as an outlier
    # Active sets soon grow from a sparse point, but take very long to prune a dense one.
    dense = l1 is not None and not any(0 < gap <= SETTLED for gap in gaps)
    return first if dense else point, False


def _steps_left(gaps: list[float], tol: float) -> float:
    """At the pace of the last few steps. Each alone may well go up."""
    recent = gaps[max(1, len(gaps) - 12) :]
    pace = math.log(max(recent) / min(recent[-3:])) / len(recent)
    return math.log(gaps[-1] / tol * 100) / pace if pace > 0 else math.inf


def _keeping_signs(face: Point, step: Array, l1: Array | None) -> Array:
    """Under L1 a coefficient stops at 0, and leaves it only downhill."""
    if l1 is None:
        return step
    signs = np.sign(np.where(face.beta == 0, -face.gradient, face.beta))
    return np.where((l1 > 0) & ((face.beta + step) * signs <= 0), -face.beta, step)


def _discriminant(point: Point, step: Array, descent: float) -> Array:
    """The optimum for Gaussian classes, given the Newton step from a point with no slopes."""
    count, share = len(point.scores), 1 / (1 + np.exp(-point.beta[0]))
    stretch = discriminant_stretch(descent, count)
    step = stretch * step
    # The scores are centred between the classes' means, not at the mean of the rows.
    step[0] += (share - 0.5) * stretch * descent / (count * share * (1 - share))
    return step
