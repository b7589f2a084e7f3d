"""The worker's entry points for a lab with a module. A build starts with `begin`."""

from dataclasses import replace
from typing import Any

from report.dataset import Dataset
from report.errors import InputError
from report.facts import Findings
from report.facts.returned import Call, Returned
from report.instructor.run import Run
from report.settings.lab import Lab
from report.studies import session

_runs: list[Run] = []


def begin(lab: Lab, table_digest: str) -> tuple[str, list[str]]:
    """The digest of what `prepare` returned, and the files read so far."""
    _runs.clear()
    _runs.append(run := Run(lab, table_digest))
    return run.prepared_digest, run.module.inputs


def run_study(name: str, lab: Lab, table_digest: str, key: str) -> Findings[Any]:
    return session.run_study(name, lab, table_digest, key, _current().dataset)


def call(request: Call) -> tuple[Returned, list[str]]:
    return _current().call(request), _current().module.inputs


def dataset(lab: Lab, table_digest: str) -> Dataset:
    """For a command that cross-validates nothing."""
    return replace(Run(lab, table_digest).dataset(), refill=None)


def _current() -> Run:
    if not _runs:
        raise InputError("The computation was killed, probably for lack of memory.")
    return _runs[0]
