"""The Hessian that Gaussian columns would have, which needs only their means and covariances."""

from functools import cached_property

import numpy as np

from solvers.arrays import Array
from solvers.optimum.correlation import denoised, misfit
from solvers.optimum.factors import solver_of
from solvers.optimum.iterative import Operator
from solvers.optimum.problem import Point, Problem
from solvers.optimum.rows import StreamedRows, row_weights
from solvers.optimum.sampling import Sample, even_sample, hessian_rows

ALIKE = 4  # a ratio of variances that is not worth scaling away
MISFIT = 0.08  # from which covariances save more passes than they cost
TALL = 250  # rows for each column, from which covariances are cheap and even weak ones matter
DAMPING = 1e-5  # of the variances: keeps rounding from driving steps where columns cancel


class Columns:
    """Their moments, from a sample. That would misjudge `rare` ones, which have their own rows."""

    def __init__(
        self,
        problem: Problem[StreamedRows],
        sample: Sample,
        rare: np.ndarray,
        rare_rows: np.ndarray,
    ) -> None:
        rows, X = problem.rows, sample.rows.X
        count, width = rows.X.shape
        self.problem, self.means = problem, np.zeros(width)
        means = _means(X)
        self.variances = (np.einsum("ij,ij->j", X, X) / len(X) - means**2).astype(np.float64)
        if rare.any():
            squares = np.square(rows.X[rare_rows][:, rare]).sum(axis=0)
            self.variances[rare] = np.where(squares > 0, squares, 1) / count
        # A sample's error in the means would tie the intercept to every slope.
        if len(X) * np.mean(means**2 / self.variances) > 1 + 5 / width**0.5:
            self.means += _means(rows.X)
        # Steps in the ridge's own metric never enter the flat directions where columns cancel.
        if not problem.penalty.absent and self.variances.max() < ALIKE * self.variances.min():
            self.variances[:] = self.variances.mean()
        self._X, self._rare, self._common = X, rare, ~rare if rare.any() else slice(None)
        # Correlations matter only in the loss's share of the curvature. No weight exceeds 1/4.
        l2 = problem.penalty.l2
        share = 1.0 if l2 is None else 1 / (1 + 4 * np.min(l2[1:] / self.variances) / count)
        self.correlated = not rare.all() and (
            share * count > TALL * width
            or share**2 * misfit(X[:, self._common], self.variances[self._common]) > MISFIT
        )
        if problem.penalty.smooth and width > count:
            self.variances *= width / count  # steps stay in the span of the rows
        self._factored: tuple[float, Operator] | None = None

    @cached_property
    def _covariance(self) -> Array:
        """From more rows, if the sample's are too few."""
        rows, X, rare, common = self.problem.rows, self._X, self._rare, self._common
        count, width = rows.X.shape
        block, left = _estimate(X[:, common], count)
        # Even the exact covariances leave a misfit of about width / count.
        if left > 0.01 + width / count and (size := hessian_rows(count, width)) > len(X):
            block = _estimate(even_sample(rows, size).rows.X[:, common], count)[0]
        if not rare.any():
            return block
        covariance = np.diag(self.variances)
        covariance[np.outer(~rare, ~rare)] = block.ravel()
        return covariance

    def inverse(self, point: Point, free: np.ndarray) -> Operator:
        """Exact for the intercept and the direction of the slopes, as it is for more classes.

        A row's weight depends on its score alone, and the rest of a Gaussian row does not.
        Only `free` slopes move, which must be all of them if the columns are correlated.
        """
        some = slice(None, None, 1 + len(point.scores) // 8000)
        weights = row_weights(point.misses(some)) * np.float64(some.step)
        total, slopes, means = weights.sum(), point.beta[1:], self.means
        l2 = self.problem.penalty.l2
        l2 = np.zeros(len(point.beta)) if l2 is None else l2
        across, along = self._across(total, l2[1:], slopes, free)
        excess = 0.0
        if slopes.any():
            predictors = point.scores[some] * self.problem.rows.flip[some]
            middle = weights.dot(predictors) / total
            actual = weights.dot(np.square(predictors - middle)) + (l2[1:] * slopes).dot(slopes)
            excess = 1 / actual - 1 / along.dot(slopes)
            means = means + along * (middle - point.beta[0] - means.dot(slopes)) / along.dot(slopes)
        total, means = total + l2[0], means * total / (total + l2[0])

        def solve(vector: Array) -> Array:
            rest = vector[1:] - vector[0] * means
            solution = np.empty(len(vector))
            solution[1:] = across(rest) + excess * slopes.dot(rest) * slopes
            solution[0] = vector[0] / total - means.dot(solution[1:])
            return solution

        return solve

    def _across(
        self, total: float, ridge: Array, slopes: Array, free: np.ndarray
    ) -> tuple[Operator, Array]:
        """The inverse of total · covariance + ridge, and that matrix times the slopes."""
        if not self.correlated:
            diagonal = total * self.variances + ridge
            inverse = free / diagonal
            return lambda vector: inverse * vector, diagonal * slopes
        covariance = self._covariance
        if self._factored is None or (ridge.any() and not 0.8 < self._factored[0] / total < 1.25):
            added = DAMPING * covariance.diagonal() + ridge / total
            self._factored = total, solver_of(covariance, added)
        then, solve = self._factored
        along = total * (covariance @ slopes.astype(covariance.dtype) + ridge / then * slopes)
        return lambda vector: solve(vector / total), along


def _means(X: Array) -> Array:
    return np.ones(len(X), X.dtype) @ X / len(X)


def _estimate(X: Array, count: int) -> tuple[Array, float]:
    """The covariance of `count` rows like these, and the misfit that sampling leaves in it."""
    means, covariance = _means(X), X.T @ X
    covariance /= len(X)
    covariance -= np.outer(means, means)
    return denoised(covariance, 1 / len(X) - 1 / count)
