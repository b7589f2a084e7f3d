"""Draws one figure as SVG, with its text as outlines so that it needs no font to be read."""

import atexit
import hashlib
import io
import json
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path

import matplotlib as mpl
import seaborn as sns
from matplotlib.font_manager import FontEntry, fontManager

from report.facts.drawings import Drawn, FigureRequest
from report.figures.canvas import INK, Canvas
from report.graphics.fonts import share_out, subset
from report.graphics.kinds import FIGURES, FigureDataError
from report.graphics.vector import to_drawing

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
    "svg.fonttype": "path", "svg.hashsalt": "logitlab",
}  # fmt: skip
_NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))


def draw(request: FigureRequest) -> Drawn:
    letters = json.dumps([request["words"], request["data"]], ensure_ascii=False) + "−×…στ"
    families = [_register(*share) for share in share_out(letters).items()]
    # Matplotlib's defaults come first, so that a user's matplotlibrc changes nothing.
    style = {**mpl.rcParamsDefault, **sns.axes_style("ticks"), **_STYLE, "font.family": families}
    del style["backend"]
    with mpl.rc_context(style):
        canvas = Canvas(request["height"], request["words"])
        module = import_module(f"report.figures.{FIGURES[request['kind']]}")
        try:
            getattr(module, request["kind"])(canvas, request["data"])
            canvas.figure.savefig(output := io.StringIO(), format="svg", metadata=_NO_METADATA)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            reason = f"{error} is missing" if isinstance(error, KeyError) else error
            raise FigureDataError(
                f"the figure '{request['kind']}' cannot be drawn from this data ({reason}). "
                "The bundled chapters show what each kind takes."
            ) from None
    svg = output.getvalue()
    svg = svg[svg.index("<svg") :]
    return {"svg": svg, "drawing": to_drawing(svg)}


@cache
def _font_folder() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    atexit.register(folder.cleanup)
    return folder


@cache
def _register(family: str, letters: str) -> str:
    """Matplotlib reads fonts only from files, and finds them only by name."""
    name = hashlib.sha256(f"{family}{letters}".encode()).hexdigest()[:16]
    file = Path(_font_folder().name, f"{name}.ttf")
    file.write_bytes(subset(family, letters))
    fontManager.ttflist.append(FontEntry(fname=str(file), name=name, weight=400))
    return name
