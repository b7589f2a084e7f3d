"""The data that is modelled, and an account of what was left out."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Reason = Literal["constant", "date", "index", "identifier", "empty", "unselected"]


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
