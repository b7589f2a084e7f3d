"""Levels that must not be printed: those of a row or two, and those that may be people."""

import math
from collections.abc import Sequence

import numpy as np

from report.dataset.categories import Categories, Level, find_level
from report.dataset.columns import Column
from report.dataset.dataset import FEWEST_ROWS, POOLED, Mask
from report.dataset.identifiers import MAX_LEVELS, suggests_people
from report.dataset.syntax import mistake
from report.reading.limits import MAX_TERMS
from report.reading.text import name_words

FEWEST_POOLED_ROWS = 10


def rare_rows(column: Categories, rows: Mask) -> Mask:
    """Those of `rows` whose level too few of `rows` share."""
    is_rare = np.append(column.counts(rows) < FEWEST_ROWS, False)  # The last is for code -1.
    rare: Mask = is_rare[column.codes] & rows
    return rare


def crossed(columns: Sequence[tuple[Categories, bool]], rows: Mask) -> Categories:
    """A nameless level for each combination of levels, the rare ones of a guarded column pooled."""
    parts = []
    for column, guarded in columns:
        counts = column.counts(rows)
        common = counts >= (FEWEST_ROWS if guarded else 1)
        places = np.where(common, np.cumsum(common) - 1, common.sum())
        parts.append(places[column.codes[rows]])
    sizes = [int(part.max()) + 1 for part in parts]
    check_combinations(math.prod(sizes))
    codes = np.full(len(rows), -1, dtype=np.int32)
    codes[rows] = np.ravel_multi_index(parts, sizes)
    return Categories(("",) * math.prod(sizes), codes)


def check_combinations(count: int) -> None:
    if count > MAX_TERMS:
        raise mistake(
            "data.formula", f"an interaction has over {MAX_TERMS:,} combinations of levels."
        )


def printable(headings: Sequence[str], column: Categories, rows: Mask) -> tuple[list[Level], bool]:
    """The levels, with the rare ones as one last level, and whether the rest became numbers."""
    counts = list(zip(column.levels, column.counts(rows).tolist(), strict=True))
    labels = common = [level for level, count in counts if count >= FEWEST_ROWS]
    if numbered := any(suggests_people(name_words(name), common) for name in headings):
        labels = [str(at + 1) for at in range(len(common))]
    levels = [Level(label, (level,)) for label, level in zip(labels, common, strict=True)]
    if rare := tuple(level for level, count in counts if 0 < count < FEWEST_ROWS):
        pooled = POOLED
        while pooled in labels:
            pooled += "*"
        levels.append(Level(pooled, rare, pooled=True))
    return levels, numbered


def is_private(heading: str, column: Column, value: str | float) -> bool:
    """Whether a filter or a formula that tests the column for `value` points to an individual."""
    if isinstance(column, Categories):
        at = find_level(column.levels, str(value))
        count, levels = 0 if at is None else column.counts()[at], column.levels[:MAX_LEVELS]
    else:
        count, levels = np.count_nonzero(column == value), (str(value),)
        if value in (0, 1) and count >= FEWEST_ROWS:
            return False
    return bool(count) and (count < FEWEST_ROWS or suggests_people(name_words(heading), levels))
