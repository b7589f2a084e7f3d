"""The starter notebook. Users' text appears in it only as Python literals."""

import json
import re
import zlib
from base64 import b64encode
from typing import Any

from report.course.classset.answers import ANSWER_FILE_PREFIX
from report.course.classset.key import ITERATES, Key
from report.course.classset.self_checks import self_checks
from report.course.classset.variants import data_csv
from report.course.classset.wording import PlainTemplates
from report.settings.lab import Lab
from report.studies.experiment import Experiment
from report.typesetting.sources import BUNDLED, Sources

_CELL = re.compile(r"^# %% (markdown|code) ([\w-]+)\n", re.MULTILINE)
# Filled in afterwards, since a table may be larger than a template is allowed to print.
_DATA_GOES_HERE = "<the data>"
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def records_method(lab: Lab) -> bool:
    """An override that was copied from an older starter.txt saves the answers alone."""
    text = Sources(lab).text("shared/class/starter.txt")
    return "probes" in text or BUNDLED in text


def starter_notebook(lab: Lab, given: dict[str, Any], key: Key, variant: Experiment) -> bytes:
    probes = {name: scheme.probe.point for name, scheme in key.schemes.items() if scheme.probe}
    text = PlainTemplates(lab).render(
        "starter.txt",
        **given,
        student={"id": key.id, "name": key.name},
        asked={name: scheme.unique for name, scheme in key.schemes.items()},
        answer_file=f"{ANSWER_FILE_PREFIX}{key.id}.csv",
        probes=probes,
        iterates=ITERATES,
        toy=self_checks(variant) if probes else None,
        packed_data=_DATA_GOES_HERE,
    )
    packed = b64encode(zlib.compress(data_csv(variant.dataset))).decode()
    parts = _CELL.split(text.replace(repr(_DATA_GOES_HERE), repr(packed)))[1:]
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": _KERNEL, "language_info": {"name": "python"}},
        "cells": [_cell(*parts[at : at + 3]) for at in range(0, len(parts), 3)],
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode() + b"\n"


def _cell(kind: str, name: str, source: str) -> dict[str, Any]:
    lines = source.strip().splitlines(keepends=True)
    cell = {"cell_type": kind, "id": name, "metadata": {}, "source": lines}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})
