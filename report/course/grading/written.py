"""The one sheet in which written answers are read and their marks are typed."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from report.course.classset.key import Key
from report.course.classset.questions import Question
from report.errors import InputError
from report.reading import parse_number
from report.reading.sheet import read_sheet
from report.reading.text import clean, quote
from report.storage.spreadsheet import csv_text

WRITTEN = "written.csv"
LONGEST_ANSWER = 30_000  # a cell of Excel holds little more
CHANGED = "The answer changed after it was marked."
_HEADER = "question", "id_text", "name", "answer", "out_of", "mark", "comment", "note"
_READ = "question", "id_text", "mark", "comment", "note"


class Typed(Struct, frozen=True, omit_defaults=True):
    mark: float | None = None
    comment: str = ""
    note: str = ""


# Each by student, then by question.
Marks = dict[str, dict[int, Typed]]
Answers = Mapping[str, Mapping[int, str]]


def gather(handed_in: Iterable[tuple[str, Mapping[int, str]]]) -> Answers:
    """Where a student's notebooks differ, each version is shown."""
    versions: dict[str, dict[int, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for student, written in handed_in:
        for number, answer in written.items():
            versions[student][number][_printable(answer)] = None
    return {
        student: {number: "\n\n* * *\n\n".join(texts) for number, texts in answers.items()}
        for student, answers in versions.items()
    }


def take_marks(
    file: Path, marks: Marks, questions: Sequence[Question], students: Collection[str]
) -> bool:
    """Brings `marks` up to date with the sheet. Tells whether that is all that was typed in it."""
    sheet, points = read_sheet(file), {str(q.number): q.points for q in questions}
    if lost := [title for title in _READ if title not in sheet.titles]:
        raise InputError(f"{file} has lost its column {quote(lost[0])}. Put it back.")
    whole = sheet.titles.keys() <= set(_HEADER)
    whole &= not any(any(row[len(_HEADER) :]) for row in sheet.rows)
    seen = set()
    for at, row in sheet.body.items():
        number, student, mark, comment, note = (row[sheet.titles[t]].strip() for t in _READ)
        student, place = student.removeprefix("#"), f"{file}, row {at + 1}"
        if number not in points or student not in students:
            if mark and student not in students and number in points and student not in marks:
                raise InputError(f"{place}: {quote(student)} is no student of this class.")
            whole = False
            continue
        if (student, number) in seen:
            raise InputError(f"{place} repeats question {number} of {quote(student)}.")
        seen.add((student, number))
        value = parse_number(mark.replace(",", "."), ".") if mark else None
        if mark and (value is None or not 0 <= value <= points[number]):
            raise InputError(f"{place}: {quote(mark)} is no mark from 0 to {points[number]:g}.")
        comment = re.sub(r"^'(?=\s*[=+@-])", "", _printable(comment))
        marks.setdefault(student, {})[int(number)] = Typed(value, comment, note)
    return whole


def flag_changes(marks: Marks, before: Answers, now: Answers) -> None:
    for student, own in marks.items():
        for number, typed in own.items():
            changed = before.get(student, {}).get(number) != now.get(student, {}).get(number)
            if changed and typed.mark is not None:
                own[number] = replace(typed, note=CHANGED)


def written_csv(
    questions: Sequence[Question], keys: Iterable[Key], answers: Answers, marks: Marks
) -> bytes:
    """Question by question, as they are marked. Excel would turn a bare id into a number."""
    rows: list[Sequence[object]] = [_HEADER]
    keys = list(keys)
    for question in questions:
        for key in keys:
            answer = answers.get(key.id, {}).get(question.number, "")
            if len(answer) > LONGEST_ANSWER:
                answer = f"{answer[:LONGEST_ANSWER]} [… the rest is in the notebook]"
            typed = marks.get(key.id, {}).get(question.number, Typed())
            asked = question.number, f"#{key.id}", key.name, answer, question.points
            rows.append((*asked, typed.mark, typed.comment, typed.note))
    return csv_text(rows).encode()


def _printable(text: str) -> str:
    lines = (" " * (len(line) - len(line.lstrip())) + clean(line) for line in text.splitlines())
    return "\n".join(lines)
