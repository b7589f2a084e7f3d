"""Jupyter's file format."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab and for Jupyter


class Cell(NamedTuple):
    kind: str  # markdown or code
    source: str
    folded: bool = False
    name: str = ""  # its id, which is otherwise made of its number


def notebook_file(cells: Iterable[Cell]) -> bytes:
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": _KERNEL, "language_info": {"name": "python"}},
        "cells": [_stored(cell, number) for number, cell in enumerate(cells, 1)],
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode() + b"\n"


def _stored(cell: Cell, number: int) -> dict[str, Any]:
    return {
        "cell_type": cell.kind,
        "id": cell.name or f"cell-{number}",
        "metadata": _FOLDED if cell.folded else {},
        "source": cell.source.strip().splitlines(keepends=True),
    } | ({"execution_count": None, "outputs": []} if cell.kind == "code" else {})
