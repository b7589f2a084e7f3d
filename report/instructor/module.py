"""Runs the instructor's module, and words whatever goes wrong in it by its file and line."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from traceback import walk_tb
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import pyplot

from report.errors import InputError
from report.figures.own import font_complaints, starting_style
from report.instructor.imports import Files, SourceOnly, forget_own_modules, importing_from, is_own

# Not the file's own name, which may be that of a library.
_NAME = "__lab__"


class UnusableError(Exception):
    """A function returned something that has no place in a report."""


class OwnModule:
    def __init__(self, file: Path, folder: Path) -> None:
        """`folder` is the lab's, where the module's relative paths start."""
        self._file, self._folder = file.resolve(), folder.resolve()
        self._files, self._style = Files(), starting_style()
        self._path = [str(self._file.parent), *sys.path]
        forget_own_modules()
        pyplot.switch_backend("agg")
        loader = SourceOnly(_NAME, str(self._file))
        spec = spec_from_file_location(_NAME, self._file, loader=loader)
        assert spec is not None
        sys.modules[_NAME] = self._module = module_from_spec(spec)
        with self.running():
            loader.exec_module(self._module)

    @property
    def functions(self) -> dict[str, Callable[..., Any]]:
        members = vars(self._module).items()
        return {name: value for name, value in members if callable(value) and name[0] != "_"}

    @property
    def inputs(self) -> list[str]:
        """With the module's folder, where a module that it failed to import may appear."""
        return [str(self._file.parent), *self._files.read]

    @contextmanager
    def running(self, function: Callable[..., Any] | None = None) -> Iterator[None]:
        """`function` is blamed for an error that no line of the instructor's raised."""
        try:
            with (
                chdir(self._folder),
                redirect_stdout(sys.stderr),
                mpl.rc_context(self._style),
                np.errstate(),
                font_complaints(heard=False),
                importing_from(self._path, self._files),
            ):
                yield
                if function is None:  # A style that the module sets holds for all its functions.
                    self._style = {k: v for k, v in mpl.rcParams.items() if k != "backend"}
        except BaseException as error:
            raise InputError(self._explained(error, function), inputs=self.inputs) from None
        finally:
            pyplot.close("all")
            sys.stderr.flush()

    def _explained(self, error: BaseException, function: Callable[..., Any] | None) -> str:
        frames = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
        if code := getattr(function and inspect.unwrap(function), "__code__", None):
            frames.insert(0, (code.co_filename, code.co_firstlineno))
        reason = f"{type(error).__name__}: {error}".strip().removesuffix(":")
        if isinstance(error, UnusableError | InputError):
            reason = str(error)
        elif isinstance(error, SystemExit):
            reason = f"it called exit({'' if error.code is None else repr(error.code)})."
        elif isinstance(error, SyntaxError) and is_own(error.filename or ""):
            frames.append((str(error.filename), error.lineno or 1))
            reason = f"{type(error).__name__}: {error.msg}"
        own = [(Path(file), line) for file, line in frames if is_own(file) and Path(file).is_file()]
        file, line = own[-1] if own else (self._file, 1)
        shown = file.relative_to(self._folder) if file.is_relative_to(self._folder) else file
        return f"{shown.as_posix()}, line {line}: {reason}"
