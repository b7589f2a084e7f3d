"""A template's call of the instructor's own function, and what may come back."""

from dataclasses import dataclass
from typing import Any

Cell = str | int | float


@dataclass(frozen=True)
class Call:
    name: str
    arguments: list[Any]
    named: dict[str, Any]
    results: bytes = b"{}"  # results.json


@dataclass(frozen=True)
class OwnTable:
    titles: list[str]
    columns: list[list[Cell | None]]


@dataclass(frozen=True)
class OwnFigure:
    svg: str
    width: float  # in millimetres


Returned = Cell | OwnTable | OwnFigure
