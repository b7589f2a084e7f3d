"""Keeps the instructor's modules fresh in a warm process, and notes the files that they read."""

import importlib
import os
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from report.settings.locations import PACKAGE, SOLVERS

_NOT_OWN = (PACKAGE, SOLVERS, *map(Path, (sysconfig.get_path("stdlib"), "/proc", "/sys", "/dev")))
_READING = ("open", "os.listdir", "os.scandir", "sqlite3.connect")
_loaded: set[str] = set()
_listeners: list["Files"] = []


def is_own(file: str) -> bool:
    """Whether a file is the instructor's, and no part of Python, a library or logitlab."""
    path = Path(file)
    installed = {"site-packages", "dist-packages"}.intersection(path.parts)
    return path.is_absolute() and not installed and not any(map(path.is_relative_to, _NOT_OWN))


class SourceOnly(SourceFileLoader):
    """A .pyc file would miss an edit that keeps the size and falls in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        _loaded.add(fullname)
        return self.source_to_code(self.get_data(self.path), self.path)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        found = (f.find_spec(name, path, target) for f in sys.meta_path if f is not self)
        spec = next(filter(None, found), None)
        if spec and isinstance(spec.loader, SourceFileLoader) and is_own(spec.loader.path):
            spec.loader = SourceOnly(name, spec.loader.path)
        elif spec and not spec.origin and any(map(is_own, spec.submodule_search_locations or ())):
            _loaded.add(name)  # a folder without __init__.py holds on to its modules too
        return spec


def forget_own_modules() -> None:
    while _loaded:
        sys.modules.pop(_loaded.pop(), None)
    importlib.invalidate_caches()


class Files:
    def __init__(self) -> None:
        self.opened: set[str] = set()
        self.written: set[str] = set()

    @property
    def read(self) -> list[str]:
        """Without what was also written: to watch that would rebuild for ever."""
        scratch = tempfile.gettempdir() + os.sep
        names = self.opened - self.written
        return sorted(name for name in names if is_own(name) and not name.startswith(scratch))


@contextmanager
def importing_from(path: list[str], files: Files) -> Iterator[None]:
    _start_listening()
    usual, finder = sys.path, _Finder()
    sys.path = path
    sys.meta_path.insert(0, finder)
    _listeners.append(files)
    try:
        yield
    finally:
        _listeners.pop()
        sys.meta_path.remove(finder)
        sys.path = usual


@cache
def _start_listening() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if _listeners and event in _READING and isinstance(arguments[0], str | bytes | os.PathLike):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        noted = _listeners[-1].written if writes else _listeners[-1].opened
        noted.add(str(Path(os.fsdecode(arguments[0])).absolute()))
