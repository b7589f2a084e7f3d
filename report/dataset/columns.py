"""What each column is: numbers, categories, or something to leave out."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report.dataset import dates, identifiers
from report.dataset.categories import Categories, in_order_of_codes, read_categories
from report.dataset.dataset import Reason, Rows
from report.dataset.missing import MissingCodes
from report.dataset.numeric import Numbers, read_numbers
from report.errors import InputError
from report.reading import Table
from report.reading.decimal_marks import DecimalMarks
from report.reading.limits import MAX_TERMS, check_limit
from report.reading.numbers import is_number
from report.reading.text import clean, fold, name_words, quote

Column = Numbers | Categories

_SAMPLE = 40


def read_column(
    table: Table,
    name: str,
    missing: MissingCodes,
    marks: DecimalMarks,
    *,
    chosen: bool,
    categorical: bool,
) -> Column | Reason:
    """A column's values, or why it is left out. No guess leaves out a `chosen` one."""
    cells, words = table.columns[name], name_words(name)
    sample = _sample(cells, missing)
    guess = not (chosen or categorical)
    if guess and sample and identifiers.surely_identifies(words, sample):
        return "identifier"

    def if_few_levels() -> Categories | None:
        column = None if _too_varied(cells) else read_categories(cells, missing, ".")
        return column if column and identifiers.has_few_levels(column) else None

    codes = table.value_labels.get(name)
    is_declared = categorical or codes is not None
    if sample and not is_declared and (role := _apparent_role(words, sample)):
        if (few := if_few_levels()) or guess:
            return few or role
        if dates.are_written_dates(sample):
            raise InputError(
                f"{table.file}: column {quote(name)} holds dates. Turn them into numbers, such "
                "as days since the start, or take the column out of `features` in lab.toml."
            )
    if guess and sample and not any(map(is_number, sample)) and _too_varied(cells):
        return "identifier"
    decimal = marks.of(name)
    values = None if is_declared else read_numbers(table, name, missing, decimal)
    if values is not None:
        if reason := uninformative(values):
            return reason
        if role := identifiers.numeric_role(words, values):
            return if_few_levels() or (role if guess else values)
        return values
    if not guess:
        what, fix = f"categories in column {quote(name)}", "Leave it out, or merge categories."
        check_limit(table.file, pc.count_distinct(cells).as_py(), MAX_TERMS, what, fix)
    column = read_categories(cells, missing, decimal, declared=is_declared)
    if codes:
        column = in_order_of_codes(column, codes, missing)
    if reason := uninformative(column):
        return reason
    return "identifier" if guess and identifiers.levels_identify(words, column) else column


def _apparent_role(words: str, sample: list[str]) -> Reason | None:
    """What the column is, unless it turns out to have only a few levels."""
    if dates.are_written_dates(sample):
        return "date"
    if identifiers.are_labels(words, sample):
        return "identifier"
    return "date" if dates.are_numeric_dates(words, sample) else None


def is_missing(column: Column) -> NDArray[np.bool_]:
    return column.codes < 0 if isinstance(column, Categories) else np.isnan(column)


def take(column: Column, rows: Rows) -> Column:
    if isinstance(column, Categories):
        return Categories(column.levels, column.codes[rows])
    return column[rows]


def uninformative(column: Column, rows: NDArray[np.bool_] | slice = slice(None)) -> Reason | None:
    if isinstance(column, Categories):
        levels = np.count_nonzero(column.counts(rows))
        return None if levels > 1 else "constant" if levels else "empty"
    values = column[rows]
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return "empty" if np.isnan(low) else "constant" if low == high else None


def _sample(cells: pa.ChunkedArray, missing: MissingCodes) -> list[str]:
    """Some filled cells, from all over the column."""
    step = max(1, len(cells) // _SAMPLE)
    spread = pa.array([cells[at] for at in range(0, len(cells), step)], cells.type)
    sample = _filled(spread, missing)
    if len(sample) < len(spread) / 4:
        sample = _filled(cells.unique()[:_SAMPLE], missing)
    return sample


def _filled(cells: pa.Array, missing: MissingCodes) -> list[str]:
    texts = (clean(cell or "") for cell in cells.cast(pa.string()).to_pylist())
    return [text for text in texts if fold(text) not in missing.among_numbers]


def _too_varied(cells: pa.ChunkedArray) -> bool:
    """Spares a million names from being cleaned one by one."""
    return bool(pc.count_distinct(cells[:50_000]).as_py() > 10 * identifiers.MAX_LEVELS)
