"""Which rows are used: those that are complete, and in no level too rare to print."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from report.dataset.categories import Categories
from report.dataset.columns import Column, is_missing, uninformative
from report.dataset.dataset import FEWEST_ROWS, Mask, Reason
from report.dataset.privacy import FEWEST_POOLED_ROWS, crossed, rare_rows
from report.errors import InputError
from report.reading.text import quote


@dataclass(frozen=True, eq=False)
class Selection:
    rows: Mask
    # The columns that say nothing on these rows.
    useless: dict[str, Reason]
    # The rows that each column's rare levels cost.
    rare: dict[str, Mask]
    # How many combinations of levels were too rare, for each interaction that had any.
    rare_combinations: dict[str, int]


def select_rows(
    file: str,
    target: str,
    labels: Categories,
    columns: dict[str, Column],
    guarded: Collection[str],
    named: Collection[str],
    crossings: dict[str, tuple[str, ...]],
) -> Selection:
    """`guarded` names the categorical columns whose rare levels must not be printed.

    The `named` ones were asked for, and stay however many rows they cost. `crossings` are the
    interactions in which a rare combination of levels counts as a rare level.
    """
    labelled = labels.codes >= 0

    def useless_on(rows: Mask, names: Collection[str]) -> dict[str, Reason]:
        found = ((name, _useless(columns[name], rows, name in guarded)) for name in names)
        return {name: reason for name, reason in found if reason}

    def crossed_on(rows: Mask, names: tuple[str, ...]) -> Categories:
        parts = [
            (c, name in guarded) for name in names if isinstance(c := columns[name], Categories)
        ]
        return crossed(parts, rows)

    dropped = useless_on(labelled, [name for name in columns if name in guarded])
    gaps = {name: gap for name, c in columns.items() if (gap := is_missing(c) & labelled).any()}
    rare: dict[str, Mask] = {}
    combinations: Counter[str] = Counter()
    while True:
        if not rare:
            combinations.clear()
        used = [name for name in columns if name not in dropped]
        costs = {
            n: gaps.get(n, False) | rare.get(n, False)
            for n in (*used, *crossings)
            if n in gaps or n in rare
        }
        lost = {name: np.asarray(cost) for name, cost in costs.items()}
        rows = labelled.copy()
        for cost in lost.values():
            rows &= ~cost
        spare = [name for name in lost if name not in named and name in columns]
        if 2 * rows.sum() < labelled.sum() and spare and len(used) > 1:
            dropped[max(spare, key=lambda name: int(lost[name].sum()))], rare = "sparse", {}
            continue
        # A column that is recorded for one class alone would cost the whole of the other.
        one_sided = (n for n in spare if n in gaps and not labels.counts(~gaps[n]).all())
        if len(used) > 1 and not labels.counts(rows).all() and (one := next(one_sided, "")):
            dropped[one], rare = "sparse", {}
            continue
        if not rows.any():
            flat: dict[str, Reason] = {}
            break
        flat = {} if rows.all() else useless_on(rows, used)
        # A column that is left out must not cost rows, and those rows may revive the others.
        if costly := next((name for name in flat if name in lost), None):
            dropped[costly], rare = flat[costly], {}
            continue
        unpooled = {
            name: found
            for name in used
            if name in guarded and name not in flat and isinstance(c := columns[name], Categories)
            if 0 < (found := rare_rows(c, rows)).sum() < FEWEST_POOLED_ROWS
        }
        for name, parts in crossings.items():
            if not unpooled and not any(part in dropped or part in flat for part in parts):
                cells = crossed_on(rows, parts)
                if (found := rare_rows(cells, rows)).any():
                    unpooled[name] = found
                    combinations[name] += int(np.count_nonzero(cells.counts(found)))
        if not unpooled:
            break
        # Losing these rows may make further levels rare.
        rare |= {name: found | rare.get(name, False) for name, found in unpooled.items()}
    if not (counts := labels.counts(rows)).all():
        empty = int(counts.argmin())
        cause = max(lost, key=lambda name: int(lost[name][labels.codes == empty].sum()))
        raise InputError(
            f"{file}: every row where {quote(target)} is {quote(labels.levels[empty])} has a "
            f"missing cell or a rare level, most often in column {quote(cause)}. Fill it in, or "
            'in lab.toml set impute = "median" or leave the column out.'
        )
    return Selection(rows, dropped | flat, rare, dict(combinations))


def _useless(column: Column, rows: Mask, guarded: bool) -> Reason | None:
    if reason := uninformative(column, rows):
        return reason
    if guarded and isinstance(column, Categories):
        return "rare" if np.count_nonzero(column.counts(rows) >= FEWEST_ROWS) < 2 else None
    return None
