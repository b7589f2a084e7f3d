"""From a file and the data settings to a Dataset."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report.dataset.categories import Categories, level_key
from report.dataset.columns import Column, is_missing, read_column
from report.dataset.dataset import FEWEST_ROWS, Dataset, LeftOut, RareLevels, Reason
from report.dataset.missing import MissingCodes, is_marker
from report.dataset.privacy import printable
from report.dataset.repeats import repeated_indicators, without_columns
from report.dataset.rows import Selection, select_rows
from report.dataset.target import read_target
from report.dataset.terms import encode, fill_matrix, term_names
from report.errors import InputError
from report.reading import Table, read_table
from report.reading.decimal_marks import DecimalMarks
from report.reading.limits import MAX_TERMS, check_limit
from report.reading.text import quote
from report.settings import DataSettings


def load_dataset(path: Path, settings: DataSettings) -> Dataset:
    table = read_table(
        path, sheet=settings.sheet, encoding=settings.encoding, target=settings.target or ""
    )
    return shape_table(table, settings)


def shape_table(table: Table, settings: DataSettings) -> Dataset:
    """Uses the table up: each column's text is freed once it is read."""
    file, order = table.file, table.names
    if not len(table):
        raise InputError(f"{file} has column names but no rows of data.")
    target = order[-1] if settings.target is None else table.find(settings.target, "data.target")
    suspects = dict.fromkeys(table.find(n, "data.suspect_zeros") for n in settings.suspect_zeros)
    missing = MissingCodes(settings.missing, table.columns.values())
    marks = DecimalMarks(table, settings.decimal)
    labels = read_target(table, target, settings.positive, missing, marks.of(target))
    declared = {table.find(name, "data.categorical") for name in settings.categorical}
    columns, reasons = _read_features(table, target, settings, missing, marks)

    guarded = [n for n, c in columns.items() if isinstance(c, Categories) and n not in declared]
    selection = select_rows(
        file, target, labels, columns, guarded, tuple(columns) if settings.features else ()
    )
    rows = selection.rows
    for name, reason in selection.useless.items():
        del columns[name]
        reasons[name] = reason
    left_out = tuple(LeftOut(name, reasons[name]) for name in order if name in reasons)
    if not columns:
        raise InputError(_no_features(file, target, left_out))
    if not settings.public:
        _check_class_sizes(file, target, labels, rows)

    gaps = {name: int(is_missing(c).sum()) for name, c in {**columns, target: labels}.items()}
    for name, lost in selection.rare.items():
        gaps[name] += int(lost.sum())
    zeros = tuple((name, _zeros(columns[name], rows)) for name in suspects if name in columns)
    rare, numbered = _hide_levels(columns, guarded, selection)
    encodings = {n: encode(n, c, rows) for n, c in columns.items() if isinstance(c, Categories)}
    names = term_names(file, columns, encodings)
    markers = [(name, "-", "0") for name in columns if name in missing.accounts] + [
        (name, level, "a level")
        for name, encoding in encodings.items()
        for level in (encoding.reference, *encoding.levels)
        if is_marker(level)
    ]
    indicators = {f"{e.column}={level}" for e in encodings.values() for level in e.levels}
    matrix = fill_matrix(file, columns, encodings, rows, len(names))
    repeats = repeated_indicators(matrix, [at for at, n in enumerate(names) if n in indicators])
    left_out += tuple(LeftOut(names[at], "repeated") for at in repeats)
    names = tuple(name for at, name in enumerate(names) if at not in repeats)
    return Dataset(
        features=without_columns(matrix, repeats),
        y=labels.codes[rows].astype(np.float64),
        names=names,
        target=target,
        positive=labels.levels[1],
        negative=labels.levels[0],
        rows_read=len(rows),
        missing=tuple((name, gaps[name]) for name in order if gaps.get(name)),
        left_out=left_out,
        encoded=tuple(encodings.values()),
        zeros=zeros,
        rare=rare,
        rare_rows=int(np.any([*selection.rare.values()], axis=0).sum()),
        numbered=numbered,
        markers=tuple(markers),
    )


def _check_class_sizes(file: str, target: str, labels: Categories, rows: NDArray[np.bool_]) -> None:
    counts = labels.counts(rows)
    if counts.min() < FEWEST_ROWS:
        raise InputError(
            f"{file}: {quote(target)} is {quote(labels.levels[counts.argmin()])} in only "
            f"{counts.min()} of the {counts.sum():,} usable rows, and the fit would give so few "
            f"away. A class needs {FEWEST_ROWS}. If the rows themselves may be published, set "
            "public = true under [data] in lab.toml."
        )


def _hide_levels(
    columns: dict[str, Column], guarded: list[str], selection: Selection
) -> tuple[tuple[RareLevels, ...], tuple[str, ...]]:
    """Makes the guarded columns printable. Gives their rare levels, and those now numbered."""
    rare, numbered = [], []
    for name in guarded:
        if not isinstance(column := columns.get(name), Categories):
            continue
        if name in selection.rare:
            rare.append(
                RareLevels(name, int(np.count_nonzero(column.counts(selection.rare[name]))))
            )
        shown, is_numbered = printable(name, column, selection.rows)
        if pooled := int(np.count_nonzero(column.counts(selection.rows))) - len(shown.levels) + 1:
            rare.append(RareLevels(name, pooled, f"{name}={shown.levels[-1]}"))
        if is_numbered:
            numbered.append(name)
        columns[name] = shown
    return tuple(rare), tuple(numbered)


def _read_features(
    table: Table, target: str, settings: DataSettings, missing: MissingCodes, marks: DecimalMarks
) -> tuple[dict[str, Column], dict[str, Reason]]:
    """Takes each column out of the table once it is read, to free its text."""
    chosen = (
        None
        if settings.features is None
        else {table.find(name, "data.features") for name in settings.features}
    )
    categorical = {table.find(name, "data.categorical") for name in settings.categorical}
    if chosen and target in chosen:
        raise InputError(
            f"{table.file}: column {quote(target)} is the target. Take it out of `features`, "
            "or choose another target.",
            "data.features",
        )
    del table.columns[target]
    columns: dict[str, Column] = {}
    reasons: dict[str, Reason] = {}
    for name in table.names:
        found: Column | Reason = "unselected"
        if chosen is None or name in chosen:
            found = read_column(
                table, name, missing, marks, chosen=bool(chosen), categorical=name in categorical
            )
        if isinstance(found, str):
            reasons[name] = found
        else:
            columns[name] = found
            check_limit(table.file, len(columns), MAX_TERMS, "or more terms", "Use fewer columns.")
        del table.columns[name]
        if len(table) > 100_000:
            pa.default_memory_pool().release_unused()
    return columns, reasons


def _zeros(column: Column, rows: NDArray[np.bool_]) -> int:
    if isinstance(column, Categories):
        return int(column.counts(rows)[[level_key(level) == 0 for level in column.levels]].sum())
    return int(np.count_nonzero(column[rows] == 0))


def _no_features(file: str, target: str, left_out: tuple[LeftOut, ...]) -> str:
    if not left_out:
        return (
            f"{file} has only one column, {quote(target)}. It needs a feature too; separate "
            "the columns with commas, semicolons or tabs."
        )
    listed = ", ".join(f"{quote(item.name)} ({item.reason})" for item in left_out[:8])
    return (
        f"{file}: no column is left to predict {quote(target)} from. Left out: {listed}. "
        "Add a feature, or list the ones to use in `features` in lab.toml."
    )
