"""The objective at a point, and the line search between points."""

from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from solvers.arrays import Array
from solvers.optimum.factors import diagonal_of
from solvers.optimum.rows import row_misses
from solvers.penalties import Penalty

SUFFICIENT_DECREASE = 1e-4
NOISE = 1e-7  # of an objective in single precision


class Loss(Protocol):
    """The data under a loss. A score is the log-odds of a wrong label against the right one."""

    def evaluate(self, beta: Array) -> tuple[float, Array, Array, Array | None]:
        """The loss, its gradient, the scores and, if they are kept, the probabilities."""

    def loss(self, scores: Array) -> float: ...

    def cold_loss(self, cold: Array) -> float:
        """The loss where the intercept is 0 or at its best, and all else is 0."""

    def all_right(self, scores: Array) -> bool: ...


Data = TypeVar("Data", bound=Loss, covariant=True)


@dataclass(slots=True)
class Point:
    beta: Array
    objective: float
    gradient: Array  # of the loss and the L2 penalty
    scores: Array
    known_misses: Array | None

    @property
    def rough(self) -> bool:
        """Whether it was evaluated in single precision, and so proves nothing."""
        return self.scores.itemsize < 8

    def drops_a_term(self, step: Array) -> bool:
        return bool((self.beta + step == 0)[self.beta != 0].any())

    def misses(self, chosen: np.ndarray | slice = slice(None)) -> Array:
        """Each chosen row's probability of the wrong label, of two."""
        known = self.known_misses
        misses = row_misses(self.scores[chosen]) if known is None else known[chosen]
        return misses.astype(np.float64, copy=False)


@dataclass(slots=True)
class Problem(Generic[Data]):
    rows: Data
    penalty: Penalty
    steps: int = 0
    exact: Data | None = None  # while `rows` is a copy in single precision
    redundant: np.ndarray | None = None  # terms that are known to be sums of the others
    doubtful: bool = False  # whether the stop would be wrong if outliers swamped the Hessian

    def sharpen(self) -> None:
        """Evaluate in double precision from now on. Best called just before the last step."""
        if self.exact is not None:
            self.rows, self.exact = self.exact, None

    @staticmethod
    def expects_end(bound: float, rate: float, allowed: float) -> bool:
        """Whether the next step should bring a bound that falls at this rate within `allowed`."""
        return min(2 * rate, 1) * bound <= allowed

    def sharpened(self, point: Point, cold: Array) -> Point:
        self.sharpen()
        return self.start(point.beta, cold) if point.rough else point

    def at(self, beta: Array) -> Point:
        loss, gradient, scores, misses = self.rows.evaluate(beta)
        if self.penalty.l2 is not None:
            gradient += self.penalty.l2 * beta
        return Point(beta, loss + self.penalty.value(beta), gradient, scores, misses)

    def start(self, warm: Array | None, cold: Array) -> Point:
        """The warm start, unless it is worse than the cold one, which has only an intercept."""
        if warm is not None:
            point = self.at(warm)
            if point.objective <= self.rows.cold_loss(cold):
                return point
        return self.at(cold.copy())

    def with_ridge(self, gram: Array) -> Array:
        if self.penalty.l2 is not None:
            diagonal_of(gram)[:] += self.penalty.l2
        return gram

    def descent(self, point: Point, step: Array) -> float:
        """The first-order decrease along a step: twice what the quadratic model promises."""
        slope = point.gradient.dot(step)
        if (l1 := self.penalty.l1) is not None:
            slope += l1.dot(np.abs(point.beta + step) - np.abs(point.beta))
        return -float(slope)

    def slope(self, point: Point) -> Array:
        """The shortest subgradient of the objective."""
        if self.penalty.smooth:
            return point.gradient
        ridge = 0 if self.penalty.l2 is None else self.penalty.l2 * point.beta
        return self.penalty.residual(point.beta, point.gradient - ridge)

    def advance(self, point: Point, step: Array, descent: float) -> Point | None:
        """The first of ever shorter steps that lowers the objective enough, if any does."""
        self.steps += 1
        trial = self.at(point.beta + step)
        noise = NOISE * point.objective if point.rough else 0.0
        if trial.objective <= point.objective + noise - SUFFICIENT_DECREASE * descent:
            return trial
        change = trial.scores - point.scores
        reach = float(np.abs(change).max())
        # Near the optimum rounding hides the decrease, which a step this short is sure to have.
        hidden = reach < 0.01 or trial.objective <= point.objective * (1 + 1e-13)
        if hidden and descent < 1e-9 * point.objective:
            return trial
        if (length := _first_wall(point.scores, change, descent)) < 0.5:
            trial = self.at(point.beta + length * step)
            if trial.objective <= point.objective * (1 + 1e-13) + noise:
                return trial
        length = 0.5
        while 1e-3 < length * reach < np.inf or (length > 0.1 and not point.rough):
            beta = point.beta + length * step
            value = self.rows.loss(point.scores + length * change) + self.penalty.value(beta)
            if value <= point.objective - SUFFICIENT_DECREASE * length * descent:
                return self.at(beta)
            length *= 0.5 if length * reach < 64 else 0.125
        return None

    def separates(self, point: Point) -> bool:
        """Whether the point classifies every row rightly, and so proves that no optimum exists."""
        return self.penalty.absent and self.rows.all_right(point.scores)


def _first_wall(scores: Array, change: Array, descent: float) -> float:
    """The length at which one vanished row's loss rises as fast as the rest falls.

    Halving would stop short of it step after step, and no Hessian sees the row until it is there.
    """
    steep = change > abs(descent)
    rises = np.log(descent / change[steep].astype(np.float64)) - scores[steep]
    return float(np.min(rises / change[steep], where=rises > 2, initial=np.inf))
