"""One run of the instructor's module, on one table."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from report.dataset import Dataset
from report.errors import InputError, suggest
from report.facts.returned import Call, Returned
from report.instructor.frames import to_frame, to_table
from report.instructor.module import OwnModule, UnusableError
from report.instructor.returns import described, plain
from report.reading import Table
from report.reading.text import quote
from report.settings.lab import Lab
from report.studies.session import load_exactly

Lines = NDArray[np.int64]


@dataclass
class LabView:
    """The `lab` that a function receives. Each call gets its own, and may change it freely."""

    _rows: Callable[[], pd.DataFrame]
    results: dict[str, Any]
    language: str

    @cached_property
    def table(self) -> pd.DataFrame:
        return self._rows()


class Run:
    def __init__(self, lab: Lab, table_digest: str, lines: Lines | None = None) -> None:
        """`lines` are those of a student's variant, which stand in for the lab's."""
        assert lab.module is not None
        self._lab, self._table_digest, self._lines = lab, table_digest, lines
        self.module = OwnModule(lab.module, lab.folder)
        self._prepare = self.module.functions.get("prepare")
        self._frame: pd.DataFrame | None = None
        self._dataset: Dataset | None = None
        self.prepared_digest = ""
        if self._prepare:
            try:
                self.dataset()
            except InputError as error:
                error.inputs += tuple(self.module.inputs)
                raise

    def dataset(self) -> Dataset:
        if self._dataset is None:
            self._dataset = load_exactly(self._lab, self._table_digest, self._prepared)
        return self._dataset

    def call(self, call: Call) -> Returned:
        report, functions = self._lab.settings.report, self.module.functions
        functions.pop("prepare", None)
        if not (function := functions.get(call.name)):
            hint = suggest(call.name, functions) if functions else ""
            raise InputError(f"{report.python} has no function '{call.name}' for templates. {hint}")
        view = LabView(self._rows_used, json.loads(call.results), report.language)
        with self.module.running(function):
            return plain(call.name, function(view, *call.arguments, **call.named))

    def _prepared(self, table: Table) -> Table:
        if self._prepare:
            given = to_frame(table, self._lab.settings.data)
            with self.module.running(self._prepare):
                frame = self._prepare(given)
                if not isinstance(frame, pd.DataFrame):
                    raise UnusableError(f"prepare() returned {described(frame)}, not a DataFrame.")
                if frame.empty:
                    raise UnusableError("prepare() returned an empty DataFrame.")
                read, self._frame = table, frame.copy(deep=False)
                table, self.prepared_digest = to_table(frame, read)
                self._check_target(read.names[-1], table.names)
        # The loader takes the columns out of the table that it gets.
        self._table = replace(table, columns=dict(table.columns))
        return table

    def _check_target(self, last: str, names: tuple[str, ...]) -> None:
        data = self._lab.settings.data
        if data.target is None and not data.formula and last in names[:-1]:
            raise UnusableError(
                f"after prepare() the last column is {quote(names[-1])}, and no longer "
                f"{quote(last)}. Say which is the target: set `target` under [data] in lab.toml."
            )

    def _rows_used(self) -> pd.DataFrame:
        whole = self.dataset()
        lines = whole.lines if self._lines is None else self._lines
        assert lines is not None
        if self._frame is None:
            self._frame = to_frame(self._table, self._lab.settings.data)
        return self._frame.iloc[
            pd.Index(self._table.lines).get_indexer(pd.Index(lines))
        ].reset_index(drop=True)
