"""WeasyPrint has no hooks, so some of its names are rebound while a PDF is made."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any


@contextmanager
def replaced(name: str, replacement: object, *modules: Any) -> Iterator[None]:
    original = getattr(modules[0], name)
    for module in modules:
        setattr(module, name, replacement)
    try:
        yield
    finally:
        for module in modules:
            setattr(module, name, original)


def wrapped(name: str, wrapper: Callable[..., Any], *modules: Any) -> AbstractContextManager[None]:
    """`wrapper` is called with the original function, and then with its arguments."""
    return replaced(name, partial(wrapper, getattr(modules[0], name)), *modules)
