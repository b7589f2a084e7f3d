"""What was handed in: the rows of one table, or of every table in a folder."""

import re
from pathlib import Path

from msgspec import Struct

from report.course.classset.answers import ANSWER_FILE_PREFIX, answer_columns
from report.course.classset.folder import HANDOUT_FILES
from report.course.classset.ids import id_column
from report.course.classset.key import Answer, Key
from report.errors import InputError
from report.reading import parse_number, read_table
from report.reading.numbers import Mark
from report.reading.text import fold

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".parquet")
_NUMBER_COLUMN = re.compile(r"lambda|.+_(objective|beta_\d{1,6})")


class Submission(Struct, frozen=True):
    file: str
    source: str  # as the notes name it
    written_id: str
    # The filled cells, by folded column name. None is one that holds no number.
    numbers: dict[str, float | None] = {}
    error: str = ""  # why its file cannot be read

    def answer(self, problem: str, key: Key) -> Answer:
        columns = answer_columns(problem, key.coefficients)
        objective, *coef = (self.numbers.get(fold(column)) for column in columns)
        return Answer(objective, coef)

    def unreadable_cells(self, key: Key) -> list[str]:
        return [
            column
            for problem in key.schemes
            for column in answer_columns(problem, key.coefficients)
            if self.numbers.get(fold(column), 0) is None
        ]

    @property
    def terms(self) -> int:
        """How many coefficients its longest answer has."""
        filled = (name for name in self.numbers if "_beta_" in name)
        return max((int(name.rpartition("_")[2]) + 1 for name in filled), default=0)


def read_submissions(path: Path) -> list[Submission]:
    """A bad file in a folder is one student's problem. A bad single table is bad input."""
    if not path.is_dir():
        return _read_file(path, path.name)
    found = []
    for file in sorted(path.rglob("*")):
        place = file.relative_to(path)
        hidden = any(part.startswith(".") for part in place.parts)
        if hidden or file.is_dir() or file.name in HANDOUT_FILES:
            continue
        source = (path.resolve().name / place).as_posix()
        try:
            if file.suffix.lower() not in _TABLES:
                raise InputError(f"{file.name} is not a table of answers.")
            found += _read_file(file, source)
        except InputError as error:
            named = file.stem.removeprefix(ANSWER_FILE_PREFIX)
            found.append(Submission(str(file.resolve()), source, named, error=str(error)))
    if not found:
        raise InputError(f"{path} holds no answer files.")
    return found


def _read_file(file: Path, source: str) -> list[Submission]:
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
            f"{source}, {table.line_word} {table.lines[row]}",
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
