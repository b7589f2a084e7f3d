"""The students of a class, from any table that has an id column."""

from pathlib import Path
from typing import NamedTuple

from report.course.classset.ids import find_column, id_column, objection
from report.errors import InputError
from report.reading import read_table
from report.reading.text import fold, quote

NAME_COLUMNS = ("name", "이름", "성명", "studentname", "student_name", "fullname")


class Student(NamedTuple):
    id: str
    name: str


def read_roster(path: Path) -> list[Student]:
    table = read_table(path)
    column, name_column = id_column(table), find_column(table, NAME_COLUMNS)
    if not len(table):
        raise InputError(f"{table.file} lists no students.")
    ids = table.cells(column)
    first_rows: dict[str, int] = {}
    for row, student_id in enumerate(ids):
        place = table.where(row, column)
        if not student_id:
            raise InputError(f"{place}: the id is empty.")
        if reason := objection(student_id):
            raise InputError(f"{place}: the id {quote(student_id)} {reason}.")
        # Folded, because Windows and macOS would give ab1 and AB1 one folder.
        if (first := first_rows.setdefault(fold(student_id), row)) != row:
            raise InputError(
                f"{place}: the id {quote(student_id)} repeats {quote(ids[first])} of "
                f"{table.line_word} {table.lines[first]}."
            )
    names = table.cells(name_column) if name_column else [""] * len(ids)
    return list(map(Student, ids, names))
