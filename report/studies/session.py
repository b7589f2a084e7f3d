"""The worker's entry point. It keeps the last experiment, which all studies of a build share."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from report.dataset import Dataset, load_dataset
from report.errors import InputError
from report.facts import Findings
from report.messages import progress
from report.reading import Table
from report.settings.lab import Lab
from report.storage.cache import file_digest
from report.studies import core, fitted, methods, pictures, pitfalls, rows
from report.studies.experiment import Experiment

_STUDIES = {
    "core": core, "pictures": pictures, "methods": methods, "model": fitted, "pitfalls": pitfalls,
    "rows": rows,
}  # fmt: skip
_last: dict[str, Experiment] = {}


def run_study(
    name: str, lab: Lab, table_digest: str, key: str, load: Callable[[], Dataset] | None = None
) -> Findings[Any]:
    if key not in _last:
        _last.clear()
        progress(f"Reading {lab.table.name}")
        dataset = load() if load else load_exactly(lab, table_digest)
        _last[key] = Experiment(dataset, lab.settings, table_digest)
    return study(name, _last[key])


def load_exactly(
    lab: Lab, table_digest: str, prepare: Callable[[Table], Table] | None = None
) -> Dataset:
    """From a private copy: a reader makes several passes, and the table may be saved meanwhile."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Path(shutil.copyfile(lab.table, Path(folder, lab.table.name)))
        if file_digest(copy) != table_digest:
            raise InputError(f"{lab.table.name} changed during the build. Build again.")
        return load_dataset(copy, lab.settings.data, prepare)


def study(name: str, experiment: Experiment) -> Findings[Any]:
    findings: Findings[Any] = _STUDIES[name].study(experiment)
    findings["columns"] = list(experiment.dataset.columns)
    return findings
