"""The Hessian that Gaussian columns would have, which needs only their means and covariances."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.iterative import Operator
from solvers.optimum.problem import Point, Problem
from solvers.optimum.quadratic import solver_of
from solvers.optimum.rows import StreamedRows, row_weights
from solvers.optimum.sampling import Sample, even_sample, lots

ALIKE = 4  # a ratio of variances that is not worth scaling away
PAIRED_ROWS = 192  # their products measure a misfit to about 0.02
MISFIT = 0.08  # from which covariances save more passes than they cost
TALL = 250  # rows for each column, from which covariances are cheap and even weak ones matter
DAMPING = 1e-5  # of the variances: keeps rounding from driving steps where columns cancel


class Columns:
    """Their moments, from a sample. Covariances are measured only where they pay."""

    def __init__(
        self, problem: Problem[StreamedRows], sample: Sample, rare: np.ndarray, most: int
    ) -> None:
        """Covariances may take up to `most` rows, if the sample proves too small."""
        rows, X = problem.rows, sample.rows.X
        count, width = rows.X.shape
        self.problem, self.means, self.rare_rows = problem, np.zeros(width), np.arange(0)
        means = _means(X)
        self.variances = (np.einsum("ij,ij->j", X, X) / len(X) - means**2).astype(np.float64)
        if rare.any():  # a sample misjudges them, so they are read from every row that has one
            self.rare_rows = np.flatnonzero(rows.scores(np.append(0, rare * lots(width))))
            squares = np.square(rows.X[np.ix_(self.rare_rows, rare)]).sum(axis=0)
            self.variances[rare] = np.where(squares > 0, squares, 1) / count
        # A sample's error in the means would tie the intercept to every slope.
        if len(X) * np.mean(means**2 / self.variances) > 1 + 5 / width**0.5:
            self.means += _means(rows.X)
        # Steps in the ridge's own metric never enter the flat directions where columns cancel.
        if not problem.penalty.absent and self.variances.max() < ALIKE * self.variances.min():
            self.variances[:] = self.variances.mean()
        self.covariance: Array | None = None
        self._factored: tuple[float, Operator] | None = None
        common = ~rare if rare.any() else slice(None)
        if not rare.all() and (
            count > TALL * width or _misfit(X[:PAIRED_ROWS, common], self.variances[common]) > MISFIT
        ):
            block, noise = _covariance(X[:, common], count)
            if noise > 0.01 + width / count and most > len(X):
                block = _covariance(even_sample(rows, most).rows.X[:, common], count)[0]
            self.covariance = np.diag(self.variances)
            self.covariance[np.outer(~rare, ~rare)] = block.ravel()

    def inverse(self, point: Point) -> Operator:
        """Exact for the intercept and the direction of the slopes, as it is for more classes.

        A row's weight depends on its score alone, and the rest of a Gaussian row does not.
        """
        some = slice(None, None, 1 + len(point.scores) // 8000)
        weights = row_weights(point.misses(some)) * np.float64(some.step)
        total, slopes, means = weights.sum(), point.beta[1:], self.means
        l2 = self.problem.penalty.l2
        l2 = np.zeros(len(point.beta)) if l2 is None else l2
        across, along = self._across(total, l2[1:], slopes)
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

    def _across(self, total: float, ridge: Array, slopes: Array) -> tuple[Operator, Array]:
        """The inverse of total · covariance + ridge, and that matrix times the slopes."""
        if (covariance := self.covariance) is None:
            diagonal = total * self.variances + ridge
            return lambda vector: vector / diagonal, diagonal * slopes
        if self._factored is None or (ridge.any() and not 0.8 < self._factored[0] / total < 1.25):
            added = DAMPING * covariance.diagonal() + ridge / total
            self._factored = total, solver_of(covariance + np.diag(added))
        then, solve = self._factored
        along = total * (covariance @ slopes + ridge / then * slopes)
        return lambda vector: solve(vector) / total, along


def _means(X: Array) -> Array:
    return np.ones(len(X), X.dtype) @ X / len(X)


def _misfit(X: Array, variances: Array) -> float:
    """The variance of the eigenvalues of the scaled covariance, from products of pairs of rows.

    It is about the share of the gap that a step leaves by ignoring correlations.
    """
    X = np.diff(X[: len(X) // 2 * 2].reshape(-1, 2, X.shape[1]), axis=1)[:, 0]  # centres them
    X /= np.sqrt(variances, dtype=X.dtype)
    products = X @ X.T
    size = products.trace() / len(X)
    np.fill_diagonal(products, 0)
    return float(np.vdot(products, products) / (len(X) ** 2 - len(X)) * X.shape[1] / size**2 - 1)


def _covariance(X: Array, count: int) -> tuple[Array, float]:
    """Of `count` rows like these, and the misfit that sampling noise leaves in it.

    Columns that are clearly correlated form groups, whose blocks are kept whole so that exact sums
    still cancel. Between groups it is shrunk as far as noise explains it.
    """
    size, width = X.shape
    means = _means(X)
    covariance = X.T @ X / size - np.outer(means, means)
    scales = covariance.diagonal() ** -0.5
    squares = np.square(covariance * scales * scales[:, None])
    # Noise alone links two columns about once in a hundred samples.
    first, second = np.divmod(np.flatnonzero(squares > (4 * np.log(width) + 4) / size), width)
    groups = np.arange(width)
    while (groups[first] > groups[second]).any():
        np.minimum.at(groups, first, groups[second])
        groups = groups[groups]
    apart = groups != groups[:, None]
    noise, pairs = 1 / size - 1 / count, np.count_nonzero(apart)
    kept = float(np.fmax(1 - noise * pairs / np.vdot(squares, apart.astype(X.dtype)), 0))
    shrunk = np.where(apart, kept * covariance, covariance).astype(np.float64)
    return shrunk, noise * (width**2 - (1 - kept) * pairs) / width
