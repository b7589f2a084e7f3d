"""The second process. It loads the numerical libraries while the first one sets the text."""

import gc
import os
import signal
import tempfile
import threading
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from report.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

Pending = Callable[[], Any]  # waits for a job, and returns its result


class Worker:
    """Started by its first job, so that a build that finds everything cached never pays for it."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, function: str, *arguments: object) -> Pending:
        """`function` is 'module:name', so that only the worker imports the module."""
        from concurrent.futures.process import BrokenProcessPool

        try:
            future = self._started().submit(_call, function, *arguments)
        except BrokenProcessPool:  # it died since its last job
            self.close()
            future = self._started().submit(_call, function, *arguments)

        def wait() -> Any:
            try:
                return future.result()
            except BrokenProcessPool:
                raise InputError(
                    "The computation was killed, probably for lack of memory."
                ) from None

        return wait

    def _started(self) -> "ProcessPoolExecutor":
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        if self._pool is None:
            self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            self._others = multiprocessing.active_children()
            self._pool = ProcessPoolExecutor(
                1, multiprocessing.get_context("spawn"), _prepare, (self._scratch.name,)
            )
        return self._pool

    def close(self) -> None:
        if self._pool is None:
            return
        import multiprocessing

        # Killed rather than asked: it holds nothing to save, and may be deep in a long fit.
        for child in multiprocessing.active_children():
            if child not in self._others:
                child.kill()
        self._pool.shutdown()
        self._pool = None
        self._scratch.cleanup()


def _prepare(scratch: str) -> None:
    # One thread: the other core sets the text, and sums then do not depend on the core count.
    for name in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
        os.environ[name] = "1"
    tempfile.tempdir = scratch
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000, 50)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(function: str, *arguments: object) -> Any:
    module, name = function.split(":")
    return getattr(import_module(module), name)(*arguments)
