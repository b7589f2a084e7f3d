"""The look and the fonts of every figure. Text becomes outlines, which need no font to be read."""

import atexit
import hashlib
import io
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
import seaborn as sns
from fontTools.ttLib import TTFont
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager

from report.figures.canvas import INK
from report.graphics.fonts import share_out, subset

_STYLE = {
    "font.size": 8, "axes.titlesize": 8.5, "axes.titlepad": 5, "axes.titley": 1.0,
    "axes.labelsize": 8, "xtick.labelsize": 7.5, "ytick.labelsize": 7.5, "legend.fontsize": 7.5,
    "axes.spines.top": False, "axes.spines.right": False, "axes.linewidth": 0.6,
    "axes.edgecolor": INK, "axes.facecolor": "none", "text.color": INK, "axes.labelcolor": INK,
    "xtick.major.size": 2.5, "ytick.major.size": 2.5, "xtick.major.width": 0.6,
    "ytick.major.width": 0.6, "xtick.major.pad": 2, "ytick.major.pad": 2,
    "lines.linewidth": 1.2, "lines.markersize": 3, "lines.markeredgewidth": 0.7,
    "legend.frameon": False, "legend.handlelength": 2.8, "legend.labelspacing": 0.3,
    "axes.formatter.useoffset": False, "axes.formatter.limits": (-4, 6),
    # A column may be named $x$.
    "text.parse_math": False,
}  # fmt: skip
_NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
_POSTSCRIPT_NAME = 6


def report_style(letters: str) -> dict[Any, Any]:
    # Matplotlib's defaults come first, so that a user's matplotlibrc changes nothing.
    style = {**mpl.rcParamsDefault, **sns.axes_style("ticks"), **_STYLE}
    del style["backend"]
    return style | {"font.family": font_families(letters)}


def font_families(letters: str, bold: bool = False) -> list[str]:
    weights = (400, 700) if bold else (400,)
    return [_register(*share, weights) for share in share_out(letters + "−×…στβ").items()]


def as_svg(figure: Figure, **options: Any) -> str:
    with mpl.rc_context(
        {"svg.fonttype": "path", "svg.hashsalt": "logitlab", "svg.image_inline": True}
    ):
        figure.savefig(output := io.StringIO(), format="svg", metadata=_NO_METADATA, **options)
    svg = output.getvalue()
    return svg[svg.index("<svg") :]


@cache
def _font_folder() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    atexit.register(folder.cleanup)
    return folder


@cache
def _register(family: str, letters: str, weights: tuple[int, ...]) -> str:
    """Matplotlib reads fonts only from files, and finds them only by name."""
    name = hashlib.sha256(f"{family}{letters}{weights}".encode()).hexdigest()[:16]
    for weight in weights:
        file = Path(_font_folder().name, f"{name}-{weight}.ttf")
        file.write_bytes(subset(family, letters, weight))
        if weight != 400:  # An SVG keeps one outline for each glyph of a font of the same name.
            font = TTFont(io.BytesIO(file.read_bytes()))
            for record in font["name"].names:
                if record.nameID == _POSTSCRIPT_NAME:
                    record.string = file.stem
            font.save(file)
        fontManager.ttflist.append(FontEntry(fname=str(file), name=name, weight=weight))
    return name
