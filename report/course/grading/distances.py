"""How far a point lies from the right answer and from a guess, in coefficient tolerances."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from report.course.classset.key import Scheme
from report.course.classset.tolerances import as_answered
from report.studies.problem import Problem
from solvers.arrays import Array

# A mistake explains an answer that is this much nearer to it than to right or to a guess.
NEARER = 0.1
# The same, where the reported objective bears it out.
FAIRLY_NEAR = 0.25


class Distances:
    def __init__(self, problem: Problem, scheme: Scheme) -> None:
        self._problem, self._scheme = problem, scheme

    def vector(self, coef: Sequence[float | None]) -> Array:
        """An answer's coefficients, as the problem's objective takes them."""
        table = np.array(coef, dtype=float).reshape(-1, len(self._problem.design.terms))
        return self._problem.loss.vector(table).ravel()

    def between(self, beta: Array, point: Array) -> float:
        apart = as_answered(self._problem, beta) - as_answered(self._problem, point)
        return float((np.abs(apart) / self._scheme.coef_tolerance).max())

    def from_right(self, beta: Array) -> float:
        return min(self.between(beta, self.vector(right.coef)) for right in self._scheme.accepted)

    def from_guess(self, beta: Array) -> float:
        one_number = np.full_like(beta, np.median(beta))
        return min(self.between(beta, guess) for guess in (*self.guesses, one_number))

    @cached_property
    def guesses(self) -> list[Array]:
        """What can be written down without solving anything."""
        start, design = self._problem.start, self._problem.design
        counts = np.bincount(design.y.astype(int))
        intercepts = np.zeros((len(counts), len(design.terms)))
        intercepts[:, 0] = np.log(counts / counts[0])
        return [start, 0 * start, intercepts.ravel()[-len(start) :]]
