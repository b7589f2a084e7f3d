"""What the studies find, as the types that every later stage reads. Nothing here imports NumPy.

Facts are JSON values, so the cache and the templates take them as they are.
"""

from collections.abc import Callable
from typing import Any, Generic, NotRequired, Protocol, TypedDict, TypeVar

from report.facts.core import CoreFacts
from report.facts.drawings import FigureRequest
from report.facts.fitted import ModelFacts
from report.facts.methods import MethodsFacts
from report.facts.pictures import PicturesFacts
from report.facts.pitfalls import PitfallsFacts

# Every build runs `core`. The others run only when a template reads the variable of their name.
STUDIES = {
    "core": CoreFacts,
    "pictures": PicturesFacts,
    "methods": MethodsFacts,
    "model": ModelFacts,
    "pitfalls": PitfallsFacts,
}

Facts = TypeVar("Facts")


class Findings(TypedDict, Generic[Facts]):
    facts: Facts
    tables: dict[str, str]  # CSV text, by file name
    columns: NotRequired[list[str]]  # all of the table's, which labels may name


class Supplier(Protocol):
    """Each call may start work elsewhere, and returns a function that waits for it."""

    def study(self, name: str) -> Callable[[], Findings[Any]]: ...

    def figure(self, request: FigureRequest) -> Callable[[], str]:
        """As SVG."""
