"""Judges the point where a student's solver ended, in a set that also marks the method."""

from collections.abc import Iterator

import numpy as np

from report.course.classset.key import Answer, Scheme
from report.course.grading.distances import FAIRLY_NEAR, NEARER, Distances
from report.course.grading.marking import COEF_WEIGHT, MISTAKE_CREDIT, Part, mark
from report.course.grading.mistakes import Mistakes
from report.studies.experiment import Experiment
from solvers.arrays import Array

# In tolerances: nearer than this, two points differ only by rounding or by a solver's last digits.
SAME_POINT = 0.1
# The last iterate is as right as the best, since on many variants they are the same.
_LAST = "last"
# These end at the right point or too near it, or have no optimum that `fit` can find.
_NOT_BY_THEIR_END = "sample_deviation", "mean_of_all", "unsquared_norm", "no_penalty"


class EndPoint:
    def __init__(self, variant: Experiment, problem: str, scheme: Scheme, answer: Answer) -> None:
        self._problem, self._scheme, self._answer = variant.problems[problem], scheme, answer
        self._mistakes, self._far = Mistakes(variant, problem), Distances(self._problem, scheme)
        self._beta = self._far.vector(answer.coef)
        self._value = self._problem.objective.value(self._beta)
        self._reached = max(solution.objective for solution in scheme.accepted)

    @property
    def made_progress(self) -> bool:
        """Whether it closes most of the gap between the best guess and the taught method's end."""
        guessed = min(map(self._problem.objective.value, self._far.guesses))
        return self._is_within(FAIRLY_NEAR * (guessed - self._reached))

    @property
    def is_honest(self) -> bool:
        """Whether the objective that is reported is the one of its coefficients."""
        reported = self._answer.objective
        tolerance = self._scheme.objective_tolerance
        return reported is not None and abs(reported - self._value) <= tolerance

    def alone(self, *, taught: bool) -> Part:
        """On its own merits. `taught` says that the first iterates were the taught method's."""
        scheme, answer = self._scheme, self._answer
        if None in answer.coef:
            partial = mark(scheme, answer, lambda: None)
            return Part(partial.credit, () if partial.credit == 1 else (partial.verdict,))
        fits = scheme.unique and any(all(scheme.coef_fits(answer.coef, s)) for s in scheme.accepted)
        near = None if taught and fits else self._nearest_end(taught)
        # Before the tolerance, which a small mistake meets on some variants and not on others.
        if near and near != _LAST:
            return Part(MISTAKE_CREDIT, (near,))
        if fits or near or self._is_within(0):
            if self.is_honest or any(
                scheme.objective_fits(answer.objective, s) for s in scheme.accepted
            ):
                return Part(1)
            return Part(COEF_WEIGHT, ("blank" if answer.objective is None else "objective",))
        if self.made_progress and self.is_honest:
            return Part(MISTAKE_CREDIT, ("close",))
        return Part(0, ("wrong",))

    def _is_within(self, gap: float) -> bool:
        highest = self._reached + max(gap, self._scheme.objective_tolerance)
        return self._value <= highest and self._far.from_guess(self._beta) > 1

    def _nearest_end(self, taught: bool) -> str | None:
        far, beta = self._far, self._beta
        if not far.from_right(beta) > SAME_POINT:
            return None
        ends = self._iterates() if taught else self._other_ends()
        distance, name = min(
            ((far.between(beta, end), name) for name, end in ends), default=(0, "")
        )
        limit = NEARER * min(far.from_right(beta), far.from_guess(beta))
        return name if distance < (min(limit, SAME_POINT) if taught else limit) else None

    def _iterates(self) -> Iterator[tuple[str, Array]]:
        """The last, and the nearest of the others."""
        visited = self._problem.run.trace.beta
        yield _LAST, visited[-1]
        yield "early", visited[np.abs(visited[:-1] - self._beta).max(axis=1).argmin()]

    def _other_ends(self) -> Iterator[tuple[str, Array]]:
        misread = self._mistakes.misread
        for names in (*misread.scalings, *misread.of_the_formula()):
            if len(names) == 1 and names[0] not in _NOT_BY_THEIR_END:
                yield names[0], misread.optimum(names)
        yield from ((name, end) for name, end, _ in self._mistakes.other_problems())
