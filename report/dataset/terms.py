"""The used columns as one matrix, with indicators for categories."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from report.dataset.categories import Categories
from report.dataset.columns import Column
from report.dataset.dataset import Encoding
from report.dataset.polarity import affirmative
from report.errors import InputError
from report.reading.limits import MAX_CELLS, MAX_TERMS, check_limit
from report.reading.text import quote
from report.settings import INTERCEPT

_FIX = "List fewer columns in `features` in lab.toml."


def encode(name: str, column: Categories, rows: NDArray[np.bool_]) -> Encoding:
    """Against the first level that occurs, or against the "no" of a yes-or-no pair."""
    levels = [column.levels[at] for at in np.flatnonzero(column.counts(rows))]
    if len(levels) == 2 and affirmative(*levels) == 0:
        levels.reverse()
    return Encoding(name, levels[0], tuple(levels[1:]))


def term_names(
    file: str, columns: dict[str, Column], encodings: dict[str, Encoding]
) -> tuple[str, ...]:
    names: list[str] = []
    for name in columns:
        encoding = encodings.get(name)
        names += [f"{name}={level}" for level in encoding.levels] if encoding else [name]
    check_limit(file, len(names), MAX_TERMS, "terms", _FIX)
    repeated, count = Counter([*names, INTERCEPT]).most_common(1)[0]
    if count > 1:
        raise InputError(f"{file}: two terms would be named {quote(repeated)}. Rename a column.")
    return tuple(names)


def fill_matrix(
    file: str,
    columns: dict[str, Column],
    encodings: dict[str, Encoding],
    rows: NDArray[np.bool_],
    terms: int,
) -> NDArray[np.float64]:
    """Empties `columns` on the way, so that the numbers are never held twice."""
    count = int(rows.sum())
    check_limit(file, count * terms, MAX_CELLS, "cells with the indicators", _FIX)
    matrix = np.empty((count, terms), order="F")
    used = slice(None) if count == len(rows) else rows
    slots = iter(matrix.T)
    for name in list(columns):
        column = columns.pop(name)
        if isinstance(column, Categories):
            codes = column.codes[used]
            for level in encodings[name].levels:
                next(slots)[:] = codes == column.levels.index(level)
        else:
            next(slots)[:] = column[used]
    return matrix
