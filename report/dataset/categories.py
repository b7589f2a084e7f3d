"""A column as categories, with spellings that differ only in case or spaces merged."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report.dataset.missing import MissingCodes
from report.reading.numbers import Mark, parse_number
from report.reading.text import clean, fold

_BARE_NUMBER = re.compile(r"[-+−]?[\d.,]+(e[-+]?\d+)?")


@dataclass(frozen=True, eq=False)
class Categories:
    # In natural order, each in its most frequent spelling.
    levels: tuple[str, ...]
    # Positions in `levels`; -1 is missing.
    codes: NDArray[np.int32]

    def counts(self, rows: NDArray[np.bool_] | slice = slice(None)) -> NDArray[np.intp]:
        return np.bincount(self.codes[rows] + 1, minlength=len(self.levels) + 1)[1:]


def distinct_cells(cells: pa.ChunkedArray) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct texts in order of appearance, and each row's position among them."""
    encoded = cells.cast(pa.string()).fill_null("").dictionary_encode().combine_chunks()
    return encoded.dictionary.to_pylist(), np.asarray(encoded.indices)


def level_key(text: str, decimal: Mark = ".") -> float | str:
    """Equal for the spellings of one level, such as Yes and YES, or 1 and 1.0."""
    folded = fold(text)
    number = parse_number(text, decimal) if _BARE_NUMBER.fullmatch(folded) else None
    return folded if number is None or abs(number) > 2**53 else number


def read_categories(cells: pa.ChunkedArray, missing: MissingCodes, decimal: Mark) -> Categories:
    spellings, positions = distinct_cells(cells)
    counts = np.bincount(positions, minlength=len(spellings))
    keys = [level_key(text, decimal) for text in spellings]
    absent = {*missing.among_words(spellings), *missing.numbers}
    if len({key for key in keys if isinstance(key, float)}) > 1 and all(
        isinstance(key, float) or key in missing.among_numbers for key in keys
    ):
        absent |= missing.among_numbers
    shown: dict[float | str, str] = {}
    for at in sorted(range(len(keys)), key=lambda at: (-counts[at], spellings[at])):
        if keys[at] not in absent:
            shown.setdefault(keys[at], _shown(keys[at], clean(spellings[at])))
    rank = {key: at for at, key in enumerate(sorted(shown, key=_natural_order))}
    codes = np.array([rank.get(key, -1) for key in keys], dtype=np.int32)
    return Categories(tuple(shown[key] for key in rank), codes[positions])


def _shown(key: float | str, spelling: str) -> str:
    whole = isinstance(key, float) and key.is_integer() and not spelling.lstrip("+-").isdigit()
    return str(int(key)) if whole else spelling


def _natural_order(key: float | str) -> tuple[float, list[str], str]:
    """Numbers by size, then words, with "week 2" before "week 10"."""
    if isinstance(key, float):
        return key, [], ""
    return (
        np.inf,
        [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", key)],
        key,
    )
