"""Fills missing cells with the median or the commonest level, of all rows or of a fold's."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from report.dataset.categories import Categories
from report.dataset.columns import Column, is_missing, take
from report.dataset.dataset import FEWEST_ROWS, Mask, Matrix, Refill, Rows
from report.dataset.expressions import Scope, evaluate_factor
from report.dataset.syntax import Expression
from report.dataset.terms import Term
from report.reading import Table


@dataclass(frozen=True)
class Filler:
    """What one column's gaps are filled with: a number, or the code of a level."""

    value: float
    commonest: bool

    @classmethod
    def learnt(cls, column: Column, rows: Mask, *, commonest: bool) -> "Filler | None":
        known = take(column, rows & ~is_missing(column))
        values = known.codes if isinstance(known, Categories) else known
        if not len(values):
            return None
        if not (commonest or isinstance(column, Categories)):
            return cls(float(np.median(values)), commonest=False)
        distinct, counts = np.unique(values, return_counts=True)
        # Filled cells must not make a rare level look common enough to print.
        return cls(float(distinct[counts.argmax()]), True) if counts.max() >= FEWEST_ROWS else None

    def fill(self, column: Column) -> Column:
        if isinstance(column, Categories):
            return replace(column, codes=np.where(column.codes < 0, int(self.value), column.codes))
        return np.where(np.isnan(column), self.value, column)


def learn_fillers(
    columns: dict[str, Column], factors: Collection[Expression], rows: Mask
) -> dict[str, Filler]:
    """For each column with gaps in `rows` whose values the factors use."""
    valued = {name for factor in factors for name in factor.valued_columns}
    coded = {factor.columns[0] for factor in factors if factor.is_column_as_categories}
    return {
        name: filler
        for name, column in columns.items()
        if name in valued and is_missing(column)[rows].any()
        if (filler := Filler.learnt(column, rows, commonest=name in coded))
    }


def filled_scope(table: Table, columns: dict[str, Column], fillers: dict[str, Filler]) -> Scope:
    filled = {name: filler.fill(columns[name]) for name, filler in fillers.items()}
    return Scope(table, columns | filled, columns)


@dataclass(frozen=True, eq=False)
class TermRefill(Refill):
    """Keeps the columns as they were read, to make anew each term that a filled cell enters."""

    table: Table
    columns: dict[str, Column]
    fillers: dict[str, Filler]
    factors: dict[str, Expression]
    terms: tuple[Term, ...]

    @classmethod
    def of(
        cls,
        scope: Scope,
        fillers: dict[str, Filler],
        factors: dict[str, Expression],
        terms: Collection[Term],
    ) -> "TermRefill":
        touched = {name for name, factor in factors.items() if fillers.keys() & factor.columns}
        terms = tuple(term for term in terms if touched & term.factors)
        factors = {name: factors[name] for term in terms for name in term.factors}
        columns = {name: scope.unfilled[name] for f in factors.values() for name in f.columns}
        return cls(scope.table, columns, fillers, factors, terms)

    def subset(self, rows: Rows) -> "TermRefill":
        return replace(
            self,
            table=replace(self.table, lines=self.table.lines[rows]),
            columns={name: take(column, rows) for name, column in self.columns.items()},
        )

    def features(self, features: Matrix, names: tuple[str, ...], training: Mask) -> Matrix:
        fillers = {
            # A fold that knows too little of a column has nothing else to fill it with.
            name: Filler.learnt(self.columns[name], training, commonest=usual.commonest) or usual
            for name, usual in self.fillers.items()
        }
        scope, every = filled_scope(self.table, self.columns, fillers), np.ones_like(training)
        values = {name: evaluate_factor(f, scope, every) for name, f in self.factors.items()}
        features, places = features.copy(), {name: at for at, name in enumerate(names)}
        for term in self.terms:
            if term.name in places:
                term.write(features[:, places[term.name]], values)
        return features
