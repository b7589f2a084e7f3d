"""Draws one of the built-in figures, as SVG."""

import json
from importlib import import_module

import matplotlib as mpl

from report.facts.drawings import FigureRequest
from report.figures.canvas import Canvas
from report.figures.style import as_svg, report_style
from report.graphics.kinds import FIGURES, FigureDataError


def draw(request: FigureRequest) -> str:
    letters = json.dumps([request["words"], request["data"]], ensure_ascii=False)
    with mpl.rc_context(report_style(letters)):
        canvas = Canvas(request["height"], request["words"])
        module = import_module(f"report.figures.{FIGURES[request['kind']]}")
        try:
            getattr(module, request["kind"])(canvas, request["data"])
            return as_svg(canvas.figure)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            reason = f"{error} is missing" if isinstance(error, KeyError) else error
            raise FigureDataError(
                f"the figure '{request['kind']}' cannot be drawn from this data ({reason}). "
                "The bundled chapters show what each kind takes."
            ) from None
