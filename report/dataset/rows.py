"""Which rows are complete enough to be used."""

import numpy as np
from numpy.typing import NDArray

from report.dataset.categories import Categories
from report.dataset.columns import Column, is_missing, uninformative
from report.errors import InputError
from report.reading.text import quote


def complete_rows(
    file: str, target: str, labels: Categories, columns: dict[str, Column]
) -> tuple[NDArray[np.bool_], list[str]]:
    """The rows to use, and the columns that are constant on them."""
    labelled = labels.codes >= 0
    gaps = {name: gap for name, c in columns.items() if (gap := is_missing(c) & labelled).any()}
    constant: list[str] = []
    while True:
        rows = labelled.copy()
        for gap in gaps.values():
            rows &= ~gap
        if 2 * rows.sum() < labelled.sum():
            raise InputError(_too_sparse(file, gaps, int(rows.sum()), int(labelled.sum())))
        if rows.all():
            return rows, constant
        flat = [n for n, c in columns.items() if n not in constant and uninformative(c, rows)]
        # A column that is left out must not cost rows, and those rows may revive the others.
        costly = next((name for name in flat if name in gaps), None)
        if costly is None:
            break
        constant.append(costly)
        del gaps[costly]
    if not (counts := labels.counts(rows)).all():
        lost = int(counts.argmin())
        cause = max(gaps, key=lambda name: int(gaps[name][labels.codes == lost].sum()))
        raise InputError(
            f"{file}: every row where {quote(target)} is {quote(labels.levels[lost])} has a "
            f"missing cell, most often in column {quote(cause)}. Fill it in, or list the other "
            "columns in `features` in lab.toml."
        )
    return rows, constant + flat


def _too_sparse(file: str, gaps: dict[str, NDArray[np.bool_]], left: int, total: int) -> str:
    causes = []
    remaining = sorted(gaps, key=lambda name: int(gaps[name].sum()))
    # Name only as many columns as must go for half of the rows to stay.
    lost = np.zeros_like(gaps[remaining[0]])
    for name in remaining:
        if 2 * (lost | gaps[name]).sum() > total:
            causes.append(f"column {quote(name)} is missing in {gaps[name].sum():,}")
        else:
            lost |= gaps[name]
    listed = ", ".join(causes[:-6:-1]) + (", …" if len(causes) > 5 else "")
    return (
        f"{file}: only {left:,} of {total:,} rows are complete, because {listed}. Fill in or "
        f"delete {'these columns' if len(causes) > 1 else 'that column'}, or list the others "
        "in `features` in lab.toml."
    )
