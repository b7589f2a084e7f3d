"""Long rows, whose Hessian costs several passes: steps that assume uncorrelated columns."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.curvature import Curvature, ridge_gap
from solvers.optimum.guides import InverseGuide
from solvers.optimum.iterative import Operator
from solvers.optimum.problem import Point, Problem
from solvers.optimum.rows import StreamedRows, row_weights
from solvers.optimum.sampling import FAR, Sample, even_sample

ROWS_FOR_EACH = 4  # rows of the sample for each column: enough to bound the gap, not to steer
MAX_STEPS = 25
SLOW = 0.3  # a pace, in the share of the gap that a step leaves, at which a Hessian pays
STRONG = 2e-4  # a ridge of over this share of a column's squares bounds the gap by itself
ALIKE = 4  # a ratio of variances that is not worth scaling away
SETTLED = 1e-3  # the relative gap below which the curvature no longer changes much


def diagonal_descent(
    problem: Problem[StreamedRows], rows: StreamedRows, point: Point, tol: float, *, certify: bool
) -> tuple[Point, bool]:
    """The last point and whether it is within `tol`. Correlated columns stop it early."""
    width = rows.X.shape[1]
    sample = even_sample(rows, min(max(ROWS_FOR_EACH * width, 500), len(rows.X) // 2))
    if sample.is_uneven(sample.weights(point)):
        return point, False
    columns, curvature = _Columns(sample, problem.penalty.absent), None
    looseness = len(rows.X) / (sample.size - width)  # of the sample's bound on the gap
    l2 = problem.penalty.l2
    by_ridge = l2 is not None and (l2[1:] > STRONG * len(rows.X) * columns.variances).all()
    guide, gaps = InverseGuide(columns.inverse(problem, point)), [np.inf]
    for steps in range(MAX_STEPS):
        if problem.separates(point):
            break
        if steps and gaps[-1] > SETTLED:
            guide.restart(columns.inverse(problem, point), forget=gaps[-1] > 10 * FAR)
        step = guide.step(point)
        descent = problem.descent(point, step)
        gaps.append(gap := descent / (2 * point.objective))
        if not certify and gap <= tol:
            return point, True
        if not gap > 0 or (steps > 1 and gap > 2 * SLOW**steps * gaps[1]):
            break
        if l2 is not None and by_ridge:
            looseness = np.sum(point.gradient[1:] ** 2 / l2[1:]) / descent
        if not point.rough and gap * looseness <= tol:
            if l2 is not None and by_ridge:
                bound = ridge_gap(l2, sample, point)
            else:
                curvature = curvature or Curvature.measure(problem, sample, point)
                bound = curvature.duality_gap(problem, point) if curvature.definite else np.inf
            if not tol * point.objective < bound < np.inf:
                return point, bound < np.inf
            looseness = bound / (gap * point.objective)
        if certify and steps and problem.expects_end(gap * looseness, gap / gaps[-2], tol):
            problem.sharpen()
        if gap > FAR:
            step = sample.rescaled(problem, point, guide, step)
            descent = problem.descent(point, step)
        if (following := problem.advance(point, step, descent)) is None:
            break
        guide.learn(following.beta - point.beta, following.gradient - point.gradient)
        point = following
    return point, False


class _Columns:
    """The means and variances of the columns."""

    def __init__(self, sample: Sample, unpenalised: bool) -> None:
        centred = sample.rows.centred(slice(None))
        means = np.ones(sample.size) @ centred / sample.size
        self.variances = np.einsum("ij,ij->j", centred, centred) / sample.size - means**2
        # Means that are mere noise would tie the intercept to every slope.
        self.means = means * max(1 - 1 / (sample.size * np.mean(means**2 / self.variances)), 0)
        # Steps in the ridge's own metric never enter the flat directions where columns cancel.
        if not unpenalised and self.variances.max() < ALIKE * self.variances.min():
            self.variances[:] = self.variances.mean()

    def inverse(self, problem: Problem[StreamedRows], point: Point) -> Operator:
        """Exact for the intercept and the direction of the slopes, as it is for more classes."""
        some = slice(None, None, 1 + len(point.scores) // 8000)
        weights = row_weights(point.misses(some)) * np.float64(some.step)
        total, slopes, means = weights.sum(), point.beta[1:], self.means
        intercept_ridge, ridge = (0, 0) if (l2 := problem.penalty.l2) is None else (l2[0], l2[1:])
        diagonal = total * self.variances + ridge
        along, excess = np.zeros(len(slopes)), 0.0
        if slopes.any():
            predictors = point.scores[some] * problem.rows.flip[some]
            middle = weights.dot(predictors) / total
            actual = weights.dot(np.square(predictors - middle)) + (ridge * slopes).dot(slopes)
            along = diagonal * slopes
            excess = 1 / actual - 1 / along.dot(slopes)
            means = means + along * (middle - point.beta[0] - means.dot(slopes)) / along.dot(slopes)
        total, means = total + intercept_ridge, means * total / (total + intercept_ridge)

        def solve(vector: Array) -> Array:
            across = vector[1:] - vector[0] * means
            solution = np.empty(len(vector))
            solution[1:] = across / diagonal + excess * slopes.dot(across) * slopes
            solution[0] = vector[0] / total - means.dot(solution[1:])
            return solution

        return solve
