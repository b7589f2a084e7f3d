"""Other processes. In a build, one loads the numerical libraries while the first sets the text."""

import gc
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol

from report import messages
from report.errors import InputError
from report.importing import import_lean

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Pending = Callable[[], Any]  # waits for a job, and returns its result


class Runner(Protocol):
    def submit(self, function: str, *arguments: object) -> Pending:
        """`function` is 'module:name', so that only the process that runs it imports the module."""


class ThisProcess:
    def submit(self, function: str, *arguments: object) -> Pending:
        return cache(lambda: _call(import_module, function, *arguments))


class Worker:
    """Started by its first job, so that a build that finds everything cached never pays for it."""

    def __init__(self, processes: int = 1) -> None:
        self._processes = processes
        self._pool: ProcessPoolExecutor | None = None
        self._last: Future[Any] | None = None

    def busy(self) -> bool:
        return self._last is not None and not self._last.done()

    def submit(self, function: str, *arguments: object) -> Pending:
        from concurrent.futures.process import BrokenProcessPool

        try:
            future = self._start(function, *arguments)
        except BrokenProcessPool:  # it died since its last job
            self.close()
            future = self._start(function, *arguments)
        self._last = future

        def wait() -> Any:
            try:
                return future.result()
            except BrokenProcessPool:
                raise InputError(
                    "The computation was killed, probably for lack of memory."
                ) from None

        return wait

    def _start(self, *job: Any) -> "Future[Any]":
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        if self._pool is None:
            self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            self._children: set[multiprocessing.process.BaseProcess] = set()
            setting = self._scratch.name, messages.showing_progress
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._processes, context, _prepare, setting)
        # A job may spawn a process, which would run the caller's script again if it saw one.
        script, others = sys.modules["__main__"], multiprocessing.active_children()
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            return self._pool.submit(_call, import_lean, *job)
        finally:
            sys.modules["__main__"] = script
            self._children |= set(multiprocessing.active_children()) - set(others)

    def close(self) -> None:
        if self._pool is None:
            return
        # Killed rather than asked: they hold nothing to save, and may be deep in a long fit.
        for child in self._children:
            child.kill()
        self._pool.shutdown()
        self._pool = None
        self._scratch.cleanup()


def _prepare(scratch: str, showing_progress: bool) -> None:
    # One thread: the other cores have work of their own, and sums do not depend on their number.
    for name in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
        os.environ[name] = "1"
    tempfile.tempdir, messages.showing_progress = scratch, showing_progress
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(1_000_000, 50)
    # Once glibc has freed a block this large, it reuses the pages of smaller arrays.
    bytes(2**24)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(load: Callable[[str], ModuleType], function: str, *arguments: object) -> Any:
    module, name = function.split(":")
    return getattr(load(module), name)(*arguments)
