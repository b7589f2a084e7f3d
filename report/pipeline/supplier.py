"""Supplies studies and figures to the text: from the cache, or else by running them."""

from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec

from report.facts import Findings
from report.facts.drawings import FigureRequest
from report.pipeline.own_python import JOBS, OwnPython
from report.pipeline.worker import Pending, Runner
from report.settings.lab import Lab
from report.storage.cache import Cache, digest, file_digest
from report.storage.fingerprint import program_digest


class CachedSupplier:
    def __init__(
        self, store: Cache, runner: Runner, key: str, entry: str, *subject: object
    ) -> None:
        """`entry` names the function that runs a study on `subject`, for which `key` stands."""
        self._store, self._runner, self.key = store, runner, key
        self._entry, self._subject = entry, subject
        self._jobs: dict[str, Pending] = {}
        self.python: OwnPython | None = None

    @classmethod
    def of_lab(cls, lab: Lab, store: Cache, runner: Runner) -> "CachedSupplier":
        table, settings = file_digest(lab.table), lab.settings
        python = OwnPython(lab, runner, table) if lab.module else None
        data = msgspec.structs.replace(settings.data, labels={})  # which only the text shows
        inputs = [data, settings.model, settings.solver, settings.problems]
        prepared = python.prepared_digest if python else ""
        key = digest(program_digest(), table, prepared, msgspec.to_builtins(inputs))
        entry = f"{JOBS if python else 'report.studies.session'}:run_study"
        supplier = cls(store, runner, key, entry, lab, table, key)
        supplier.python = python
        return supplier

    def study(self, name: str) -> Callable[[], Findings[Any]]:
        return self._job(digest(self.key, name), self._entry, name, *self._subject)

    def figure(self, request: FigureRequest) -> Callable[[], str]:
        return self._job(digest(program_digest(), request), "report.figures.draw:draw", request)

    def _job(self, key: str, function: str, *arguments: object) -> Pending:
        if key in self._jobs:
            return self._jobs[key]
        stored = self._store.get(key)
        pending = None if stored else self._runner.submit(function, *arguments)

        @cache
        def result() -> Any:
            if pending is None:
                return stored
            self._store.put(key, value := pending())
            return value

        self._jobs[key] = result
        return result
