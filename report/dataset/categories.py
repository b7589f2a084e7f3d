"""A column as categories, with spellings that differ only in case or spaces merged."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report.dataset.missing import DASHES, TRACES, MissingCodes
from report.dataset.polarity import is_yes_or_no
from report.reading.numbers import Mark, parse_number
from report.reading.text import clean, fold

_BARE_NUMBER = re.compile(r"[-+−]?[\d.,]+(e[-+]?\d+)?")
_WORD_AND_STOP = re.compile(r"[^\W\d]+\.")
_ALLELE_PAIRS = re.compile(r"(?:([a-z])\1)+", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Categories:
    # In natural order, each in its most frequent spelling.
    levels: tuple[str, ...]
    # Positions in `levels`; -1 is missing.
    codes: NDArray[np.int32]

    def counts(self, rows: NDArray[np.bool_] | slice = slice(None)) -> NDArray[np.intp]:
        return np.bincount(self.codes[rows] + 1, minlength=len(self.levels) + 1)[1:]


@dataclass(frozen=True)
class Level:
    """A level as it is printed, and the column's own levels that it stands for."""

    label: str
    members: tuple[str, ...]
    pooled: bool = False

    def holds(self, column: Categories) -> NDArray[np.bool_]:
        members = set(self.members)
        places = [at for at, level in enumerate(column.levels) if level in members]
        return column.codes == places[0] if len(places) == 1 else np.isin(column.codes, places)


def find_level(levels: Sequence[str], wanted: str | float) -> int | None:
    """Where the level is that a setting means, whatever its spelling."""
    if (text := clean(str(wanted))) in levels:
        return levels.index(text)
    keys = {level_key(text), float(wanted)} if isinstance(wanted, bool) else {level_key(text)}
    return next((at for at, level in enumerate(levels) if level_key(level) in keys), None)


def distinct_cells(cells: pa.ChunkedArray) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct texts in order of appearance, and each row's position among them."""
    encoded = cells.cast(pa.string()).fill_null("").dictionary_encode().combine_chunks()
    return encoded.dictionary.to_pylist(), np.asarray(encoded.indices)


def level_key(text: str, decimal: Mark = ".") -> float | str:
    """Equal for the spellings of one level, such as "Yes." and YES, or 1 and 1.0."""
    folded = fold(text)
    number = parse_number(text, decimal) if _BARE_NUMBER.fullmatch(folded) else None
    if _WORD_AND_STOP.fullmatch(folded):
        return folded[:-1]
    return folded if number is None or abs(number) > 2**53 else number


def read_categories(
    cells: pa.ChunkedArray,
    missing: MissingCodes,
    decimal: Mark,
    *,
    target: bool = False,
    declared: bool = False,
) -> Categories:
    """A `declared` column is one that the `categorical` setting lists."""
    raw, positions = distinct_cells(cells)
    spellings = list(map(clean, raw))
    counts: Counter[str] = Counter()
    for text, count in zip(spellings, np.bincount(positions).tolist(), strict=True):
        counts[text] += count
    keys = {text: level_key(text, decimal) for text in counts}
    absent = {*missing.among_words(counts, target=target), *missing.numbers}
    numbers = {key for key in keys.values() if isinstance(key, float)}
    if len(numbers) > 1 and set(keys.values()) - numbers <= missing.among_numbers:
        # Beside a 0, None is Python's word for a missing value.
        is_level = declared and not (0 in numbers and "None" in counts)
        absent |= missing.among_numbers - ({"none"} if is_level else set())
    keys = {text: key for text, key in keys.items() if key not in absent}
    if not target:
        keys |= {text: text.replace(" ", "").rstrip(".") for text in _told_apart_by_case(keys)}
    shown: dict[float | str, str] = {}
    for text in sorted(keys, key=lambda text: (-counts[text], text)):
        shown.setdefault(keys[text], _shown(keys[text], text))
    rank = {key: at for at, key in enumerate(sorted(shown, key=_natural_order))}
    codes = np.array([rank[keys[t]] if t in keys else -1 for t in spellings], dtype=np.int32)
    return Categories(tuple(shown[key] for key in rank), codes[positions])


def in_order_of_codes(
    column: Categories, codes: dict[str, float], missing: MissingCodes
) -> Categories:
    """A column of value labels, less those whose code is listed in `missing`."""
    coded = [codes.get(level, np.inf) for level in column.levels]
    kept = [at for at in np.argsort(coded, kind="stable") if coded[at] not in missing.numbers]
    # The extra place at the end is where -1 leads.
    ranks = np.full(len(coded) + 1, -1, dtype=np.int32)
    ranks[kept] = np.arange(len(kept))
    return Categories(tuple(column.levels[at] for at in kept), ranks[column.codes])


def _told_apart_by_case(keys: dict[str, float | str]) -> list[str]:
    """Genotypes like AA, Aa and aa, and any words that would otherwise all be one level."""
    words = [text for text, key in keys.items() if isinstance(key, str) and not is_yes_or_no(text)]
    if len(set(keys.values())) == 1:
        return words
    pairs = [text for text in words if _ALLELE_PAIRS.fullmatch(text)]
    return pairs if any(not (text.isupper() or text.islower()) for text in pairs) else []


def _shown(key: float | str, spelling: str) -> str:
    whole = isinstance(key, float) and key.is_integer() and not spelling.lstrip("+-").isdigit()
    return str(int(key)) if whole else spelling


def _natural_order(key: float | str) -> tuple[float, list[str], str]:
    """Numbers by size, then words, with "week 2" before "week 10", and - and ± before +."""
    if isinstance(key, float):
        return key, [], ""
    if key in DASHES or key in TRACES:
        return np.inf, [] if key in DASHES else [""], key
    return (
        np.inf,
        [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", key)],
        key,
    )
