"""The students of a class, from any table that has an id column, or from a system's own list."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from report.course.classset.ids import ID_COLUMNS, find_column, id_column, objection
from report.course.lms import moodle
from report.course.lms.listing import Listing, full_name, is_address
from report.course.lms.systems import find_listing
from report.errors import InputError
from report.reading import Table, read_table
from report.reading.text import fold, quote

NAME_COLUMNS = ("name", "이름", "성명", "studentname", "student_name", "fullname")


class Student(NamedTuple):
    id: str
    name: str
    email: str = ""


# Where the id stands, how to refer back to that place, and the student.
Line = tuple[str, str, Student]


def read_roster(path: Path) -> list[Student]:
    listing = find_listing(path)
    students: dict[str, tuple[str, Student]] = {}
    for place, line, student in _listed(listing) if listing else _tabled(read_table(path)):
        if not student.id:
            raise InputError(f"{place}: the id is empty.")
        if reason := objection(student.id):
            raise InputError(f"{place}: the id {quote(student.id)} {reason}.")
        # Folded, because Windows and macOS would give ab1 and AB1 one folder.
        first_line, first = students.setdefault(fold(student.id), (line, student))
        if first is not student:
            raise InputError(
                f"{place}: the id {quote(student.id)} repeats {quote(first.id)} of {first_line}."
            )
    if not students:
        raise InputError(f"{path.name} lists no students.")
    return [student for _, student in students.values()]


def _listed(listing: Listing) -> Iterable[Line]:
    for person in listing.people:
        row = f"row {person.row + 1}"
        yield f"{listing.sheet.file}, {row}", row, Student(person.id, person.name, person.email)


def _tabled(table: Table) -> Iterable[Line]:
    def cells(column: str | None) -> list[str]:
        return table.cells(column) if column else [""] * len(table)

    email = max(table.names, key=lambda name: sum(map(is_address, cells(name))))
    emails = [cell if is_address(cell) else "" for cell in cells(email)]
    number = find_column(table, (*ID_COLUMNS, *moodle.ID_NUMBER))
    column = number or (email if any(emails) else id_column(table))
    ids, names = cells(column), cells(find_column(table, NAME_COLUMNS))
    for titles in moodle.FIRST_AND_LAST:
        first, last = (find_column(table, (title,)) for title in titles)
        if first and last:  # a participant list, where not everyone need have a number
            names = list(map(full_name, cells(first), cells(last)))
            ids = [own or address for own, address in zip(ids, emails, strict=True)]
    for row, student in enumerate(map(Student, ids, names, emails)):
        yield table.where(row, column), f"{table.line_word} {table.lines[row]}", student
