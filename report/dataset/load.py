"""From a file and the data settings to a Dataset."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from report.dataset.categories import Categories
from report.dataset.dataset import FEWEST_ROWS, Dataset, LeftOut, Mask
from report.dataset.factors import Factors, refuse_useless
from report.dataset.impute import TermRefill
from report.dataset.inputs import Inputs
from report.dataset.levels import Coding, code_levels
from report.dataset.missing import is_marker
from report.dataset.model import choose_model
from report.dataset.pruning import check_made_terms, prune
from report.dataset.rows import select_rows
from report.dataset.terms import fill_matrix, list_terms
from report.errors import InputError
from report.reading import Table, read_observations
from report.reading.limits import MAX_TERMS, check_limit
from report.reading.text import quote
from report.settings import DataSettings


def load_dataset(
    path: Path, settings: DataSettings, prepare: Callable[[Table], Table] | None = None
) -> Dataset:
    table = read_observations(path, settings)
    if prepare and len(table):
        table = prepare(table)
    return shape_table(table, settings)


def shape_table(table: Table, settings: DataSettings) -> Dataset:
    """Uses the table up: each column's text is freed once it is read."""
    file, order = table.file, table.names
    if not len(table):
        raise InputError(f"{file} has column names but no rows of data.")
    excluded = {table.find(name, "data.exclude") for name in settings.exclude}
    suspects = dict.fromkeys(table.find(n, "data.suspect_zeros") for n in settings.suspect_zeros)
    references = {table.find(n, "data.reference"): v for n, v in settings.reference.items()}
    model, inputs = choose_model(table, settings, excluded), Inputs(table, settings)
    wanted, where = inputs.filter()
    target, labels = inputs.target(model.target, wanted)
    columns, reasons = inputs.features(model)
    factors = Factors.of(model, columns, inputs, table, settings, labels.codes >= 0)
    del columns

    crossings = {} if settings.public else factors.crossings
    if settings.formula:
        refuse_useless(reasons, model.named)
    selection = select_rows(
        file, target, labels, factors.values, factors.guarded, factors.named, crossings
    )
    rows = selection.rows
    if settings.formula:
        refuse_useless(selection.useless, factors.named)
    factors.leave_out(set(selection.useless))
    used = factors.columns
    reasons |= selection.useless
    reasons.update((name, "excluded") for name in excluded)
    unused = (name for name in order if name not in used and name not in model.target.columns)
    left_out = tuple(LeftOut(name, reasons.get(name, "unselected")) for name in unused)
    if not used:
        raise InputError(_no_features(file, target, left_out))
    if not settings.public:
        _check_class_sizes(file, target, labels, rows)

    gaps = factors.gaps(wanted) | {target: int((wanted & (labels.codes < 0)).sum())}
    for name, lost in selection.rare.items():
        gaps[name] = gaps.get(name, 0) + int(lost.sum())
    zeros = tuple((name, factors.zeros(name, rows)) for name in suspects if name in used)
    coding = code_levels(
        factors.expressions, factors.values, factors.guarded, selection, references
    )
    terms = list_terms(file, factors.products, coding.levels)
    if (classes := len(labels.levels)) > 2:
        what = f"coefficients ({classes} classes times {len(terms) + 1:,} terms)"
        check_limit(file, classes * (len(terms) + 1), MAX_TERMS, what, "Use fewer columns.")
    imputed, refill = factors.imputed(rows), None
    if imputed:
        refill = TermRefill.of(factors.scope, factors.fillers, factors.expressions, terms)
    # The matrix takes the place of the columns, which nothing else may hold on to.
    factors.scope = replace(factors.scope, columns={}, unfilled={})
    matrix = fill_matrix(file, terms, factors.values, rows)
    check_made_terms(matrix, terms, factors, public=settings.public)
    matrix, names, needless = prune(matrix, terms)
    accounts = [name for name in order if name in used and name in inputs.missing.accounts]
    return Dataset(
        features=matrix,
        y=labels.codes[rows].astype(np.float64),
        names=names,
        target=target,
        classes=labels.levels,
        merged=labels.merged,
        rows_read=len(rows),
        missing=tuple((n, gaps[n]) for n in dict.fromkeys([*order, *gaps]) if gaps.get(n)),
        left_out=left_out + needless,
        encoded=coding.encodings,
        zeros=zeros,
        rare=tuple(coding.rare),
        rare_rows=int(np.any([*selection.rare.values()], axis=0).sum()),
        numbered=tuple(coding.numbered),
        markers=_markers(accounts, coding),
        reading_notes=table.notes,
        formula=inputs.printable(settings.formula or ""),
        where=where,
        imputed=imputed,
        columns=order,
        lines=table.lines[rows],
        refill=refill and refill.subset(rows),
    )


def _markers(accounts: list[str], coding: Coding) -> tuple[tuple[str, str, str], ...]:
    as_levels = (
        (name, level.label, "a level")
        for name, levels in coding.levels.items()
        for level in levels
        if is_marker(level.label)
    )
    return (*((name, "-", "0") for name in accounts), *as_levels)


def _check_class_sizes(file: str, target: str, labels: Categories, rows: Mask) -> None:
    counts = labels.counts(rows)
    if counts.min() < FEWEST_ROWS:
        raise InputError(
            f"{file}: {quote(target)} is {quote(labels.levels[counts.argmin()])} in only "
            f"{counts.min()} of the {counts.sum():,} usable rows, and the fit would give so few "
            f"away. A class needs {FEWEST_ROWS}. If the rows themselves may be published, set "
            "public = true under [data] in lab.toml."
        )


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
