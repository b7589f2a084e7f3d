"""One file that gets every student their own handout."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from report.course.classset.folder import HANDOUTS
from report.course.classset.ids import Register
from report.course.classset.key import Key
from report.course.classset.roster import Student
from report.course.lms import moodle
from report.course.lms.listing import Listing, Person
from report.course.lms.packing import pack
from report.messages import warn
from report.reading.text import quote_some
from report.storage.output import write_output
from report.storage.spreadsheet import records_csv

HANDOUTS_ZIP, MAIL_MERGE = "handouts.zip", "mail-merge.csv"


def deliver(
    out: Path, keys: Mapping[str, Key], roster: Sequence[Student], listing: Listing | None
) -> Path | None:
    """Nothing, for a bare list of ids."""
    students = [student for student in roster if student.id in keys]
    with tempfile.TemporaryDirectory() as scratch:
        content: bytes | Path
        if isinstance(listing, moodle.Worksheet):
            people = listing.students(Register(student.id for student in roster).find)
            name, content = HANDOUTS_ZIP, Path(scratch, HANDOUTS_ZIP)
            pack(content, _addressed(out, keys, people))
            unreached = [student.id for student in students if student.id not in people]
        elif students and (listing or any(student.email for student in students)):
            rows = [_merge_row(out, keys[student.id], student) for student in students]
            name, content = MAIL_MERGE, records_csv(rows).encode()
            unreached = [student.id for student in students if not student.email]
        else:
            return None
        for notice in write_output(out, {name: content}, keep_edits=True):
            warn(notice)
    if unreached:
        warn(f"{name} has no address for {len(unreached)} students: {quote_some(unreached)}.")
    return out / name


def _handout(out: Path, key: Key) -> list[Path]:
    return [out / name for name in key.files if name.startswith(f"{HANDOUTS}/")]


def _addressed(
    out: Path, keys: Mapping[str, Key], people: Mapping[str, Person]
) -> Iterator[tuple[str, bytes]]:
    for student, person in people.items():
        for file in _handout(out, keys[student]) if student in keys else ():
            yield moodle.addressed(person, file.name), file.read_bytes()


def _merge_row(out: Path, key: Key, student: Student) -> dict[str, object]:
    files = {file.stem: str(file) for file in _handout(out.resolve(), key)}
    return {"id": student.id, "name": student.name, "email": student.email, **files}
