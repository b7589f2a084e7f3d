"""What was handed in: each row of a table of answers."""

import re
from pathlib import Path

from msgspec import Struct

from report.course.classset.answers import (
    answer_columns,
    answer_from,
    working_columns,
)
from report.course.classset.ids import id_column
from report.course.classset.key import Answer, Key
from report.course.lms.listing import Upload
from report.errors import InputError
from report.reading import parse_number, read_table
from report.reading.numbers import Mark
from report.reading.text import fold

_NUMBER_COLUMN = re.compile(r"lambda|.+_(objective|(beta|gradient|first_row)_\d{1,6})")


class Submission(Struct, frozen=True, omit_defaults=True):
    file: str  # or the uploader, since a later download replaces what they had uploaded
    source: str  # as the notes name it
    written_id: str  # or the uploader's id, where a system says who that is
    # The filled cells, by folded column name. None is one that holds no number.
    numbers: dict[str, float | None] = {}
    error: str = ""  # why its file cannot be read
    extra: bool = False  # whether it is a kind of file that holds no answers
    is_notebook: bool = False
    written: dict[int, str] = {}  # the answers to the written questions
    upload: Upload | None = None
    typed_id: str = ""  # in an upload

    def answer(self, problem: str, key: Key) -> Answer:
        return answer_from(lambda column: self.numbers.get(fold(column)), problem, key)

    def unreadable_cells(self, key: Key) -> list[str]:
        return [
            column
            for problem in key.schemes
            for column in answer_columns(problem, key.coefficients) + working_columns(problem, key)
            if self.numbers.get(fold(column), 0) is None
        ]

    @property
    def identity(self) -> object:
        """All that its marks and their notes depend on."""
        return self.written_id, self.source, frozenset(self.numbers.items())

    @property
    def terms(self) -> int:
        """How many coefficients its longest answer has."""
        filled = (name for name in self.numbers if "_beta_" in name)
        return max((int(name.rpartition("_")[2]) + 1 for name in filled), default=0)


def read_submissions(file: Path) -> list[Submission]:
    table = read_table(file)
    ids = table.cells(id_column(table))
    columns = {fold(name): table.cells(name) for name in table.names}
    if not ids or not any(re.fullmatch("[a-z]_(objective|beta_0)", name) for name in columns):
        raise InputError(
            f"{table.file} holds no answers. Lay it out as the keys' answers.csv, with columns "
            f"such as {' and '.join(answer_columns('A', 1))}."
        )
    columns = {name: cells for name, cells in columns.items() if _NUMBER_COLUMN.fullmatch(name)}
    stored = set(map(fold, table.stored_numbers))
    return [
        Submission(
            str(file.resolve()),
            f"{file.name}, {table.line_word} {table.lines[row]}",
            written_id,
            _numbers({name: cells[row] for name, cells in columns.items() if cells[row]}, stored),
        )
        for row, written_id in enumerate(ids)
    ]


def _numbers(cells: dict[str, str], stored: set[str]) -> dict[str, float | None]:
    """Each row is another person's writing, so each has its own decimal mark."""
    cells = {name: cell.removeprefix("'") for name, cell in cells.items()}
    typed = [cell for name, cell in cells.items() if name not in stored]

    def evidence(mark: Mark) -> tuple[int, int]:
        # Where all are like 1,123, it is a decimal mark: answers are no whole numbers.
        readable = sum(parse_number(cell, mark) is not None for cell in typed)
        return readable, sum(mark in cell for cell in typed)

    def number(cell: str, mark: Mark) -> float | None:
        value = parse_number(cell, mark)
        return parse_number(cell, "," if mark == "." else ".") if value is None else value

    usual: Mark = "," if evidence(",") > evidence(".") else "."
    return {name: number(cell, "." if name in stored else usual) for name, cell in cells.items()}
