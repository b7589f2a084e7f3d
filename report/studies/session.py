"""The worker's entry point. It keeps the last experiment, which all studies of a build share."""

import shutil
import tempfile
from importlib import import_module
from pathlib import Path

from report.cache import file_digest
from report.dataset import Dataset, load_dataset
from report.errors import InputError
from report.lab import Lab
from report.studies.experiment import Experiment
from report.studies.findings import Facts, plain
from report.terminal import progress

_last: dict[str, Experiment] = {}


def run_study(name: str, lab: Lab, table_digest: str, key: str) -> Facts:
    if key not in _last:
        _last.clear()
        progress(f"Reading {lab.table.name}")
        _last[key] = Experiment(
            _load_exactly(lab, table_digest), lab.settings, table_digest, progress
        )
    return study(name, _last[key])


def _load_exactly(lab: Lab, table_digest: str) -> Dataset:
    """From a private copy: a reader makes several passes, and the table may be saved meanwhile."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Path(shutil.copyfile(lab.table, Path(folder, lab.table.name)))
        if file_digest(copy) != table_digest:
            raise InputError(f"{lab.table.name} changed during the build. Build again.")
        return load_dataset(copy, lab.settings.data)


def study(name: str, experiment: Experiment) -> Facts:
    findings = import_module(f"report.studies.{name}").study(experiment)
    return {"facts": plain(findings.facts), "tables": findings.tables}
