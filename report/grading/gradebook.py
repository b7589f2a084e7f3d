"""One entry for each student, and one for everything handed in that belongs to none."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from report.classset.ids import Register
from report.classset.key import Answer, Key
from report.grading.diagnosis import diagnose, load_variant
from report.grading.marking import Mark, mark
from report.grading.submissions import Submission
from report.reading.text import quote_some

FULL_SCORE = 100


@dataclass(frozen=True)
class Entry:
    id: str
    status: str  # graded, missing, repeated, unreadable or unknown
    key: Key | None = None
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # for the instructor alone
    copies: int = 0
    unreadable_cells: tuple[str, ...] = ()
    of_a_classmate: bool = False

    @property
    def out_of(self) -> float:
        """The points of one problem."""
        return FULL_SCORE / len(self.marks)

    @property
    def score(self) -> float:
        return round(sum(mark.credit * self.out_of for mark in self.marks.values()), 1)


class Gradebook:
    def __init__(self, folder: Path, keys: dict[str, Key]) -> None:
        self._folder, self._keys = folder, keys

    def entries(self, submissions: list[Submission]) -> list[Entry]:
        register, strays = Register(self._keys), []
        own: dict[str, list[Submission]] = defaultdict(list)
        for one in submissions:
            if student_id := register.find(one.written_id):
                own[student_id].append(one)
            elif one.error:
                strays.append(Entry("", "unreadable", notes=(_trouble(one),)))
            else:
                note = f"{one.source}: no key matches this id."
                strays.append(Entry(one.written_id, "unknown", notes=(note,)))
        return [self._entry(key, own[key.id]) for key in self._keys.values()] + strays

    def _entry(self, key: Key, submissions: list[Submission]) -> Entry:
        unread = tuple(_trouble(one) for one in submissions if one.error)
        marked = [(self._marked(key, one), one.source) for one in submissions if not one.error]
        if not marked:
            return Entry(key.id, "unreadable" if unread else "missing", key, notes=unread)
        # The lowest, or handing in several guesses would pay. But a classmate who typed the wrong
        # id must not cost this student anything.
        own = [entry for entry, _ in marked if not entry.of_a_classmate]
        entry = min(own or [entry for entry, _ in marked], key=lambda entry: entry.score)
        if len(marked) > 1:
            scores = "; ".join(f"{other.score:g} ({source})" for other, source in marked)
            notes = (f"The lowest that is not a classmate's counts: {scores}.", *entry.notes)
            entry = replace(entry, status="repeated", notes=notes)
        return replace(entry, notes=entry.notes + unread, copies=len(marked))

    def _marked(self, key: Key, submission: Submission) -> Entry:
        marks, notes = {}, []
        for problem, scheme in key.schemes.items():
            answer = submission.answer(problem, key)
            if not scheme.accepts(answer) and (owners := self._owners(problem, answer)):
                notes.append(f"{problem} is the answer of {quote_some(owners)}.")
                marks[problem] = Mark(0, "wrong")
            else:
                marks[problem] = mark(scheme, answer, partial(self._diagnose, key, problem, answer))
        borrowed = bool(notes) and not any(given.credit for given in marks.values())
        if cells := tuple(submission.unreadable_cells(key)):
            notes.append(f"{submission.source}: no number in {quote_some(cells)}.")
        status = "unreadable" if cells else "graded"
        return Entry(
            key.id,
            status,
            key,
            marks,
            tuple(notes),
            unreadable_cells=cells,
            of_a_classmate=borrowed,
        )

    def _diagnose(self, key: Key, problem: str, answer: Answer) -> str | None:
        return diagnose(load_variant(self._folder, key), problem, key.schemes[problem], answer)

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
