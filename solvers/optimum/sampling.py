"""The rows that stand in for all of them in a Hessian."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from solvers.arrays import Array
from solvers.optimum.guides import Guide
from solvers.optimum.problem import Point, Problem
from solvers.optimum.rows import StreamedRows, row_misses, row_weights

FAR = 0.01  # the relative gap above which the quadratic model misjudges a step's length
INSPECTED_ROWS = 256
UNEVEN = 3.0  # how many times fewer rows an even sample would need for the same accuracy
HEAVY = 20  # a kurtosis at which outliers, not covariances, shape the Hessian
RARE = 0.02  # a share of the rows


@dataclass(slots=True)
class Sample:
    rows: StreamedRows
    chosen: np.ndarray | slice
    strides: Array | float  # how many rows each one stands for
    norms: Array | float = 1.0  # how much a unit of each one's weight matters

    @property
    def size(self) -> int:
        return len(self.rows.X)

    @property
    def complete(self) -> bool:
        return isinstance(self.chosen, slice)

    def weights(self, point: Point) -> Array:
        return self.strides * row_weights(point.misses(self.chosen))

    def is_uneven(self, weights: Array) -> bool:
        """Whether a few rows carry the curvature, or some column varies only in rare rows."""
        return not self.kurtoses(weights).mean() <= 3 * UNEVEN

    def kurtoses(self, weights: Array) -> Array:
        """Of each column: 3 for a Gaussian one with equal weights, and NaN for zeros."""
        squares = np.square(self.rows.centred(self._inspected))
        weights = weights[self._inspected].astype(squares.dtype)
        squares /= weights @ squares
        kurtoses: Array = len(squares) * np.square(weights) @ np.square(squares, out=squares)
        return kurtoses

    def rare_columns(self) -> np.ndarray | None:
        """Which columns are seldom off their centre, or None if the others have heavy tails."""
        kurtoses = self.kurtoses(np.ones(self.size))
        if (rare := ~(kurtoses < 1 / RARE)).any():
            rare &= (self.rows.centred(self._inspected) != 0).mean(axis=0) < RARE
        return rare if kurtoses[~rare].sum() <= HEAVY * np.count_nonzero(~rare) else None

    @property
    def _inspected(self) -> slice:
        return slice(None, None, 1 + self.size // INSPECTED_ROWS)

    def rescaled(
        self, problem: Problem[StreamedRows], point: Point, guide: Guide, step: Array
    ) -> Array:
        """The guide's step, at the length where the sample expects the least objective."""
        ridge = 0.0 if (l2 := problem.penalty.l2) is None else float(l2 @ step**2)
        return guide.step(point, self._best_length(point, step, guide.bend(point, step), ridge))

    def _best_length(self, point: Point, step: Array, curvature: float, ridge: float) -> float:
        change = self.rows.scores(step)
        scores, misses = point.scores[self.chosen], point.misses(self.chosen)
        counted = self.strides * change
        length = 1.0
        for _ in range(3):
            moved = row_misses(scores + length * change)
            slope = (moved - misses).dot(counted) + ridge * length - curvature
            bend = (row_weights(moved) * change).dot(counted) + ridge
            factor = min(max(1 - float(slope / (bend * length)), 0.5), 2.0)
            length *= factor
            if abs(factor - 1) < 0.1:
                break
        return length if length > 0 else 1.0


class Sampler:
    """Draws evenly at first, and by leverage once the data has proved uneven."""

    def __init__(self, rows: StreamedRows) -> None:
        self.rows = rows
        self.size = hessian_rows(*rows.X.shape)
        self.norms: Array | None = None

    @cached_property
    def sample(self) -> Sample:
        return self._even()

    @cached_property
    def _lots(self) -> Array:
        return lots(len(self.rows.X))

    def favour_leverage(self, rows: StreamedRows, weights: Array) -> None:
        """Score every row against the sample's Hessian. Rows of a column it lacks rank first."""
        some = slice(None, None, 1 + len(weights) // 2500)
        squares = weights[some] @ np.square(self.sample.rows.centred(some)) * some.step
        self.norms = rows.squared_norms(np.append(weights.sum(), squares))

    def enlarge(self) -> None:
        self.size *= 4
        self.sample = self._even() if self.norms is None else self.sample

    def take_all(self) -> None:
        self.size = len(self.rows.X)
        self.sample = self._even()

    def draw(self, point: Point) -> Sample:
        count, width = self.rows.X.shape
        if 2 * self.size > count:
            self.sample = self._even()
        elif self.norms is not None:
            weights = row_weights(point.misses())
            weights += 0.02 * weights.mean()  # an outlier's weight may come back
            # Rows that are taken for certain must not starve the others.
            leverages = np.minimum(weights * self.norms, 4 * (width + 1) / self.size)
            chances = np.minimum(leverages * (self.size / leverages.sum()), 1)
            chances[leverages == leverages.max()] = 1
            chosen = np.flatnonzero(self._lots < chances)
            norms = np.minimum(self.norms[chosen], 1 / weights[chosen])  # no leverage exceeds 1
            self.sample = Sample(self.rows.subset(chosen), chosen, 1 / chances[chosen], norms)
        return self.sample

    def _even(self) -> Sample:
        return even_sample(self.rows, self.size)


def hessian_rows(count: int, width: int) -> int:
    """A Hessian over this many rows costs about as much as one pass over them all."""
    return max(count // 16, min(200 * width, count // 8), 6 * width, 1000)


def even_sample(rows: StreamedRows, size: int) -> Sample:
    count = len(rows.X)
    if 2 * size > count:
        return Sample(rows, slice(None), 1.0)
    chosen = spread_rows(count, size)
    return Sample(rows.subset(chosen), chosen, count / size)


def spread_rows(count: int, size: int) -> np.ndarray:
    """A row from each of `size` equal runs, so that neither order nor period biases them."""
    edges = np.arange(size + 1) * count // size
    return edges[:-1] + (lots(size) * (edges[1:] - edges[:-1])).astype(np.intp)


def lots(size: int) -> Array:
    """Multiples of the golden ratio, modulo 1: as even as random numbers, and with no period."""
    multiples = np.arange(1.0, size + 1) * ((5**0.5 - 1) / 2)
    multiples -= np.floor(multiples)
    return multiples
