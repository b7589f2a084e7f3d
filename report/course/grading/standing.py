"""A student's automatic and written points together."""

from collections.abc import Sequence
from dataclasses import dataclass

from report.course.classset.questions import Question
from report.course.grading.gradebook import Entry
from report.course.grading.written import Answers, Marks, Typed


@dataclass(frozen=True)
class Written:
    question: Question
    answered: bool
    typed: Typed

    @property
    def points(self) -> float | None:
        """None while it waits for a mark. A blank needs none."""
        return self.typed.mark if self.answered or self.typed.mark is not None else 0


@dataclass(frozen=True)
class Standing:
    entry: Entry
    written: Sequence[Written]

    @property
    def total(self) -> float:
        return self.entry.total + sum(part.question.points for part in self.written)

    @property
    def share(self) -> float:
        return (self.entry.score + sum(part.points or 0 for part in self.written)) / self.total

    @property
    def score(self) -> float:
        return round(100 * self.share, 1) if self.entry.marks or self.share else 0

    @property
    def waiting(self) -> int:
        return sum(part.points is None for part in self.written)

    @property
    def took_part(self) -> bool:
        marked = any(part.typed.mark is not None for part in self.written)
        return marked or self.entry.status != "missing"


def standing(
    entry: Entry, questions: Sequence[Question], answers: Answers, marks: Marks
) -> Standing:
    own, typed = answers.get(entry.id, {}), marks.get(entry.id, {})
    parts = [Written(q, q.number in own, typed.get(q.number, Typed())) for q in questions]
    return Standing(entry, parts if entry.key else [])
