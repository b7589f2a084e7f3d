"""The starter notebook. Users' text appears in it only as Python literals."""

import json
import re
from typing import Any

from report.course.classset.answers import ANSWER_FILE_PREFIX
from report.course.classset.wording import PlainTemplates
from report.settings.lab import Lab

_CELL = re.compile(r"^# %% (markdown|code) ([\w-]+)\n", re.MULTILINE)
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def starter_notebook(
    lab: Lab, given: dict[str, Any], student: dict[str, str], asked: dict[str, bool]
) -> bytes:
    text = PlainTemplates(lab).render(
        "starter.txt",
        **given,
        student=student,
        asked=asked,
        answer_file=f"{ANSWER_FILE_PREFIX}{student['id']}.csv",
    )
    parts = _CELL.split(text)[1:]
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
