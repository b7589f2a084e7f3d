"""The values of a model's factors, under the names that are printed."""

from dataclasses import dataclass

import numpy as np

from report.dataset.categories import Categories, level_key
from report.dataset.columns import Column, is_missing
from report.dataset.dataset import Imputed, Mask, Reason
from report.dataset.expressions import Scope, evaluate_factor
from report.dataset.formula import SETTING, Model
from report.dataset.impute import Filler, filled_scope, learn_fillers
from report.dataset.inputs import Inputs
from report.dataset.syntax import Expression, mistake
from report.reading import Table
from report.reading.text import quote
from report.settings import DataSettings

_USELESS = {
    "constant": "has only one value in the rows used",
    "empty": "has no value in the rows used",
    "rare": "has fewer than two levels of three rows or more, and the fit would give them away",
}


@dataclass(eq=False)
class Factors:
    expressions: dict[str, Expression]
    values: dict[str, Column]
    products: list[tuple[str, ...]]
    # The categorical ones whose rare levels must not be printed.
    guarded: set[str]
    # Those that were asked for by name.
    named: set[str]
    scope: Scope
    fillers: dict[str, Filler]

    @classmethod
    def of(
        cls,
        model: Model,
        columns: dict[str, Column],
        inputs: Inputs,
        table: Table,
        settings: DataSettings,
        rows: Mask,
    ) -> "Factors":
        """Those whose `columns` could be read, as they are in `rows`."""
        products = [p for p in model.products if all(f.columns[0] in columns for f in p)]
        names = _names(list(dict.fromkeys(f for product in products for f in product)), inputs)
        expressions = {name: factor for factor, name in names.items()}
        fillers = learn_fillers(columns, names, rows) if settings.impute else {}
        scope = filled_scope(table, columns, fillers)
        values = {name: evaluate_factor(f, scope, rows) for name, f in expressions.items()}
        guarded = {
            name
            for name, factor in expressions.items()
            if isinstance(values[name], Categories)
            and not inputs.declared.issuperset(factor.columns)
            if factor.is_column or factor.is_column_as_categories or not settings.public
        }
        named = {name for name, f in expressions.items() if f.columns[0] in model.named}
        named_products = [tuple(names[factor] for factor in product) for product in products]
        return cls(expressions, values, named_products, guarded, named, scope, fillers)

    @property
    def columns(self) -> set[str]:
        return {name for factor in self.expressions.values() for name in factor.columns}

    @property
    def crossings(self) -> dict[str, tuple[str, ...]]:
        """The interactions whose rare combinations of levels must not be printed."""
        found: dict[frozenset[str], tuple[str, ...]] = {}
        for product in self.products:
            crossing = tuple(name for name in product if isinstance(self.values[name], Categories))
            if len(crossing) > 1 and self.guarded.intersection(crossing):
                found.setdefault(frozenset(crossing), crossing)
        return {":".join(crossing): crossing for crossing in found.values()}

    def leave_out(self, names: set[str]) -> None:
        self.products = [product for product in self.products if names.isdisjoint(product)]
        for name in self.values.keys() - {name for product in self.products for name in product}:
            del self.values[name], self.expressions[name]
        used = self.columns
        self.fillers = {name: filler for name, filler in self.fillers.items() if name in used}

    def gaps(self, rows: Mask) -> dict[str, int]:
        """In how many of `rows` each column leaves a factor without a value."""
        found: dict[str, Mask] = {}
        for name, factor in self.expressions.items():
            if (lacking := is_missing(self.values[name]) & rows).any():
                for column in factor.columns:
                    cause = lacking & is_missing(self.scope.columns[column])
                    found[column] = cause | found.get(column, False)
        return {column: int(cause.sum()) for column, cause in found.items()}

    def zeros(self, name: str, rows: Mask) -> int:
        column = self.scope.unfilled[name]
        if isinstance(column, Categories):
            return int(
                column.counts(rows)[[level_key(level) == 0 for level in column.levels]].sum()
            )
        return int(np.count_nonzero(column[rows] == 0))

    def imputed(self, rows: Mask) -> tuple[Imputed, ...]:
        return tuple(
            Imputed(name, filler.commonest, is_missing(self.scope.unfilled[name])[rows])
            for name, filler in self.fillers.items()
        )


def refuse_useless(reasons: dict[str, Reason], named: set[str] | frozenset[str]) -> None:
    """What a formula names is never left out, since its interactions would go with it."""
    for name, reason in reasons.items():
        if name in named:
            raise mistake(SETTING, f"{quote(name)} {_USELESS[reason]}. Take it out of the formula.")


def _names(factors: list[Expression], inputs: Inputs) -> dict[Expression, str]:
    """C(rank) is called rank, unless the formula has rank itself too."""
    plain = {factor.text for factor in factors if factor.is_column}
    names, taken = {}, set(plain)
    for factor in factors:
        name = factor.text
        if not factor.is_column:
            renamed = factor.is_column_as_categories and factor.columns[0] not in plain
            name = first = factor.columns[0] if renamed else inputs.printable(name)
            # Hidden values make different factors look alike.
            others = (f"{first} ({count})" for count in range(2, len(factors) + 2))
            while name in taken:
                name = next(others)
            taken.add(name)
        names[factor] = name
    return names
