"""A copy of the rows in single precision, on which a pass costs a third as much."""

from typing import Literal

import numpy as np

from solvers.arrays import Array
from solvers.optimum.rows import LONG_ROW
from solvers.optimum.softmax.rows import SoftmaxRows, times

COPIED_CELLS = 2**15  # a block that is transposed within the cache


class DraftRows(SoftmaxRows):
    precision = np.float32

    def __init__(self, columns: np.ndarray, labels: np.ndarray, classes: int) -> None:
        self.stored = columns
        self._arrange(labels, classes, len(columns))

    @classmethod
    def of(cls, rows: SoftmaxRows) -> "DraftRows":
        # Transposing long rows would cost more than it saves, and X by columns needs none.
        long_rows = rows.terms >= LONG_ROW and not rows.design.X.flags.f_contiguous
        order: Literal["C", "F"] = "F" if long_rows else "C"
        columns = np.empty((rows.terms, rows.count), cls.precision, order)
        columns[0] = 1
        height = max(COPIED_CELLS // rows.terms, 64)
        for first in range(0, rows.count, height):
            block = slice(first, first + height)
            columns[1:, block] = rows.design.centred(block).T
        return cls(columns, rows.labels, rows.classes)

    def subset(self, chosen: np.ndarray) -> "DraftRows":
        stored = self.stored
        part = stored.take(chosen, 1) if stored.flags.c_contiguous else stored.T.take(chosen, 0).T
        return DraftRows(part, self.labels[chosen], self.classes)

    def product(self, beta: Array, block: slice = slice(None)) -> Array:
        return times(self.by_class(beta).astype(self.precision), self.stored[:, block])

    def summed(self, values: Array, block: slice = slice(None)) -> Array:
        return times(values, self.stored[:, block].T)

    def columns(self, block: slice) -> Array:
        return np.ascontiguousarray(self.stored[:, block])

    def along(self, directions: Array) -> Array:
        """Each row's product with each direction."""
        return np.asarray(directions.astype(self.precision) @ self.stored)

    def gram(self, weights: Array) -> Array:
        gram, roots = np.zeros((self.terms, self.terms)), np.sqrt(weights, dtype=self.precision)
        for block in self.blocks:
            weighted = self.stored[:, block] * roots[block]
            gram += weighted.dot(weighted.T)
        return gram

    def refuse_bad_values(self, found: Array) -> None:
        """What overflows here may be sound, so the exact rows decide."""
