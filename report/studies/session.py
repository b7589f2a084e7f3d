"""The worker's entry point. It keeps the last experiment, which all studies of a build share."""

from importlib import import_module

from report.dataset import load_dataset
from report.lab import Lab
from report.studies.experiment import Experiment
from report.studies.findings import Facts, plain
from report.terminal import progress

_last: dict[str, Experiment] = {}


def run_study(name: str, lab: Lab, table_digest: str, key: str) -> Facts:
    if key not in _last:
        _last.clear()
        progress(f"Reading {lab.table.name}")
        dataset = load_dataset(lab.table, lab.settings.data)
        _last[key] = Experiment(dataset, lab.settings, table_digest, progress)
    return study(name, _last[key])


def study(name: str, experiment: Experiment) -> Facts:
    findings = import_module(f"report.studies.{name}").study(experiment)
    return {"facts": plain(findings.facts), "tables": findings.tables}
