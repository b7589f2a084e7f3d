"""Supplies studies and figures to the text: from the cache, or else from the worker."""

from functools import cache
from typing import Any, Protocol

import msgspec

from report.cache import Cache, digest, file_digest
from report.fingerprint import program_digest
from report.lab import Lab
from report.worker import Pending, Worker


class Supplier(Protocol):
    def study(self, name: str) -> Pending:
        """The facts and CSV files of one of `report.studies.STUDIES`."""

    def figure(self, request: dict[str, Any]) -> Pending:
        """The drawing that `report.figures.draw` makes."""


class Workshop:
    def __init__(self, lab: Lab, store: Cache, worker: Worker) -> None:
        self._lab, self._store, self._worker = lab, store, worker
        self._jobs: dict[str, Pending] = {}
        self._table_digest = file_digest(lab.table)
        settings = lab.settings
        computed_from = msgspec.to_builtins([settings.data, settings.model, settings.solver])
        self.experiment_key = digest(program_digest(), self._table_digest, computed_from)

    def study(self, name: str) -> Pending:
        key = self.experiment_key
        return self._job(
            digest(key, name),
            "report.studies.session:run_study",
            *(name, self._lab, self._table_digest, key),
        )

    def figure(self, request: dict[str, Any]) -> Pending:
        return self._job(digest(program_digest(), request), "report.figures.draw:draw", request)

    def _job(self, key: str, function: str, *arguments: object) -> Pending:
        if key in self._jobs:
            return self._jobs[key]
        stored = self._store.get(key)
        pending = None if stored else self._worker.submit(function, *arguments)

        @cache
        def result() -> Any:
            if pending is None:
                return stored
            self._store.put(key, value := pending())
            return value

        self._jobs[key] = result
        return result
