"""Levels that must not be printed: those of a row or two, and those that may be people."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from report.dataset.categories import Categories
from report.dataset.dataset import FEWEST_ROWS, POOLED
from report.dataset.identifiers import suggests_people
from report.reading.text import name_words

FEWEST_POOLED_ROWS = 10


def rare_rows(column: Categories, rows: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Those of `rows` whose level too few of `rows` share."""
    is_rare = np.append(column.counts(rows) < FEWEST_ROWS, False)  # The last is for code -1.
    rare: NDArray[np.bool_] = is_rare[column.codes] & rows
    return rare


def printable(name: str, column: Categories, rows: NDArray[np.bool_]) -> tuple[Categories, bool]:
    """The column with its rare levels as one last level, and whether the rest became numbers."""
    common = np.flatnonzero(column.counts(rows) >= FEWEST_ROWS)
    levels = [column.levels[at] for at in common]
    if numbered := suggests_people(name_words(name), levels):
        levels = [str(at + 1) for at in range(len(levels))]
    pooled = POOLED
    while pooled in levels:
        pooled += "*"
    codes = np.full(len(column.levels) + 1, len(common), dtype=np.int32)
    codes[common], codes[-1] = np.arange(len(common)), -1
    return replace(column, levels=(*levels, pooled), codes=codes[column.codes]), numbered
