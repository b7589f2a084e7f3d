"""A table as it was read: named columns, and where each row stood in the file."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report.errors import InputError, suggest
from report.reading.numbers import Mark
from report.reading.text import clean, fold, quote


@dataclass(frozen=True, eq=False)
class Table:
    file: str
    # Text, except for the numeric columns of a format that stores types.
    columns: dict[str, pa.ChunkedArray]
    # Counted from 1, as an editor or a spreadsheet shows them.
    lines: NDArray[np.int64]
    line_word: str = "line"
    # The decimal mark that the format suggests, if any.
    usual_decimal: Mark | None = "."
    # Columns whose fractions were stored as numbers, so that their mark is certainly a point.
    stored_numbers: frozenset[str] = frozenset()
    # The columns that the file declares to be categories, with each label's code if it has one.
    value_labels: dict[str, dict[str, float]] = field(default_factory=dict)
    # What the terminal says about guesses that were made in reading.
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    def cells(self, name: str) -> list[str]:
        """A column as cleaned text, with "" for an empty cell."""
        return [clean(cell or "") for cell in self.columns[name].cast(pa.string()).to_pylist()]

    def find(self, name: str, setting: str | None = None) -> str:
        """The column that a user means by `name`, whatever its case and spacing."""
        if clean(name) in self.columns:
            return clean(name)
        alike = [known for known in self.columns if fold(known) == fold(name)]
        if len(alike) == 1:
            return alike[0]
        hints = " ".join([suggest(name, self.columns), *self.notes])
        raise InputError(f"{self.file} has no column {quote(name)}. {hints}", setting)

    def where(self, row: int, name: str) -> str:
        """The opening of a message about one cell; `row` counts data rows from 0."""
        return f"{self.file}, {self.line_word} {self.lines[row]}, column {quote(name)}"
