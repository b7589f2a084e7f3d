"""Draws one of the built-in figures."""

import json
from importlib import import_module

import matplotlib as mpl

from report.facts.drawings import Drawn, FigureRequest
from report.figures.canvas import Canvas
from report.figures.style import as_svg, report_style
from report.graphics.kinds import FIGURES, FigureDataError
from report.graphics.vector import to_drawing


def draw(request: FigureRequest) -> Drawn:
    letters = json.dumps([request["words"], request["data"]], ensure_ascii=False)
    with mpl.rc_context(report_style(letters)):
        canvas = Canvas(request["height"], request["words"])
        module = import_module(f"report.figures.{FIGURES[request['kind']]}")
        try:
            getattr(module, request["kind"])(canvas, request["data"])
            svg = as_svg(canvas.figure)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            reason = f"{error} is missing" if isinstance(error, KeyError) else error
            raise FigureDataError(
                f"the figure '{request['kind']}' cannot be drawn from this data ({reason}). "
                "The bundled chapters show what each kind takes."
            ) from None
    return {"svg": svg, "drawing": to_drawing(svg)}
