"""The softmax loss over X where it lies. Arrays over rows have a line for each class."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.inputs import BAD_VALUES
from solvers.optimum.problem import Point
from solvers.optimum.rows import BLOCK_CELLS, CLEARLY_RIGHT, SCORE_LIMIT, StreamedRows


def own_cells(labels: np.ndarray) -> np.ndarray:
    """Where each row's own class lies in a flattened array of classes by rows."""
    return np.asarray(labels * len(labels) + np.arange(len(labels)))


def class_losses(scores: Array, own: np.ndarray) -> tuple[float, Array]:
    """The loss, and the probabilities less the indicators of the labels. Own scores must be 0.

    The own class is kept out of the sums, so a row that is all but certain loses no digits.
    """
    excess = 0.0
    if scores.max() > SCORE_LIMIT:
        beyond = np.maximum(scores.max(axis=0) - SCORE_LIMIT, 0)
        scores, excess = scores - beyond, float(beyond.sum())
    odds = np.maximum(scores, -SCORE_LIMIT, order="C")
    np.exp(odds, out=odds)
    odds.ravel()[own] = 0
    against = np.add.reduce(odds)
    loss = float(np.add.reduce(np.log1p(against))) + excess
    odds.ravel()[own] = -against
    against += 1
    odds *= np.reciprocal(against, out=against)
    return loss, odds


def class_residuals(scores: Array, labels: np.ndarray) -> Array:
    own = own_cells(labels)
    return class_losses(scores - scores.take(own), own)[1]


class SoftmaxRows:
    def __init__(self, design: StreamedRows, labels: np.ndarray, classes: int) -> None:
        self.design, self.labels, self.classes = design, labels, classes
        self.count, self.terms = len(labels), design.X.shape[1] + 1
        self.sizes = np.bincount(labels, minlength=classes)
        self.own = own_cells(labels)
        height = max(BLOCK_CELLS // (self.terms + 2 * classes), 512)
        self.blocks = [slice(first, first + height) for first in range(0, self.count, height)]
        self._own_in_blocks = [own_cells(labels[block]) for block in self.blocks]

    def by_class(self, beta: Array) -> Array:
        return beta.reshape(self.classes, self.terms)

    def evaluate(self, beta: Array) -> tuple[float, Array, Array, Array | None]:
        """The residuals are kept only if the rows make one block."""
        loss, gradient = 0.0, np.zeros((self.classes, self.terms))
        scores = np.empty((self.classes, self.count))
        for block, own in zip(self.blocks, self._own_in_blocks, strict=True):
            part = self.product(beta, block)
            part -= part.take(own)
            scores[:, block] = part
            block_loss, residuals = class_losses(part, own)
            loss += block_loss
            gradient += self.summed(residuals, block)
        if not np.isfinite(gradient).all() and not np.isfinite(self.design.X).all():
            raise ValueError(BAD_VALUES)
        return loss, gradient.ravel(), scores, residuals if len(self.blocks) == 1 else None

    def product(self, beta: Array, block: slice = slice(None)) -> Array:
        """The linear predictors."""
        rows = self.by_class(beta)
        product: Array = rows[:, 1:] @ self.design.X[block].T
        product += (rows[:, 0] - rows[:, 1:].dot(self.design.centre))[:, None]
        return product

    def summed(self, values: Array, block: slice = slice(None)) -> Array:
        """The transpose of `product`, by class."""
        sums = np.empty((self.classes, self.terms))
        sums[:, 0] = np.add.reduce(values, axis=1)
        sums[:, 1:] = values @ self.design.X[block] - sums[:, :1] * self.design.centre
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

    def probabilities(self, point: Point) -> Array:
        """Where the own class's rounds to 0, a floor keeps the Newton step finite."""
        known = point.known_misses
        chances = class_losses(point.scores, self.own)[1] if known is None else known.copy()
        chances.ravel()[self.own] += 1 + 2**-52
        return chances

    def hessian(self, chances: Array) -> Array:
        """Σᵢ (diag pᵢ − pᵢpᵢᵀ) ⊗ xᵢxᵢᵀ, with axes for class, term, class and term."""
        size, each = self.classes * self.terms, np.arange(self.classes)
        flat = np.zeros((size, size))
        height = max(BLOCK_CELLS // size, 512)
        for first in range(0, self.count, height):
            block = slice(first, first + height)
            part = chances[:, block]
            weighted = np.empty((self.classes, self.terms, part.shape[1]))
            weighted[:, 0] = part
            columns = np.ascontiguousarray(self.design.centred(block).T)
            np.multiply(part[:, None], columns, out=weighted[:, 1:])
            lines = weighted.reshape(size, -1)
            flat -= lines.dot(lines.T)
        if not np.isfinite(flat.diagonal()).all():
            raise ValueError(BAD_VALUES)
        # A class's own block is minus the sum of its others, which avoids the cancelling p − p².
        hessian = flat.reshape(self.classes, self.terms, self.classes, self.terms)
        hessian[each, :, each] = 0
        hessian[each, :, each] = -np.add.reduce(hessian, axis=2)
        return hessian
