"""The target column as two classes."""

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
from report.dataset.missing import MissingCodes
from report.dataset.polarity import affirmative, named_by
from report.errors import InputError, suggest
from report.reading import Table
from report.reading.numbers import Mark
from report.reading.text import quote, quote_some

_MANY = 1000


def read_target(
    table: Table, name: str, positive: str | int | bool | None, missing: MissingCodes, decimal: Mark
) -> Categories:
    """The labels, with the negative class first."""
    cells = table.columns[name]
    if pc.count_distinct(cells[: 10 * _MANY]).as_py() > _MANY:
        cells = cells[: 10 * _MANY]  # Enough to word the error.
    labels = read_categories(cells, missing, decimal, target=True)
    if codes := table.value_labels.get(name, {}):
        labels = in_order_of_codes(labels, codes, missing)
        positive = next((label for label, code in codes.items() if code == positive), positive)
    if len(labels.levels) != 2:
        raise InputError(_not_two_classes(table, name, labels, missing))
    first, second = labels.levels
    if positive is None:
        zero_one = (codes.get(first), codes.get(second)) == (0, 1)
        chosen = 1 if zero_one else _default_positive(name, first, second)
    else:
        chosen = _named_positive(table.file, name, labels.levels, positive)
    if chosen == 1:
        return labels
    return Categories((second, first), np.where(labels.codes < 0, labels.codes, 1 - labels.codes))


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


def _not_two_classes(table: Table, name: str, labels: Categories, missing: MissingCodes) -> str:
    counts = labels.counts()
    frequent = np.argsort(-counts, kind="stable")
    found = ", ".join(
        f"{quote(labels.levels[at])} ({counts[at]:,}×)" for at in sorted(frequent[:6])
    )
    message = f"{table.file}: the target, column {quote(name)}, needs exactly two values but has "
    if len(counts) < 2:
        blanks = (
            " Empty cells count as missing, not as a class." if (labels.codes < 0).any() else ""
        )
        message += f"only {found}.{blanks} Add rows of the other class." if found else "none."
    elif len(counts) > 6:
        message += f"many: {found}, …."
    else:
        line = table.lines[np.argmax(labels.codes == frequent[-1])]
        message += (
            f"{len(counts)}: {found}. {quote(labels.levels[frequent[-1]])} is first on "
            f"{table.line_word} {line}; correct it, or list it in `missing` in lab.toml."
        )
    binary = [
        other
        for other, cells in table.columns.items()
        if other != name and _has_two_levels(cells[:_MANY], missing)
    ]
    candidates = f" Columns with two values: {quote_some(binary)}." if binary else ""
    return f"{message} To choose another column, use --target.{candidates}"


def _has_two_levels(cells: pa.ChunkedArray, missing: MissingCodes) -> bool:
    few = pc.count_distinct(cells).as_py() <= 20
    return few and len(read_categories(cells, missing, ".", target=True).levels) == 2
