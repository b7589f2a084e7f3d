"""The levels of each categorical factor as they are printed, the reference first."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from report.dataset.categories import Categories, Level, find_level
from report.dataset.columns import Column
from report.dataset.dataset import Encoding, RareLevels
from report.dataset.polarity import affirmative
from report.dataset.privacy import printable
from report.dataset.rows import Selection
from report.dataset.syntax import Expression, mistake
from report.errors import suggest
from report.reading.text import quote


@dataclass
class Coding:
    levels: dict[str, list[Level]] = field(default_factory=dict)
    rare: list[RareLevels] = field(default_factory=list)
    numbered: list[str] = field(default_factory=list)

    @property
    def encodings(self) -> tuple[Encoding, ...]:
        return tuple(
            Encoding(name, levels[0].label, tuple(level.label for level in levels[1:]))
            for name, levels in self.levels.items()
        )


def code_levels(
    factors: dict[str, Expression],
    values: dict[str, Column],
    guarded: set[str],
    selection: Selection,
    references: Mapping[str, str | float],
) -> Coding:
    """`references` gives the chosen level by column."""
    coding, rows, unused = Coding(), selection.rows, set(references)
    for name, column in values.items():
        if not isinstance(column, Categories):
            continue
        factor = factors[name]
        if name in guarded:
            levels, numbered = printable(factor.columns, column, rows)
            coding.numbered += [name] * numbered
        else:
            present = (column.levels[at] for at in np.flatnonzero(column.counts(rows)))
            levels = [Level(level, (level,)) for level in present]
        if name in selection.rare:
            coding.rare.append(
                RareLevels(name, int(np.count_nonzero(column.counts(selection.rare[name]))))
            )
        if (pool := levels[-1]).pooled:
            size = int(pool.holds(column)[rows].sum())
            coding.rare.append(RareLevels(name, len(pool.members), f"{name}={pool.label}", size))
        source = factor.columns[0]
        if source in references and (factor.is_column or factor.is_column_as_categories):
            first = _chosen(source, levels, references[source])
            unused.discard(source)
        else:
            # The "no" of a yes-or-no pair, or else the first.
            first = int(len(levels) == 2 and affirmative(levels[0].label, levels[1].label) == 0)
        coding.levels[name] = [levels.pop(first), *levels]
    for name in sorted(unused & values.keys()):
        raise mistake(
            "data.reference", f"{quote(name)} holds numbers. List it in `categorical` too."
        )
    coding.rare += [RareLevels(name, count) for name, count in selection.rare_combinations.items()]
    return coding


def _chosen(column: str, levels: list[Level], wanted: str | float) -> int:
    names = [level.members[0] for level in levels if not level.pooled]
    if (at := find_level(names, wanted)) is None:
        raise mistake(
            "data.reference",
            f"{quote(str(wanted))} is not a level of {quote(column)} in the rows used, or is too "
            f"rare. {suggest(str(wanted), names)}",
        )
    return at
