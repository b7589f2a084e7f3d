"""The target column as classes."""

import json
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from report.dataset.categories import (
    Categories,
    find_level,
    in_order_of_codes,
    level_key,
    read_categories,
)
from report.dataset.dataset import FEWEST_ROWS
from report.dataset.missing import MissingCodes
from report.dataset.polarity import affirmative, named_by, respelt
from report.errors import InputError, suggest
from report.reading import Table
from report.reading.limits import MAX_CLASSES
from report.reading.numbers import Mark
from report.reading.text import quote, quote_some

_MANY = 1000
REST = "(rest)"


@dataclass(frozen=True, eq=False)
class Labels(Categories):
    """Of two classes the negative comes first. More stand in natural order."""

    # The classes that `positive` made into one.
    merged: tuple[str, ...] = ()


def read_target(
    table: Table, name: str, positive: str | int | bool | None, missing: MissingCodes, decimal: Mark
) -> Labels:
    cells = table.columns[name]
    if pc.count_distinct(cells[: 10 * _MANY]).as_py() > _MANY:
        cells = cells[: 10 * _MANY]  # Enough to word the error.
    labels = read_categories(cells, missing, decimal, target=True)
    if coded := table.value_labels.get(name, {}):
        labels = in_order_of_codes(labels, coded, missing)
        positive = next((label for label, code in coded.items() if code == positive), positive)
    levels, codes = labels.levels, labels.codes
    if fault := _fault(table, name, labels, decimal):
        raise InputError(
            f"{table.file}: the target, column {quote(name)}, {fault} To choose another column, "
            f"use --target.{_candidates(table, name, missing)}"
        )
    if positive is not None:
        chosen = _named_positive(table.file, name, levels, positive)
    elif len(levels) == 2:
        zero_one = list(map(coded.get, levels)) == [0, 1]
        chosen = 1 if zero_one else _default_positive(name, *levels)
    else:
        return Labels(levels, codes)
    rest = levels[:chosen] + levels[chosen + 1 :]
    codes = np.where(codes < 0, codes, codes == chosen)
    if len(rest) == 1:
        return Labels((*rest, levels[chosen]), codes)
    return Labels((REST, levels[chosen]), codes, rest)


def _default_positive(name: str, first: str, second: str) -> int:
    if isinstance(level_key(first), float) and isinstance(level_key(second), float):
        return 1
    if (by_heading := named_by(name, first, second)) is not None:
        return by_heading
    by_meaning = affirmative(first, second)
    return 1 if by_meaning is None else by_meaning


def _named_positive(file: str, name: str, levels: tuple[str, ...], positive: str | int) -> int:
    if (at := find_level(levels, positive)) is not None:
        return at
    raise InputError(
        f"{file}: `positive` is {quote(str(positive))}, but column {quote(name)} holds "
        f"{quote_some(levels)}. {suggest(str(positive), levels)}",
        "data.positive",
    )


def _fault(table: Table, name: str, labels: Categories, decimal: Mark) -> str | None:
    """Why the labels are no classes."""
    levels, counts = labels.levels, labels.counts()
    if len(levels) == 2:
        return None
    frequent = np.argsort(-counts, kind="stable")
    found = ", ".join(f"{quote(levels[at])} ({counts[at]:,}×)" for at in sorted(frequent[:6]))
    if not levels:
        return "needs at least two values but has none."
    if len(levels) == 1:
        blanks = " Empty cells count as missing, not as a class." * bool((labels.codes < 0).any())
        return f"needs at least two values but has only {found}.{blanks} Add rows of another class."

    has = f"has {found}, …" if len(levels) > 6 else f"has {found}"
    keys = [level_key(level, decimal) for level in levels]
    numbers = [key for key in keys if isinstance(key, float)]
    rare = counts < FEWEST_ROWS
    fractions = [isinstance(key, float) and not key.is_integer() for key in keys]
    # One stray fraction beside two classes is a slip too.
    slip = rare.sum() == 1 and len(levels) == 3 and sum(fractions) < 2
    if len(levels) > MAX_CLASSES or (any(fractions) and not slip):
        what = "fractions" if any(fractions) else f"over {MAX_CLASSES} values"
        if len(numbers) > len(levels) / 2:
            # The median row's value, unless every row would reach it.
            middle = np.searchsorted(counts[: len(numbers)].cumsum(), counts.sum() / 2)
            condition = f">= {numbers[int(np.clip(middle, 1, len(numbers) - 1))]:.12g}"
        else:
            condition = f"== {levels[frequent[0]]!r}"
        column = name if name.isidentifier() else f"`{name}`"
        formula = json.dumps(f"I({column} {condition}) ~ .", ensure_ascii=False)
        return (
            f"holds {what}, which are no classes: it {has}. To split it in two, put a line such "
            f"as formula = {formula} under [data] in lab.toml, in place of `target`."
        )
    if rare.any():
        line = table.lines[np.argmax(labels.codes == frequent[-1])]
        return (
            f"{has}. {quote(levels[frequent[-1]])}, first on {table.line_word} {line}, has too few "
            f"rows to be a class (it needs {FEWEST_ROWS}); correct it, or list it in `missing` in "
            "lab.toml."
        )
    if respelt(levels):
        return f"{has}, of which some are spellings of one answer. Spell each in one way."
    return None


def _candidates(table: Table, name: str, missing: MissingCodes) -> str:
    binary = [
        other
        for other, cells in table.columns.items()
        if other != name and _has_two_levels(cells[:_MANY], missing)
    ]
    return f" Columns with two values: {quote_some(binary)}." if binary else ""


def _has_two_levels(cells: pa.ChunkedArray, missing: MissingCodes) -> bool:
    few = pc.count_distinct(cells).as_py() <= 20
    return few and len(read_categories(cells, missing, ".", target=True).levels) == 2
