"""The softmax loss over X where it lies. Arrays over rows have a line for each class."""

from functools import cached_property

import numpy as np

from solvers.arrays import Array
from solvers.optimum.inputs import BAD_VALUES
from solvers.optimum.problem import Point
from solvers.optimum.rows import BLOCK_CELLS, CLEARLY_RIGHT, StreamedRows, score_limit, summed_logs

FEW_CLASSES = 4


def times(lines: Array, matrix: Array) -> Array:
    """A matrix product. BLAS repacks the matrix for one, which does not pay for a few lines."""
    return (lines[:, None] @ matrix)[:, 0] if len(lines) <= FEW_CLASSES else lines @ matrix


def own_cells(labels: np.ndarray) -> np.ndarray:
    """Where each row's own class lies in a flattened array of classes by rows."""
    return np.asarray(labels * len(labels) + np.arange(len(labels)))


def class_losses(scores: Array, own: np.ndarray) -> tuple[float, Array]:
    """The loss, and the probabilities less the indicators of the labels. Own scores must be 0.

    The own class is kept out of the sums, so a row that is all but certain loses no digits.
    """
    excess, limit = 0.0, score_limit(scores)
    if scores.max() > limit:
        beyond = np.maximum(scores.max(axis=0) - limit, 0)
        scores, excess = scores - beyond, float(beyond.sum())
    odds = np.exp(np.maximum(scores, -limit) if scores.min() < -limit else scores, order="C")
    odds.ravel()[own] = 0
    against = np.add.reduce(odds)
    totals = against + 1
    loss = summed_logs(against, totals) + excess
    odds.ravel()[own] = -against
    odds *= np.reciprocal(totals, out=totals)
    return loss, odds


def class_residuals(scores: Array, labels: np.ndarray) -> Array:
    own = own_cells(labels)
    return class_losses(scores - scores.take(own), own)[1]


class SoftmaxRows:
    precision: type[np.floating] = np.float64

    def __init__(self, design: StreamedRows, labels: np.ndarray, classes: int) -> None:
        self.design = design
        self._arrange(labels, classes, design.X.shape[1] + 1)

    def _arrange(self, labels: np.ndarray, classes: int, terms: int) -> None:
        self.labels, self.classes, self.count, self.terms = labels, classes, len(labels), terms
        cells = BLOCK_CELLS * 8 // np.dtype(self.precision).itemsize
        height = max(cells // (self.terms + 2 * classes), 512)
        self.blocks = [slice(first, first + height) for first in range(0, self.count, height)]

    @cached_property
    def own(self) -> np.ndarray:
        return own_cells(self.labels)

    @cached_property
    def own_in_blocks(self) -> list[np.ndarray]:
        return [own_cells(self.labels[block]) for block in self.blocks]

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels, minlength=self.classes)

    def by_class(self, beta: Array) -> Array:
        return beta.reshape(self.classes, self.terms)

    def evaluate(self, beta: Array) -> tuple[float, Array, Array, Array | None]:
        """The residuals are kept only where that is free: in one block."""
        loss, gradient = 0.0, np.zeros((self.classes, self.terms))
        scores = np.empty((self.classes, self.count), self.precision)
        for block, own in zip(self.blocks, self.own_in_blocks, strict=True):
            part = self.product(beta, block)
            part = np.subtract(part, part.take(own), out=scores[:, block])
            block_loss, residuals = class_losses(part, own)
            loss += block_loss
            gradient += self.summed(residuals, block)
        self.refuse_bad_values(gradient)
        return loss, gradient.ravel(), scores, residuals if len(self.blocks) == 1 else None

    def refuse_bad_values(self, found: Array) -> None:
        if not np.isfinite(found).all() and not np.abs(self.design.X).max() < 1e150:
            raise ValueError(BAD_VALUES)

    def columns(self, block: slice) -> Array:
        """A line for each term, the ones included."""
        centred = self.design.centred(block)
        columns = np.empty((self.terms, len(centred)))
        columns[0], columns[1:] = 1, centred.T
        return columns

    def gram(self, weights: Array) -> Array:
        return self.design.gram(weights)

    def product(self, beta: Array, block: slice = slice(None)) -> Array:
        """The linear predictors."""
        rows = self.by_class(beta)
        product = times(rows[:, 1:], self.design.X[block].T)
        product += (rows[:, 0] - rows[:, 1:].dot(self.design.centre))[:, None]
        return product

    def summed(self, values: Array, block: slice = slice(None)) -> Array:
        """The transpose of `product`, by class."""
        sums = np.empty((self.classes, self.terms))
        sums[:, 0] = np.add.reduce(values, axis=1)
        sums[:, 1:] = times(values, self.design.X[block]) - sums[:, :1] * self.design.centre
        return sums

    def loss(self, scores: Array) -> float:
        return class_losses(scores, self.own)[0]

    def cold_loss(self, cold: Array) -> float:
        intercepts = cold[:: self.terms]
        return float(self.count * np.logaddexp.reduce(intercepts) - self.sizes.dot(intercepts))

    def all_right(self, scores: Array) -> bool:
        if scores[:, :256].max() > 0:
            return False
        return bool(np.count_nonzero(scores > -CLEARLY_RIGHT) == self.count)

    def subset(self, chosen: np.ndarray) -> "SoftmaxRows":
        return SoftmaxRows(self.design.subset(chosen), self.labels[chosen], self.classes)

    def probabilities(self, point: Point, chosen: np.ndarray | None = None) -> Array:
        """At a point of these rows, or of the rows that they were `chosen` from.

        Where the own class's probability rounds to 0, a floor keeps the Newton step finite.
        """
        known = point.known_misses
        source = point.scores if known is None else known
        chances = source.copy() if chosen is None else source.take(chosen, axis=1)
        if known is None:
            chances = class_losses(chances, self.own)[1]
        chances.ravel()[self.own] += 1 + np.finfo(chances.dtype).eps
        return chances

    def hessian(self, chances: Array) -> Array:
        """Σᵢ (diag pᵢ − pᵢpᵢᵀ) ⊗ xᵢxᵢᵀ, with axes for class, term, class and term."""
        size, each = self.classes * self.terms, np.arange(self.classes)
        if self.precision is np.float32:  # products of these would be slow subnormal numbers
            chances = chances * (chances > 1e-12)
        flat = np.zeros((size, size))
        height = max(BLOCK_CELLS // size, 512)
        for first in range(0, self.count, height):
            block = slice(first, first + height)
            lines = (chances[:, None, block] * self.columns(block)).reshape(size, -1)
            flat -= lines.dot(lines.T)
        self.refuse_bad_values(flat.diagonal())
        # A class's own block is minus the sum of its others, which avoids the cancelling p − p².
        hessian = flat.reshape(self.classes, self.terms, self.classes, self.terms)
        if self.precision is not np.float64:
            hessian = (hessian + hessian.transpose(0, 3, 2, 1)) / 2  # or a shift would not be flat
        hessian[each, :, each] = 0
        hessian[each, :, each] = -np.add.reduce(hessian, axis=2)
        return hessian
