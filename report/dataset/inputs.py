"""Reads from a table what the filter, the target and the features need."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from report.dataset.categories import Categories, in_order_of_codes, read_categories
from report.dataset.columns import Column, read_column
from report.dataset.dataset import Filter, Mask, Reason
from report.dataset.expressions import Scope, evaluate, evaluate_condition
from report.dataset.formula import Model
from report.dataset.missing import MissingCodes
from report.dataset.numeric import read_numbers
from report.dataset.privacy import is_private
from report.dataset.syntax import Expression, Literal, Source, equalities, mistake, without_values
from report.dataset.target import Labels, read_target
from report.reading import Table
from report.reading.decimal_marks import DecimalMarks
from report.reading.limits import MAX_TERMS, check_limit
from report.settings import DataSettings


class Inputs:
    def __init__(self, table: Table, settings: DataSettings) -> None:
        self._table, self._settings = table, settings
        self.missing = MissingCodes(settings.missing, table.columns.values())
        self._marks = DecimalMarks(table, settings.decimal)
        self.declared = {table.find(name, "data.categorical") for name in settings.categorical}
        self._private: set[Literal] = set()

    def printable(self, text: str) -> str:
        """An expression whose columns were read, without the values that point to individuals."""
        return without_values(text, self._private)

    def filter(self) -> tuple[Mask, Filter | None]:
        """The rows that `where` keeps."""
        text, rows = self._settings.where, np.ones(len(self._table), dtype=bool)
        if text is None:
            return rows, None
        source = Source(text, "data.where", self._table)
        condition = source.expression(source.code)
        holds = evaluate_condition(condition, self._scope(condition), rows)
        if not (holds == 1).any():
            raise mistake("data.where", f"no row of {self._table.file} meets it.")
        failed, undecided = int((holds == 0).sum()), int(np.isnan(holds).sum())
        return holds == 1, Filter(self.printable(text), failed, undecided)

    def target(self, target: Expression, rows: Mask) -> tuple[str, Labels]:
        """Its name and its labels, which are missing outside `rows`."""
        table, name = self._table, target.text
        if target.is_column:
            cells, decimal = table.columns[name], self._marks.of(name)
        else:
            values = evaluate(target, self._scope(target), rows)
            cells, decimal, name = _as_cells(values), ".", self.printable(name)
        if not rows.all():
            cells = pc.if_else(rows, cells, None)
        table = replace(table, columns=table.columns | {name: cells})
        return name, read_target(table, name, self._settings.positive, self.missing, decimal)

    def features(self, model: Model) -> tuple[dict[str, Column], dict[str, Reason]]:
        """The columns of the factors, and why others are useless. Empties the table as it goes."""
        table, factors = self._table, model.factors
        plain = {factor.text for factor in factors if factor.is_column}
        coded = {factor.columns[0] for factor in factors if factor.is_column_as_categories}
        made = [f for f in factors if not (f.is_column or f.is_column_as_categories)]
        computed = {name for factor in made for name in factor.columns}
        for name in set(table.names) - plain - coded - computed:
            del table.columns[name]
        columns: dict[str, Column] = {}
        reasons: dict[str, Reason] = {}
        for name in table.names:
            found: Column | Reason
            if name in computed:
                found = self._values(name)
            else:
                categorical = name in self.declared or name not in plain
                found = read_column(
                    table,
                    name,
                    self.missing,
                    self._marks,
                    chosen=name in model.named,
                    categorical=categorical,
                )
            if isinstance(found, str):
                reasons[name] = found
            else:
                columns[name] = found
                check_limit(
                    table.file, len(columns), MAX_TERMS, "or more terms", "Use fewer columns."
                )
            del table.columns[name]
            if len(table) > 100_000:
                pa.default_memory_pool().release_unused()
        for factor in made:
            self._note_private(factor, columns)
        return columns, reasons

    def _values(self, name: str) -> Column:
        """A column as it stands, with no guess at its role."""
        table, decimal = self._table, self._marks.of(name)
        declared = name in self.declared or name in table.value_labels
        numbers = None if declared else read_numbers(table, name, self.missing, decimal)
        if numbers is not None:
            return numbers
        column = read_categories(table.columns[name], self.missing, decimal, declared=declared)
        return in_order_of_codes(column, table.value_labels.get(name, {}), self.missing)

    def _scope(self, expression: Expression) -> Scope:
        columns = {name: self._values(name) for name in expression.columns}
        self._note_private(expression, columns)
        return Scope(self._table, columns, columns)

    def _note_private(self, expression: Expression, columns: dict[str, Column]) -> None:
        self._private |= {
            value
            for name, value in equalities(expression)
            if name not in self.declared and is_private(name, columns[name], value)
        }


def _as_cells(values: Column) -> pa.ChunkedArray:
    if isinstance(values, Categories):
        cells = pa.array(values.levels, pa.string()).take(
            pa.array(values.codes, mask=values.codes < 0)
        )
    else:
        cells = pa.array(values, mask=np.isnan(values))
        # Few distinct numbers are turned into text far faster than a million.
        cells = cells.dictionary_encode()
        cells = cells.dictionary.cast(pa.string()).take(cells.indices)
    return pa.chunked_array([cells])
