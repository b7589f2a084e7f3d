"""What a figure is drawn from, and what comes back."""

from typing import Any, TypedDict


class FigureRequest(TypedDict):
    kind: str
    data: Any  # the facts that this kind takes
    height: float  # in millimetres
    words: dict[str, str]


class Drawing(TypedDict):
    """For the PDF."""

    box: list[float]  # x, y, width and height, with y downwards
    operators: str
    forms: dict[str, str]  # the operators of each shared shape
