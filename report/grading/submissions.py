"""What was handed in: the rows of one table, or of every table in a folder."""

from dataclasses import dataclass, field
from pathlib import Path

from report.classset.answers import ANSWER_FILE_PREFIX, answer_columns
from report.classset.folder import HANDOUT_FILES
from report.classset.ids import id_column
from report.classset.key import Answer, Key
from report.errors import InputError
from report.reading import parse_number, read_table
from report.reading.text import fold
from report.studies.experiment import PROBLEMS

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".parquet")


@dataclass(frozen=True)
class Submission:
    source: str
    written_id: str
    cells: dict[str, str] = field(default_factory=dict)  # by folded column name
    error: str = ""  # why its file cannot be read

    def answer(self, problem: str, key: Key) -> Answer:
        columns = answer_columns(problem, key.terms)
        objective, *coef = (_number(self.cells.get(fold(column), "")) for column in columns)
        return Answer(objective, coef)

    def unreadable_cells(self, key: Key) -> list[str]:
        return [
            column
            for problem in key.schemes
            for column in answer_columns(problem, key.terms)
            if (cell := self.cells.get(fold(column))) and _number(cell) is None
        ]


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
        try:
            if file.suffix.lower() not in _TABLES:
                raise InputError(f"{file.name} is not a table of answers.")
            found += _read_file(file, place.as_posix())
        except InputError as error:
            named = file.stem.removeprefix(ANSWER_FILE_PREFIX)
            found.append(Submission(place.as_posix(), named, error=str(error)))
    if not found:
        raise InputError(f"{path} holds no answer files.")
    return found


def _read_file(file: Path, source: str) -> list[Submission]:
    table = read_table(file)
    ids = table.cells(id_column(table))
    columns = {fold(name): table.cells(name) for name in table.names}
    expected = [column for problem in PROBLEMS for column in answer_columns(problem, 1)]
    if not ids or not any(fold(column) in columns for column in expected):
        raise InputError(
            f"{table.file} holds no answers. Lay it out as the keys' answers.csv, with columns "
            f"such as {' and '.join(expected[:2])}."
        )
    return [
        Submission(
            f"{source}, {table.line_word} {table.lines[row]}",
            written_id,
            {name: cells[row] for name, cells in columns.items()},
        )
        for row, written_id in enumerate(ids)
    ]


def _number(cell: str) -> float | None:
    """Cell by cell, since each row is another person's writing."""
    value = parse_number(cell.removeprefix("'"))
    return parse_number(cell, ",") if value is None else value
