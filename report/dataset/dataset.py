"""The data that is modelled, and an account of what was left out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Reason = Literal[
    "constant", "date", "index", "identifier", "empty", "unselected", "excluded", "rare", "sparse",
    "repeated", "no_rows",
]  # fmt: skip
Mask = NDArray[np.bool_]
Matrix = NDArray[np.float64]
Rows = Mask | NDArray[np.intp]

# What is published about a smaller level or class gives its rows away.
FEWEST_ROWS = 3
POOLED = "(other)"


@dataclass(frozen=True)
class LeftOut:
    name: str
    reason: Reason


@dataclass(frozen=True)
class Encoding:
    """A text column as indicators: one for each of `levels`, against `reference`."""

    column: str
    reference: str
    levels: tuple[str, ...]


@dataclass(frozen=True)
class RareLevels:
    """How many levels of a column were too rare to print."""

    column: str
    levels: int
    # The term that stands for them together, or "" if their rows were left out.
    term: str = ""
    rows: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Filter:
    """The `where` setting, and the rows that it cost."""

    condition: str
    failed: int
    # For want of a value that it asks about.
    undecided: int


@dataclass(frozen=True, eq=False)
class Imputed:
    """The rows in which a column was filled in, with its median or else its commonest level."""

    column: str
    commonest: bool
    cells: NDArray[np.bool_]


class Refill(ABC):
    """Fills the missing cells in again, for cross-validation."""

    @abstractmethod
    def subset(self, rows: Rows) -> "Refill": ...

    @abstractmethod
    def features(self, features: Matrix, names: tuple[str, ...], training: Mask) -> Matrix: ...


@dataclass(frozen=True, eq=False)
class Dataset:
    # n × p in original units, without the intercept, stored column by column.
    features: NDArray[np.float64]
    y: NDArray[np.float64]
    names: tuple[str, ...]
    target: str
    # The label of each value of y. Of two, the negative is first.
    classes: tuple[str, ...]
    # Data rows before any were left out.
    rows_read: int
    # Each used column that has missing cells, the target included, and how many.
    missing: tuple[tuple[str, int], ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    encoded: tuple[Encoding, ...] = ()
    # Zeros among the used rows, for each column of the `suspect_zeros` setting.
    zeros: tuple[tuple[str, int], ...] = ()
    rare: tuple[RareLevels, ...] = ()
    # Rows left out for a rare level. Such a level counts as a missing cell.
    rare_rows: int = 0
    # Columns whose levels may be people, and were replaced by 1, 2, ….
    numbered: tuple[str, ...] = ()
    # Column, marker and meaning, where a usual sign of a missing value was read as a value.
    markers: tuple[tuple[str, str, str], ...] = ()
    # What the terminal says about guesses that were made in reading the file.
    reading_notes: tuple[str, ...] = ()
    # The classes that `positive` made into one.
    merged: tuple[str, ...] = ()
    formula: str = ""
    where: Filter | None = None
    imputed: tuple[Imputed, ...] = ()
    # Class sets do not store it, since a variant is not cross-validated.
    refill: Refill | None = None
    # All of the table's columns, and the `Table.lines` of the used rows. Old class sets lack them.
    columns: tuple[str, ...] = ()
    lines: NDArray[np.int64] | None = None

    def subset(self, rows: Rows) -> "Dataset":
        """With the counts that the data chapter reports made true of these rows."""
        features, y = self.features[rows], self.y[rows]
        imputed = tuple(replace(item, cells=item.cells[rows]) for item in self.imputed)
        as_read = {item.column: ~item.cells for item in imputed}
        return replace(
            self,
            features=features,
            y=y,
            lines=None if self.lines is None else self.lines[rows],
            rows_read=self.rows_read - len(self.y) + len(y),
            zeros=tuple(
                (
                    name,
                    int(
                        np.sum((features[:, self.names.index(name)] == 0) & as_read.get(name, True))
                    ),
                )
                for name, _ in self.zeros
                if name in self.names
            ),
            imputed=imputed,
            refill=self.refill and self.refill.subset(rows),
        )

    def features_learnt_from(self, training: Mask) -> Matrix:
        """The features of all rows, with missing cells filled in from the `training` rows alone."""
        if self.refill is None:
            return self.features
        return self.refill.features(self.features, self.names, training)
