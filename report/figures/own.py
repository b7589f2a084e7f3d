"""A figure of the instructor's own, in the report's style and fonts."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.collections import Collection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler
from matplotlib.table import Cell
from matplotlib.text import Text

from report.facts.returned import OwnFigure
from report.figures.canvas import COLOURS
from report.figures.style import as_svg, font_families, report_style
from report.graphics.kinds import WIDTH_MM

# More marks than this become one picture, since each would be an element of the page.
_MOST_MARKS = 3000
_DPI = 250


def starting_style() -> dict[Any, Any]:
    return report_style("") | {
        "figure.figsize": (WIDTH_MM / 25.4, 65 / 25.4),
        "axes.prop_cycle": cycler(color=COLOURS),
        "text.parse_math": True,
    }


@contextmanager
def font_complaints(*, heard: bool) -> Iterator[None]:
    """They mean nothing until a figure gets its fonts, which is once all its text is known."""
    logger = logging.getLogger("matplotlib")
    level = logger.level
    logger.setLevel(logging.WARNING if heard else logging.ERROR)
    try:
        with warnings.catch_warnings():
            action: Any = "default" if heard else "ignore"
            warnings.filterwarnings(action, "Glyph .* missing|.* is non-interactive")
            yield
    finally:
        logger.setLevel(level)


def draw_own(figure: Figure) -> OwnFigure:
    for artist in figure.findobj(lambda artist: _marks(artist) > _MOST_MARKS):
        artist.set_rasterized(True)
    for axes in figure.axes:  # which makes the labels of the ticks
        for minor in False, True:
            axes.get_xticklabels(minor)
            axes.get_yticklabels(minor)
    texts = [*figure.findobj(Text), *(cell.get_text() for cell in figure.findobj(Cell))]
    families = font_families("".join(text.get_text() for text in texts), bold=True)
    for text in texts:
        text.set_fontfamily(families)
        text.set_usetex(False)
        if not "".join(text.get_text().split("$")[1::2]).isascii():  # Hangul inside a formula
            text.set_math_fontfamily("custom")
    faces: dict[Any, str] = {f"mathtext.{face}": families[0] for face in ("rm", "it", "bf", "sf")}
    with font_complaints(heard=True), mpl.rc_context(faces | {"mathtext.cal": families[0]}):
        svg = as_svg(figure, bbox_inches="tight", pad_inches=0.03, dpi=_DPI)
    points = re.findall(r'width="([\d.]+)pt"', svg)[0]
    return OwnFigure(svg, float(points) * 25.4 / 72)


def _marks(artist: Any) -> int:
    if isinstance(artist, QuadMesh):
        return int(artist.get_coordinates().size) // 2  # type: ignore[union-attr]
    if isinstance(artist, Collection):
        return max(len(artist.get_offsets()), len(artist.get_paths()))  # type: ignore[arg-type]
    return len(artist.get_xydata()) if isinstance(artist, Line2D) else 0  # type: ignore[arg-type]
