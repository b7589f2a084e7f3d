"""The data in the two layouts that the iterations read: copied if small, streamed if large.

Both stand for the matrix A whose row i is (1 − 2yᵢ)·(1, xᵢ − centre). The loss is then
Σ softplus(Aβ), and a row is classified rightly when its score (Aβ)ᵢ is negative.
"""

import math
from collections.abc import Iterator
from functools import reduce
from typing import cast

import numpy as np

from solvers.arrays import Array
from solvers.optimum.inputs import BAD_VALUES
from solvers.optimum.products import product_for

# A block stays in the cache between its two products. BLAS threads only the larger kind, which
# pays for long rows alone: on short ones it gains nothing, and loses much on a busy machine.
BLOCK_CELLS = 2**17
THREADED_CELLS = 2**19
LONG_ROW = 32
FEW_LOGS = 2000  # up to which halving their number costs more than it saves
CLEARLY_RIGHT = 1e-3  # a margin that rounding cannot fake


def score_limit(scores: Array) -> float:
    """Keeps exp from overflow and from slow subnormal numbers."""
    return 200.0 if scores.itemsize == 8 else 40.0


def summed_logs(odds: Array, totals: Array) -> float:
    """Σ log(1 + odds), given 1 + odds. The slow log1p adds digits only to a small sum."""
    paired = totals
    if len(totals) > FEW_LOGS:  # the limit on scores leaves room for a product of two
        half = len(totals) // 2
        paired = totals[half:].copy()
        paired[:half] *= totals[:half]
    total = float(np.add.reduce(np.log(paired), dtype=np.float64))
    if total > max(4 * math.sqrt(len(odds)), len(odds) / 100):
        return total
    return float(np.add.reduce(np.log1p(odds), dtype=np.float64))


def row_losses(scores: Array) -> tuple[float, Array]:
    """Σ softplus(scores), and each row's probability of the wrong label, from one exponential."""
    excess, limit = 0.0, score_limit(scores)
    odds = np.maximum(scores, -limit)
    if odds[odds.argmax()] > limit:
        excess = float(np.maximum(odds - limit, 0).sum())
        np.minimum(odds, limit, out=odds)
    np.exp(odds, out=odds)
    totals = odds + 1
    loss = summed_logs(odds, totals) + excess
    odds /= totals
    return loss, odds


def row_misses(scores: Array) -> Array:
    """The probabilities alone, which need no logarithm."""
    limit = score_limit(scores)
    odds: Array = np.exp(np.minimum(np.maximum(scores, -limit), limit))
    odds /= odds + 1
    return odds


def row_weights(misses: Array) -> Array:
    """Each row's curvature. Where 1 − miss rounds to 0, a floor keeps the Newton step finite."""
    weights: Array = (1 + np.finfo(misses.dtype).eps) - misses
    weights *= misses
    return weights


class TwoClasses:
    """What does not depend on the layout."""

    flip: Array

    def loss(self, scores: Array) -> float:
        return row_losses(scores)[0]

    def cold_loss(self, cold: Array) -> float:
        # The cold intercept is the log-odds of the labels, or 0, so its loss is an entropy.
        share = 1 / (1 + math.exp(-cold[0]))
        return len(self.flip) * (math.log1p(math.exp(cold[0])) - share * float(cold[0]))

    def all_right(self, scores: Array) -> bool:
        return bool(scores[scores.argmax()] < -CLEARLY_RIGHT)


class CopiedRows(TwoClasses):
    """A itself, stored by columns, so that each operation is one short NumPy call."""

    def __init__(self, X: Array, flip: Array, centre: Array) -> None:
        self.X, self.flip, self.centre = X, flip, centre
        self.columns = np.empty((X.shape[1] + 1, len(X)))
        self.columns[0], self.columns[1:] = 1, X.T
        self.columns[1:] -= centre[:, None]
        self.columns *= flip
        cells = self.columns.ravel()
        if not math.isfinite(np.einsum("i,i", cells, cells)):
            raise ValueError(BAD_VALUES)

    def scores(self, beta: Array) -> Array:
        scores: Array = beta.dot(self.columns)
        return scores

    def evaluate(self, beta: Array) -> tuple[float, Array, Array, Array]:
        """The loss, its gradient, the scores and the probabilities of the wrong label."""
        scores = beta.dot(self.columns)
        loss, misses = row_losses(scores)
        return loss, self.columns.dot(misses), scores, misses

    def gram(self, weights: Array) -> Array:
        """Aᵀ diag(weights) A."""
        weighted = self.columns * np.sqrt(weights)
        gram: Array = weighted.dot(weighted.T)
        return gram


class StreamedRows(TwoClasses):
    """X where it lies, read a block at a time. The ones, signs and centre are never stored."""

    def __init__(self, X: Array, flip: Array, centre: Array) -> None:
        self.X, self.flip, self.centre = X, flip, centre

    def blocks(self, cells: int) -> list[slice]:
        rows, width = self.X.shape
        count = max(1, min(rows * max(width, 8) // cells, rows // 1024))
        return [slice(rows * k // count, rows * (k + 1) // count) for k in range(count)]

    def sweep(self) -> Iterator[slice]:
        """The blocks of one pass."""
        return iter(self.blocks(THREADED_CELLS if self.X.shape[1] >= LONG_ROW else BLOCK_CELLS))

    def scores(self, beta: Array) -> Array:
        scores = product_for(self.X)(self.X, beta[1:].astype(self.X.dtype, copy=False))
        scores += float(beta[0] - self.centre @ beta[1:])
        scores *= self.flip
        return scores

    def summed(self, values: Array) -> Array:
        """The transpose of `scores`."""
        signed = np.multiply(values, self.flip, dtype=self.X.dtype)
        return np.append(signed.sum(), signed @ self.X - signed.sum() * self.centre)

    def evaluate(self, beta: Array) -> tuple[float, Array, Array, Array | None]:
        """The probabilities are kept only where that is free: in one block."""
        loss, gradient, scores = 0.0, np.zeros(len(beta)), np.empty_like(self.flip)
        coef, intercept = beta[1:].astype(self.X.dtype), float(beta[0] - self.centre.dot(beta[1:]))
        sloped, exact = np.count_nonzero(coef), self.X.itemsize == 8
        times = product_for(self.X)
        for block in self.sweep():
            X, flip, part = self.X[block], self.flip[block], scores[block]
            np.add(times(X, coef) if sloped else 0, intercept, out=part)
            part *= flip
            block_loss, misses = row_losses(part)
            loss += block_loss
            residuals = misses * flip
            gradient[0] += np.add.reduce(residuals)
            gradient[1:] += residuals @ X
        gradient[1:] -= gradient[0] * self.centre
        if exact and not np.isfinite(gradient).all() and not np.isfinite(self.X).all():
            raise ValueError(BAD_VALUES)
        return loss, gradient, scores, misses if len(misses) == len(scores) else None

    def gram(self, weights: Array, precision: type[np.floating] = np.float64) -> Array:
        parts = (self._weighted(block, weights, precision) for block in self.blocks(BLOCK_CELLS))
        gram = reduce(np.add, (part.T @ part for part in parts))
        if precision is np.float64 and not np.isfinite(gram).all():
            raise ValueError(BAD_VALUES)
        return gram

    def _weighted(self, block: slice, weights: Array, precision: type[np.floating]) -> Array:
        centred = self.centred(block)
        part = np.empty_like(centred, precision, shape=(len(centred), centred.shape[1] + 1))
        part[:, 0], part[:, 1:] = 1, centred
        part *= np.sqrt(weights[block, None], dtype=precision)
        return cast(Array, part)

    def squared_norms(self, diagonal: Array) -> Array:
        """Σⱼ Aᵢⱼ²/diagonalⱼ for each row: its leverage per unit of weight, were A orthogonal."""
        norms = np.empty(len(self.X))
        precisions = (1 / (diagonal + np.finfo(self.X.dtype).tiny ** 0.5)).astype(self.X.dtype)
        for block in self.blocks(BLOCK_CELLS):
            norms[block] = np.square(self.centred(block)) @ precisions[1:] + precisions[0]
        return np.fmin(norms, 1e100, out=norms)  # single precision may overflow

    def subset(self, chosen: np.ndarray) -> "StreamedRows":
        # `take` is quicker, but would first copy all of an array in another order.
        X = self.X.take(chosen, axis=0) if self.X.flags.c_contiguous else self.X[chosen]
        return StreamedRows(X, self.flip[chosen], self.centre)

    def centred(self, block: slice) -> Array:
        return self.X[block] - self.centre if self.centre.any() else self.X[block]


class DraftRows(StreamedRows):
    """A centred copy in single precision, on which a pass costs about a third as much.

    Its first pass fills it. It is stored by rows, so that the order of X changes no rounding.
    """

    def __init__(self, source: StreamedRows) -> None:
        X, flip = np.empty(source.X.shape, np.float32), source.flip.astype(np.float32)
        super().__init__(cast(Array, X), cast(Array, flip), np.zeros_like(source.centre))
        self._source: StreamedRows | None = source
        self._order = self.blocks(2 * THREADED_CELLS)

    def sweep(self) -> Iterator[slice]:
        """Each pass starts where the last one ended, on the blocks that are still in the cache."""
        for block in self._order:
            if (source := self._source) is not None and source.centre.any():
                np.subtract(source.X[block], source.centre, out=self.X[block])
            elif source is not None:
                self.X[block] = source.X[block]
            yield block
        self._source, self._order = None, self._order[::-1]


Rows = CopiedRows | StreamedRows
