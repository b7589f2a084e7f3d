"""One entry for each student, and one for everything handed in that belongs to none."""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from report.course.classset.ids import Register
from report.course.classset.key import Answer, Key
from report.course.grading.diagnosis import Examiner, load_variant
from report.course.grading.marking import Diagnosis, Mark, mark
from report.course.grading.method import mark_method
from report.course.grading.submissions import Submission
from report.reading.text import quote, quote_some

FULL_SCORE = 100


@dataclass(frozen=True)
class Entry:
    id: str
    status: str  # graded, missing, repeated, unreadable, other_lab or unknown
    key: Key | None = None
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # for the instructor alone
    copies: int = 0
    unreadable_cells: tuple[str, ...] = ()
    of_a_classmate: bool = False
    classmates: tuple[str, ...] = ()  # whose answers are among these

    @property
    def is_own(self) -> bool:
        """Whether it is this student's attempt at this lab."""
        return not self.of_a_classmate and self.status != "other_lab"

    @property
    def total(self) -> float:
        """The points that `score` is out of."""
        return self.key.points.total if self.key and self.key.points else FULL_SCORE

    @property
    def out_of(self) -> float:
        """The points of one problem."""
        return self.total / len(self.marks)

    @property
    def score(self) -> float:
        return round(sum(mark.credit * self.out_of for mark in self.marks.values()), 1)


class Gradebook:
    def __init__(self, folder: Path, keys: dict[str, Key]) -> None:
        self._folder, self._keys = folder, keys
        self._register = Register(keys)
        self._examiners: dict[tuple[str, str], Examiner] = {}
        self.known: dict[object, Entry] = {}  # by the submissions' identities

    def marked(self, submission: Submission) -> Entry:
        if student_id := self._register.find(submission.written_id):
            if submission.identity not in self.known:
                self.known[submission.identity] = self._marked(self._keys[student_id], submission)
            return self.known[submission.identity]
        note = f"{submission.source}: no key matches this id."
        return Entry(submission.written_id, "unknown", notes=(note,))

    def entries(self, submissions: list[Submission]) -> list[Entry]:
        strays = []
        own: dict[str, list[Submission]] = defaultdict(list)
        for one in submissions:
            if student_id := self._register.find(one.written_id):
                own[student_id].append(one)
            elif one.error:
                who = one.written_id if one.upload else ""
                strays.append(Entry(who, "unreadable", notes=(_trouble(one),)))
            else:
                strays.append(self.marked(one))
        return [self._entry(key, own[key.id]) for key in self._keys.values()] + strays

    def _entry(self, key: Key, submissions: list[Submission]) -> Entry:
        unread = tuple(_trouble(one) for one in submissions if one.error)
        marked = [(self.marked(one), one.source) for one in submissions if not one.error]
        if not marked:
            return Entry(key.id, "unreadable" if unread else "missing", key, notes=unread)
        own = [entry for entry, _ in marked if entry.is_own]
        entry = max(own or [entry for entry, _ in marked], key=lambda entry: entry.score)
        if len(marked) > 1:
            scores = "; ".join(f"{other.score:g} ({source})" for other, source in marked)
            notes = dict.fromkeys(note for other, _ in marked for note in other.notes)
            status = "other_lab" if entry.status == "other_lab" else "repeated"
            entry = replace(entry, status=status, notes=(f"The best counts: {scores}.", *notes))
        mistyped = dict.fromkeys(
            f"The id typed in {one.source} is {quote(one.typed_id)}."
            for one in submissions
            if one.typed_id and self._register.find(one.typed_id) != key.id
        )
        return replace(
            entry,
            notes=(*entry.notes, *unread, *mistyped),
            copies=len(own),
            classmates=tuple(sorted({one for other, _ in marked for one in other.classmates})),
        )

    def _marked(self, key: Key, submission: Submission) -> Entry:
        answers = {problem: submission.answer(problem, key) for problem in key.schemes}
        marks, notes = dict.fromkeys(answers, Mark(0, "wrong")), []
        classmates = []
        for problem, answer in list(answers.items()):
            right = key.schemes[problem].accepts(answer)
            if not right and (owners := self._owners(problem, answer)):
                notes.append(f"{problem} is the answer of {quote_some(owners)}.")
                classmates += owners
                del answers[problem]
        marks |= self._marks(key, answers)
        earned = any(given.credit for given in marks.values())
        borrowed = bool(notes) and not earned
        if cells := tuple(submission.unreadable_cells(key)):
            notes.append(f"{submission.source}: no number in {quote_some(cells)}.")
        status = "unreadable" if cells else "graded"
        if not earned and not borrowed and (sign := self._sign_of_another_lab(key, submission)):
            notes.append(f"{submission.source} may be of another lab: {sign}.")
            status = "other_lab"
            marks |= {p: Mark(0, status) for p, given in marks.items() if given.verdict != "blank"}
        return Entry(
            key.id,
            status,
            key,
            marks,
            tuple(notes),
            unreadable_cells=cells,
            of_a_classmate=borrowed,
            classmates=tuple(classmates),
        )

    def _marks(self, key: Key, answers: dict[str, Answer]) -> dict[str, Mark]:
        """Each answer alone, then in the light of the mistakes that the others show."""
        if key.points:
            variant = load_variant(self._folder, key)
            return {p: mark_method(variant, key, p, answer) for p, answer in answers.items()}

        def marked(problem: str, shown: Collection[str]) -> Mark:
            diagnose = partial(self._diagnose, key, problem, answers[problem], shown)
            return mark(key.schemes[problem], answers[problem], diagnose)

        alone = {problem: marked(problem, ()) for problem in answers}
        shown = {given.verdict for given in alone.values() if given.credit}
        return {p: given if given.credit else marked(p, shown) for p, given in alone.items()}

    def _sign_of_another_lab(self, key: Key, submission: Submission) -> str | None:
        if submission.terms not in (0, key.coefficients):
            return f"it has {submission.terms} coefficients, and this lab has {key.coefficients}"
        lam = submission.numbers.get("lambda")
        if lam and key.model.lam and not math.isclose(lam, key.model.lam, rel_tol=0.01):
            return f"its λ is {lam:g}, and this student's is {key.model.lam:g}"
        answers = {problem: submission.answer(problem, key) for problem in key.schemes}
        if any(key.schemes[p].is_own_data(answer) for p, answer in answers.items()):
            return None
        whole = {p: a for p, a in answers.items() if None not in (a.objective, *a.coef)}
        if whole and all(self._examiner(key, p).is_foreign(a) for p, a in whole.items()):
            return "its objectives are not those of its coefficients on this student's data"
        return None

    def _diagnose(
        self, key: Key, problem: str, answer: Answer, shown: Collection[str]
    ) -> Diagnosis | None:
        return self._examiner(key, problem).diagnose(answer, shown)

    def _examiner(self, key: Key, problem: str) -> Examiner:
        """One student's are kept at a time, since each holds a copy of the data."""
        if (key.id, problem) not in self._examiners:
            variant = load_variant(self._folder, key)
            self._examiners = {
                (key.id, p): Examiner(variant, p, scheme) for p, scheme in key.schemes.items()
            }
        return self._examiners[key.id, problem]

    def _owners(self, problem: str, answer: Answer) -> list[str]:
        """Whose answer this is. An objective alone can match by chance, so it does not count."""
        return [
            key.id
            for key in self._keys.values()
            if key.schemes[problem].unique and key.schemes[problem].accepts(answer)
        ]


def _trouble(submission: Submission) -> str:
    folder = submission.source.rpartition("/")[0]
    return f"{folder}/{submission.error}" if folder else submission.error
