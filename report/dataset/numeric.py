"""A column as numbers, unless it is text. A typo among numbers is an error."""

import re
from typing import NoReturn

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report.dataset.categories import distinct_cells
from report.dataset.dataset import FEWEST_ROWS
from report.dataset.missing import MissingCodes, is_accounting_dash, may_mean_zero
from report.errors import InputError, to_paste
from report.reading import Table
from report.reading.numbers import Mark, as_floats, parse_plain, parse_quantity
from report.reading.text import fold, quote

Numbers = NDArray[np.float64]

# Sums of squares of anything larger would overflow.
MAX_MAGNITUDE = 1e100
# A number without the unit that is this many times outside the others is in another unit.
FAR_OUTSIDE = 10
_OPEN_ENDED = re.compile(r"[<>≤≥]=?\d+|\d+(\+|(or)?more|\D?이상)|more|\d+[-~]\d+")
_WITH_SUFFIX = re.compile(r"[-+]?\d[\d.,]*(\D{1,10})")
_INFINITE = re.compile(r"[-+]?(inf|infinity|∞)")


def read_numbers(table: Table, name: str, missing: MissingCodes, decimal: Mark) -> Numbers | None:
    """The values, with NaN where missing; None if the column is text."""
    cells = table.columns[name]
    if cells.type == pa.string():
        values = parse_plain(cells, decimal)
        if not _fill_in_the_rest(table, name, values, missing, decimal):
            return None
    else:
        values = as_floats(cells)
    for code in missing.numbers:
        values[values == code] = np.nan
    if (huge := np.abs(values) > MAX_MAGNITUDE).any():
        problem = "is infinite or too large. Correct it, or leave the cell empty."
        _refuse(table, name, int(huge.argmax()), problem)
    return values


def _fill_in_the_rest(
    table: Table, name: str, values: Numbers, missing: MissingCodes, decimal: Mark
) -> bool:
    """Parse the cells that were not plain numbers, and tell whether the column is numeric."""
    unread = np.isnan(values)
    if not unread.any():
        return True
    rows = np.flatnonzero(unread)
    texts, positions = distinct_cells(table.columns[name].filter(unread))
    parsed, units = np.full(len(texts), np.nan), np.full(len(texts), "", dtype=object)
    is_word = np.zeros(len(texts), dtype=bool)
    sample = table.columns[name][:200].to_pylist()
    markers, has_dashes = [], False
    for at, text in enumerate(texts):
        if (folded := fold(text)) in missing.listed:
            continue
        if is_accounting_dash(text, sample):
            parsed[at], has_dashes = 0, True
        elif folded in missing.among_numbers:
            markers.append(at)
        elif quantity := parse_quantity(text, decimal):
            parsed[at], units[at] = quantity
        elif _INFINITE.fullmatch(folded):
            parsed[at] = np.inf
        else:
            is_word[at] = True
    values[rows] = parsed[positions]
    if len(typos := rows[is_word[positions]]):
        counts = np.bincount(positions)
        if _is_text(values, {texts[at]: int(counts[at]) for at in np.flatnonzero(is_word)}):
            return False
        _refuse_typos(table, name, typos)
    if units.any():
        _check_one_unit(table, name, values, rows, units[positions])
    for at in markers:
        if may_mean_zero(texts[at], values, sample):
            _refuse_marker(table, name, int(rows[positions == at][0]), texts[at])
    if has_dashes:
        missing.accounts.add(name)
    return True


def _is_text(values: Numbers, words: dict[str, int]) -> bool:
    """`words` counts each cell that is no number."""
    word_cells = sum(words.values())
    numbers = values[~np.isnan(values)]
    distinct = len(np.unique(numbers))
    if distinct <= 10 and all(_OPEN_ENDED.fullmatch(fold(word)) for word in words):
        return word_cells > 1  # A scale such as 0, 1, 2, 3+.
    if distinct <= 10 and sum(count >= FEWEST_ROWS for count in words.values()) >= 3:
        return True  # As many words as J, Q and K are levels, not typos or codes for a gap.
    suffixes = [match[1] for word in words if (match := _WITH_SUFFIX.fullmatch(fold(word)))]
    if len(suffixes) > max(12, len(words) / 2) and len(set(suffixes)) <= 2:
        return False  # Measurements in a unit that is not known, such as 120 mmHg.
    if len(numbers) < word_cells:
        return distinct < max(5, 2 * len(words))
    # Codes, such as ticket numbers, of which many have letters.
    whole = bool((numbers == np.floor(numbers)).all())
    return whole and len(words) >= max(20, distinct / 5)


def _refuse_typos(table: Table, name: str, rows: NDArray[np.intp]) -> NoReturn:
    more = f" ({len(rows) - 1:,} more in this column)" if len(rows) > 1 else ""
    fix = "Correct it, or list it in `missing`, or the column in `categorical`, in lab.toml."
    if rows[0] == 0:
        fix += " If this row holds units or a second header, delete it."
    if len(rows) >= FEWEST_ROWS:
        cell = str(table.columns[name][int(rows[0])].as_py()).strip()
        options = to_paste("data.missing", [cell]), to_paste("data.categorical", [name])
        fix += f" As options: {' or '.join(options)}"
    _refuse(table, name, int(rows[0]), f"is not a number{more}. {fix}")


def _refuse_marker(table: Table, name: str, row: int, marker: str) -> NoReturn:
    fix = f'Write 0 in its place, or set missing = ["{marker.strip()}"] under [data] in lab.toml'
    option = to_paste("data.missing", [marker.strip()])
    if fold(marker) == "none":
        fix += ", or list the column in `categorical`"
    _refuse(table, name, row, f"may mean 0 or a missing value. {fix}. As an option: {option}")


def _check_one_unit(
    table: Table, name: str, values: Numbers, rows: NDArray[np.intp], units: NDArray[np.object_]
) -> None:
    has_unit = units != ""
    unit = units[has_unit][0]
    bare = np.abs(values) > 0
    bare[rows[has_unit]] = False
    if len(other := rows[has_unit & (units != unit)]):
        problem = f"is not in {quote(unit)} like the cells above. Use one unit."
        _refuse(table, name, int(other[0]), problem)
    # 12% beside 0.12, or a lone 4.5g that is a slip of the finger.
    fractions = unit == "%" and bare.any() and np.abs(values[bare]).max() <= 1
    if fractions or bare.sum() > has_unit.sum():
        problem = "has a unit that other cells lack. Write the whole column in one way."
        _refuse(table, name, int(rows[has_unit][0]), problem)
    sizes = np.abs(values)
    low, high = sizes[rows[has_unit]].min(), sizes[rows[has_unit]].max()
    if (far := bare & ((sizes > FAR_OUTSIDE * high) | (sizes < low / FAR_OUTSIDE))).any():
        problem = f"has no unit, and is far from the cells in {quote(unit)}. Use one unit."
        _refuse(table, name, int(far.argmax()), problem)


def _refuse(table: Table, name: str, row: int, problem: str) -> NoReturn:
    value = quote(str(table.columns[name][row].as_py()))
    raise InputError(f"{table.where(row, name)}: {value} {problem}")
