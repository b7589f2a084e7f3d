"""All that was handed in so far. It is kept with the grades, so that a later run adds to them."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from report.course.classset.ids import Register
from report.course.classset.key import Key
from report.course.grading.gradebook import Entry
from report.course.grading.submissions import Submission
from report.course.grading.written import Answers, Marks, gather
from report.errors import InputError

RECORD = "answers.json"
RECORD_FORMAT = 1


class _Stored(msgspec.Struct):
    format: int
    recipe: dict[str, str]
    students: list[str]
    submissions: list[Submission]
    marks: Marks = {}  # of the written answers


class Record:
    def __init__(self, out: Path, keys: dict[str, Key]) -> None:
        self._out, self._students, self._register = out.resolve(), list(keys), Register(keys)
        self._recipe = next(iter(keys.values())).recipe
        self.submissions: list[Submission] = []
        self.marks: Marks = {}
        self.found = (out / RECORD).is_file()
        if self.found:
            stored = _read(out / RECORD)
            if stored.recipe != self._recipe or keys.keys().isdisjoint(stored.students):
                raise InputError(f"{out} holds the grades of another class. Choose another --out.")
            self.submissions, self.marks = stored.submissions, stored.marks

    def add(self, handed_in: list[Submission], marked: Callable[[Submission], Entry]) -> None:
        fresh = [
            one if one.upload else replace(one, file=self._place(one.file)) for one in handed_in
        ]
        files = {one.file for one in fresh}
        answered = [(self._student(one), one) for one in fresh if not one.error]

        def is_replaced(old: Submission) -> bool:
            gone = not old.upload and not (self._out / old.file).exists()
            changed_or_gone = old.file in files or gone
            if old.error:
                return changed_or_gone
            student = self._student(old)
            copies = [owner for owner, one in answered if one.numbers == old.numbers]
            if student in copies:
                return True
            later = [one for owner, one in answered if (owner, one.file) == (student, old.file)]
            if later and old.upload:
                return True
            # A classmate's slip of the id, or another lab's file, must not displace an answer.
            if later and (any(marked(one).is_own for one in later) or not marked(old).score):
                return True
            # Its id was corrected. But if it earned marks, then the other is the copy.
            return bool(copies and old.numbers) and changed_or_gone and not marked(old).score

        written = self.written_answers()
        self.submissions = [old for old in self.submissions if not is_replaced(old)] + fresh
        # A table that replaces a notebook does not take back what was written in it.
        lost = written.keys() - self.written_answers().keys()
        for at, (student, one) in enumerate(self.by_student()):
            if student in lost and not one.is_notebook:
                self.submissions[at] = replace(one, written=dict(written[student]))

    def by_student(self) -> list[tuple[str, Submission]]:
        return [(self._student(one), one) for one in self.submissions]

    def written_answers(self) -> Answers:
        return gather((student, one.written) for student, one in self.by_student())

    def encode(self) -> bytes:
        stored = _Stored(RECORD_FORMAT, self._recipe, self._students, self.submissions, self.marks)
        return msgspec.json.format(msgspec.json.encode(stored), indent=1) + b"\n"

    def _student(self, submission: Submission) -> str:
        return self._register.find(submission.written_id) or submission.written_id

    def _place(self, file: str) -> str:
        """From the grades, so that a course's folder can be moved as a whole."""
        with suppress(ValueError):  # it is on another drive
            file = os.path.relpath(file, self._out)
        return Path(file).as_posix()


def _read(file: Path) -> _Stored:
    try:
        stored = msgspec.json.decode(file.read_bytes(), type=_Stored)
    except msgspec.DecodeError as error:
        raise InputError(
            f"{file} is no record of answers ({error}). Move it away and grade all answers again."
        ) from None
    if stored.format > RECORD_FORMAT:
        raise InputError(f"{file} has format {stored.format}. Upgrade logitlab.")
    return stored
