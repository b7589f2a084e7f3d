"""The data that is modelled, and an account of what was left out."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Reason = Literal[
    "constant", "date", "index", "identifier", "empty", "unselected", "rare", "sparse", "repeated"
]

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


@dataclass(frozen=True, eq=False)
class Dataset:
    # n × p in original units, without the intercept, stored column by column.
    features: NDArray[np.float64]
    y: NDArray[np.float64]
    names: tuple[str, ...]
    target: str
    positive: str
    negative: str
    # Data rows before the incomplete ones were left out.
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
