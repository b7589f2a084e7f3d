"""Marks one problem part by part: the objective, the gradient, the first iterates and the answer.

A part that rests on a wrong one earns half if it follows from it, even where its numbers are
right. Whether they are is luck of the variant, and the same code must get the same mark.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from report.course.classset.key import Answer, Key, Working
from report.course.classset.probes import first_iterates
from report.course.grading.distances import Distances
from report.course.grading.end_point import EndPoint
from report.course.grading.marking import MISTAKE_CREDIT, Mark, Part, mark_of_parts
from report.course.grading.misreadings import Misreadings, Names
from report.studies.experiment import Experiment
from solvers import Objective
from solvers.arrays import Array

BLANK = Part(0, ("blank",))
# They call the gradient of the loss, and not that of the problem.
PROXIMAL = "ista", "fista"
# The sine of the angle between two moves that differ only in their step.
SAME_DIRECTION = 1e-3
# A mistaken run may grow without bound.
RELATIVE_TOLERANCE = 1e-6


class _Mismatched(Objective):
    """One reading's values with another's derivatives."""

    def __init__(self, values: Objective, slopes: Objective) -> None:
        super().__init__(slopes.loss, slopes.penalty)
        self._values = values

    def value(self, beta: Array) -> float:
        return self._values.value(beta)


class MethodMarker:
    def __init__(self, variant: Experiment, key: Key, problem: str, answer: Answer) -> None:
        self._key, self._scheme, self._problem = (
            key,
            key.schemes[problem],
            variant.problems[problem],
        )
        assert self._scheme.probe
        assert answer.working
        self._probe, self._answer = self._scheme.probe, answer
        self._working: Working = answer.working
        self._misread = Misreadings(variant, problem)
        self._point = Distances(self._problem, self._scheme).vector(self._probe.point)
        self._end = EndPoint(variant, problem, self._scheme, answer)

    def mark(self) -> Mark:
        parts = {
            "objective": self._objective,
            "gradient": self._gradient,
            "iterates": self._iterates,
            "answer": self._answer_part(),
        }
        assert self._key.points
        return mark_of_parts(parts, self._key.points, design_is_wrong=self._design != ())

    @cached_property
    def _design(self) -> Names | None:
        """None if X is wrong in a way of its own. It earns nothing, but all else rests on it."""
        row = _array(self._working.first_row)
        if np.isnan(row).all():
            return ()
        found = self._misread.design_of(row)
        # Rows in another order, or a row that was rounded, with nothing else amiss.
        right = self._fits([self._working.objective], [self._probe.objective])
        return () if found is None and right else found

    @cached_property
    def _objective(self) -> Part:
        return self._formula([self._working.objective], lambda f: [f.value(self._point)])

    @cached_property
    def _gradient(self) -> Part:
        """That of a row which is held at 0 may be anything."""
        moving = self._working.gradient[-len(self._point) :]
        return self._formula(moving, lambda f: f.gradient(self._point).tolist())

    def _formula(
        self, given: Sequence[float | None], evaluate: Callable[[Objective], list[float]]
    ) -> Part:
        if all(value is None for value in given):
            return BLANK
        for mix in self._misread.of_the_formula():
            names = *(self._design or ()), *mix
            if self._fits(given, evaluate(self._misread.objective(names))):
                return Part(MISTAKE_CREDIT if names else 1, names)
        return Part(0, (*(self._design or ()), "value"))

    def _fits(self, given: Sequence[float | None], right: Sequence[float]) -> bool:
        return bool((np.abs(_array(given) - right) <= self._probe.tolerance).all())

    def _rests_on(self, *parts: Part) -> bool:
        """Whether X or any of these is wrong. A part that was left out harms no other."""
        return bool(self._design) or any(part.credit < 1 and part != BLANK for part in parts)

    @cached_property
    def _iterates(self) -> Part:
        plan, given = self._problem.plan, _array(self._working.path)
        recorded = np.asarray(~np.isnan(given).all(axis=1))
        if not recorded.any():
            return BLANK
        searching = [self._objective] * (plan.rule == "backtracking")
        used = searching + [self._gradient] * (plan.method not in PROXIMAL)
        if self._follows(self._probe.paths, recorded):
            if not recorded.all():
                return Part(0, ("early",))
            return Part(MISTAKE_CREDIT, ("follows",)) if self._rests_on(*used) else Part(1)
        if self._rests_on(self._objective, self._gradient) and recorded.all():
            if self._follows(self._mistaken_paths(), recorded):
                return Part(MISTAKE_CREDIT, ("follows",))
            # An objective that is wrong in a way of its own still only picks the step.
            if (
                any(not part.credit and part != BLANK for part in searching)
                and self._sets_out_right
            ):
                return Part(MISTAKE_CREDIT, ("follows",))
        return Part(0, ("step" if self._sets_out_right else "direction",))

    def _mistaken_paths(self) -> list[list[list[float]]]:
        known = [part.mistakes for part in (self._objective, self._gradient) if part.credit]
        known = known or [self._design or ()]
        values, slopes = self._misread.objective(known[0]), self._misread.objective(known[-1])
        paths = first_iterates(_Mismatched(values, slopes), self._point, self._problem.plan)
        return [[self._problem.loss.table(b).ravel().tolist() for b in path] for path in paths]

    def _follows(self, paths: list[list[list[float]]], recorded: np.ndarray) -> bool:
        given = self._settled(self._working.path)[recorded]
        tolerance = self._probe.path_tolerance + RELATIVE_TOLERANCE * np.abs(given).max()
        return any((np.abs(given - self._settled(p)[recorded]) <= tolerance).all() for p in paths)

    @cached_property
    def _sets_out_right(self) -> bool:
        """Whether the first move has the right direction, whatever its length."""
        move = _array(self._working.path[0]) - self._probe.point
        right = [_array(path[0]) - self._probe.point for path in self._probe.paths]
        return any(np.linalg.norm(_unit(move) - _unit(one)) < SAME_DIRECTION for one in right)

    def _settled(self, path: Sequence[Sequence[float | None]]) -> Array:
        ties = self._scheme.ties
        return _array([ties.settle(point) for point in path] if ties else path)

    def _answer_part(self) -> Part:
        answer, end, iterates = self._answer, self._end, self._iterates
        if answer.objective is None and all(value is None for value in answer.coef):
            return BLANK
        if iterates == BLANK or None in answer.coef:
            return end.alone(taught=False)
        if self._rests_on(self._objective, self._gradient):
            recognised = all(part.credit for part in (self._objective, self._gradient, iterates))
            follows = recognised or end.made_progress
            return Part(MISTAKE_CREDIT, ("follows",)) if follows else Part(0, ("wrong",))
        # The step has had its price. How near it leads within the iterations is luck.
        if iterates.mistakes == ("step",) and end.made_progress and end.is_honest:
            return Part(1)
        alone = end.alone(taught=iterates.credit == 1 or iterates.mistakes == ("early",))
        return Part(0, ("early",)) if "early" in iterates.mistakes and alone.credit < 1 else alone


@np.errstate(all="ignore")
def mark_method(variant: Experiment, key: Key, problem: str, answer: Answer) -> Mark:
    return MethodMarker(variant, key, problem, answer).mark()


def _array(numbers: Sequence[object]) -> Array:
    return np.array(numbers, dtype=float)


def _unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)
