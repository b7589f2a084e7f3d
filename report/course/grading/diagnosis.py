"""Finds what lies behind an answer that the key does not accept."""

from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np

from report.course.classset.key import DATA, Answer, Key, Scheme
from report.course.grading.distances import FAIRLY_NEAR, NEARER, Distances
from report.course.grading.marking import Diagnosis
from report.course.grading.mistakes import Mistakes
from report.dataset import Dataset
from report.errors import InputError
from report.storage.cache import file_digest
from report.studies.experiment import Experiment
from solvers.arrays import Array

# Two values of one objective at one point agree to this, even after some rounding.
SAME_VALUE = 1e-4
# In units of the objective: a gap of this size is within the noise of the data.
CLOSE = 1.0


def load_variant(keys: Path, key: Key) -> Experiment:
    file = keys / key.id / DATA
    if not file.is_file() or file_digest(file) != key.data_sha256:
        raise InputError(f"{file} is missing or was changed. Run `logitlab class` again.")
    table = np.loadtxt(file, delimiter=",", skiprows=1, encoding="utf-8-sig")
    names = tuple(map(str, range(1, key.terms)))
    classes = tuple(map(str, range(int(table[:, -1].max()) + 1)))
    dataset = Dataset(table[:, :-1], table[:, -1], names, "y", classes, len(table))
    return Experiment(dataset, key.settings)


class Examiner:
    """Of one student's answers to one problem. Distances are in coefficient tolerances."""

    def __init__(self, variant: Experiment, problem: str, scheme: Scheme) -> None:
        self._scheme = scheme
        self._mistakes = Mistakes(variant, problem)
        self._far = Distances(variant.problems[problem], scheme)

    @np.errstate(all="ignore")
    def diagnose(self, answer: Answer, shown: Collection[str] = ()) -> Diagnosis | None:
        """A mistake, or "close", or "correct" for one who went past the taught method.

        Some mistakes end where a guess would, as a mean loss does under a strong penalty. These
        count only if `shown`, that is, if the student's other answers prove them.
        """
        if None in answer.coef:
            alone = not self._scheme.unique and self._by_objective_alone(answer.objective, shown)
            return Diagnosis(alone) if alone else None
        beta = self._far.vector(answer.coef)
        value = self._mistakes.right.value(beta)
        honest = self._agrees(answer.objective, [value])
        if not honest and (name := self._by_objective(beta, answer.objective, value, shown)):
            return Diagnosis(name)
        if found := self._by_coefficients(beta, answer.objective, shown):
            return found
        return self._by_progress(beta, value) if honest else None

    @np.errstate(all="ignore")
    def is_foreign(self, answer: Answer) -> bool:
        """Whether it is no guess, and yet no objective on this data has that value there."""
        beta = self._far.vector(answer.coef)
        return self._far.from_guess(beta) > 1 and not self._agrees(
            answer.objective, self._values(beta)
        )

    def _by_objective_alone(self, reported: float | None, shown: Collection[str]) -> str | None:
        if reported is None:
            return None
        ends = [(name, value) for name, _, value in self._mistakes.points]
        right = self._scheme.accepted[0].objective
        if name := _matching([end for end in ends if end[0] in shown], reported, right):
            return name
        guess = min(abs(v - reported) for beta in self._far.guesses for v in self._values(beta))
        if guess <= SAME_VALUE * abs(reported):
            return None
        exact = self._scheme.objective_tolerance
        ends = [(name, v) for name, v in ends if name != "early" or abs(v - reported) <= exact]
        near = [(name, v) for name, v in ends if abs(v - reported) <= NEARER * guess]
        return _matching(near, reported, right)

    def _by_objective(
        self, beta: Array, reported: float | None, value: float, shown: Collection[str]
    ) -> str | None:
        """The reported value names the mistake, and the coefficients must come from a real run."""
        if not (name := _matching(self._mistakes.objectives(beta), reported, value)):
            return None
        from_guess = self._far.from_guess(beta)
        ends = [end for made, end, _ in self._mistakes.points if made == name]
        from_end = min(self._far.from_right(beta), *(self._far.between(beta, end) for end in ends))
        # Rounding errors steer some mistaken runs, so one that is shown may end anywhere.
        if from_end < FAIRLY_NEAR * from_guess or (name in shown and from_guess > 1):
            return name
        alone = None if self._scheme.unique else self._by_objective_alone(reported, shown)
        return name if alone == name else None

    def _by_coefficients(
        self, beta: Array, reported: float | None, shown: Collection[str]
    ) -> Diagnosis | None:
        from_right, from_guess = self._far.from_right(beta), self._far.from_guess(beta)
        if not 1 < from_right < np.inf:
            return None
        for name, end, value in sorted(
            self._mistakes.points, key=lambda point: self._far.between(beta, point[1])
        ):
            distance = self._far.between(beta, end)
            same = distance <= min(1, from_right / 2)
            near = same or (name != "early" and distance <= NEARER * from_right)
            consistent = near and self._agrees(reported, [value, *self._values(beta, name)])
            proven = same and consistent and name in shown and name != "early"
            if proven or (near and distance < NEARER * from_guess):
                return Diagnosis(name, consistent)
        return None

    def _by_progress(self, beta: Array, value: float) -> Diagnosis | None:
        least, reached = sorted(solution.objective for solution in self._scheme.accepted)
        from_guess = self._far.from_guess(beta)
        if from_guess <= 1:
            return None
        # Of the gap that the best guess leaves, the share that is still open.
        gap, guessed = (
            value - least,
            min(map(self._mistakes.right.value, self._far.guesses)) - least,
        )
        went_on = (
            self._far.from_right(beta) < FAIRLY_NEAR * from_guess or gap < (1 - NEARER) * guessed
        )
        if went_on and value < reached - self._scheme.objective_tolerance:
            return Diagnosis("correct")
        return Diagnosis("close") if gap < min(CLOSE, FAIRLY_NEAR * guessed) else None

    def _values(self, beta: Array, mistake: str | None = None) -> list[float]:
        """The right objective there, and that of one mistake or of all."""
        wrong = [v for name, v in self._mistakes.objectives(beta) if mistake in (None, name)]
        return [self._mistakes.right.value(beta), *wrong]

    def _agrees(self, reported: float | None, values: Iterable[float]) -> bool:
        tolerance = self._scheme.objective_tolerance
        return reported is not None and any(abs(reported - v) <= tolerance for v in values)


def _matching(
    values: Iterable[tuple[str, float]], reported: float | None, right: float
) -> str | None:
    if reported is None:
        return None
    miss, name = min(((abs(v - reported), name) for name, v in values), default=(np.inf, ""))
    return name if miss <= min(SAME_VALUE * abs(reported), NEARER * abs(right - reported)) else None
