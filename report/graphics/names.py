"""How much room the names of terms take beside a figure. Light, since layout needs it too."""

from collections.abc import Sequence
from os.path import commonprefix
from unicodedata import east_asian_width

_NAME_CELLS = 26  # a Latin letter takes about one cell, a Hangul syllable two
PANEL_HEIGHT = 38
_MM_A_CELL, _MM_A_LINE = 1.42, 3.2


def name_width(names: Sequence[str]) -> float:
    """The millimetres that `name_lines` needs beside its axes."""
    return 5 + _MM_A_CELL * max(
        _cells(part) for label in labels(names) for part in label.split("\n")
    )


def name_height(names: Sequence[str]) -> float:
    """The least height, in millimetres, of a figure that has these names beside it."""
    return round(16 + _MM_A_LINE * sum(label.count("\n") + 1 for label in labels(names)))


def labels(names: Sequence[str]) -> list[str]:
    """Wrapped names. Those that would then read the same keep the part in which they differ."""
    short = [wrapped(name) for name in names]
    for label in {label for label in short if short.count(label) > 1}:
        alike = [j for j, other in enumerate(short) if other == label]
        shared = commonprefix([names[j] for j in alike])  # noqa: RUF071 (not paths)
        start = len(shared.rpartition(" ")[0] or shared)
        for j in alike:
            short[j] = wrapped(_fitting(f"…{names[j][start:].lstrip()}", 2 * _NAME_CELLS - 4) + "…")
    return short


def wrapped(name: str, width: int = _NAME_CELLS) -> str:
    """At most two lines. A longer name loses its middle, since levels differ at the end."""
    if _cells(name) > 2 * width - 2:
        name = f"{_fitting(name, width)}…{_fitting(name[::-1], width - 4)[::-1]}"
    first = _fitting(name, width)
    if first == name:
        return name
    at_space = first.rpartition(" ")[0]
    if at_space and _cells(name[len(at_space) + 1 :]) <= width:
        first = at_space
    return f"{first}\n{name[len(first) :].lstrip()}"


def _cells(text: str) -> float:
    return sum(
        2 if east_asian_width(c) in "WF" else 1.7 if c in "MWmw@%" else 1.25 if c.isupper() else 1
        for c in text
    )


def _fitting(text: str, width: int) -> str:
    return next(text[:n] for n in range(min(len(text), width), -1, -1) if _cells(text[:n]) <= width)


def panel_columns(count: int) -> int:
    return 3 if count in (3, 5, 6, 9) else 4


def legend_height(names: Sequence[str]) -> float:
    """Of three columns of names under a figure."""
    lines = max(label.count("\n") + 1 for label in labels(names))
    return 3 + 4 * lines * -(-len(names) // 3)


def panels_height(panels: int, names: Sequence[str], each: float) -> float:
    rows = -(-panels // panel_columns(panels))
    return min(220, rows * each + legend_height(names))


def renamed(name: str, old: str, new: str) -> str:
    """Also where the name of a class follows it."""
    return new + name[len(old) :] if name == old or name.startswith(f"{old} [") else name


def shortened(names: Sequence[str], width: int = 11) -> list[str]:
    """On one short line each. Those that would read the same keep their ends instead."""
    starts = [n if _cells(n) <= width else _fitting(n, width - 1) + "…" for n in names]
    return [
        start if starts.count(start) == 1 else "…" + _fitting(name[::-1], width - 1)[::-1]
        for name, start in zip(names, starts, strict=True)
    ]
