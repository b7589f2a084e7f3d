"""What is said on the terminal while a command works."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# The command line turns this on. Called from Python, logitlab works in silence.
showing_progress = False
_held: ContextVar[list[str] | None] = ContextVar("held", default=None)


def progress(message: str) -> None:
    if showing_progress:
        print(f"  {message} …", file=sys.stderr, flush=True)


def warn(message: str) -> None:
    if (held := _held.get()) is None:
        print(f"warning: {message}", file=sys.stderr, flush=True)
    else:
        held.append(message)


@contextmanager
def held_warnings() -> Iterator[list[str]]:
    """Collects them instead of printing them."""
    held: list[str] = []
    token = _held.set(held)
    try:
        yield held
    finally:
        _held.reset(token)
