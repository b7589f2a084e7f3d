"""Digests of what a result depends on besides the data: our code and the installed libraries."""

import os
import sys
from functools import cache
from pathlib import Path

from report.settings.locations import PACKAGE, SOLVERS
from report.storage.cache import digest, file_digest


@cache
def program_digest() -> str:
    sources = [file for folder in (PACKAGE, SOLVERS) for file in sorted(folder.rglob("*.py"))]
    return digest(sys.version, _installed(), [file_digest(file) for file in sources])


def _installed() -> list[str]:
    """Every installed distribution with its version, which its folder's name holds."""
    folders = [entry for entry in sys.path if Path(entry).is_dir()]
    names = {entry.name for folder in folders for entry in os.scandir(folder or ".")}
    return sorted(name for name in names if name.endswith((".dist-info", ".egg-info")))
