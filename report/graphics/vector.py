"""The SVG that MathJax and matplotlib write, as PDF drawing operators.

WeasyPrint would parse and draw a glyph's outline at each of its thousands of uses. Here it becomes
a form that the PDF holds once. Images of the instructor's own still go through WeasyPrint.
"""

import hashlib
import math
import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path
from tinycss2.color3 import parse_color

from report.facts.drawings import Drawing

Point = tuple[float, float]
Style = dict[str, str]
_CHOICES = {
    "stroke-linecap": {"butt": "0 J", "round": "1 J", "square": "2 J"},
    "stroke-linejoin": {"miter": "0 j", "round": "1 j", "bevel": "2 j"},
}


def to_drawing(svg: str) -> Drawing:
    root = fromstring(svg)
    painter = _Painter(root)
    for child in root:
        painter.paint(child, {"fill": "currentColor", "stroke": "none", "stroke-width": "1"})
    box = _numbers(root.attrib["viewBox"])
    return {"box": box, "operators": "\n".join(painter.operators), "forms": painter.forms}


class _Painter:
    def __init__(self, root: Element) -> None:
        self.by_id = {name: node for node in root.iter() if (name := node.get("id"))}
        self.operators: list[str] = []
        self.forms: dict[str, str] = {}

    def paint(self, node: Element, inherited: Style, shared: bool = False) -> None:
        tag = _tag(node)
        if tag in ("defs", "metadata", "clipPath"):
            return
        own = dict(node.attrib) | dict(re.findall(r"([\w-]+):\s*([^;]+)", node.get("style", "")))
        style = inherited | {
            key: own[key] for key in ("fill", "stroke", "stroke-width") if key in own
        }
        state = [*_transforms(own.get("transform", "")), *_paint_state(own)]
        if clip := own.get("clip-path"):
            state += [_outline(shape) for shape in self.by_id[clip[5:-1]]] + ["W n"]
        if tag in ("use", "svg") and ("x" in own or "y" in own):
            state.append(f"1 0 0 1 {own.get('x', 0)} {own.get('y', 0)} cm")
        if tag == "svg":  # MathJax crops a stretched bracket with one, never scaled
            x, y, width, height = _numbers(own["viewBox"])
            state.append(f"0 0 {width} {height} re W n 1 0 0 1 {-x} {-y} cm")

        if state:
            self.operators += ["q", *state]
        if tag == "use":
            target = own.get("href") or own["{http://www.w3.org/1999/xlink}href"]
            self.paint(self.by_id[target[1:]], style, shared=True)
        elif tag in ("g", "svg"):
            for child in node:
                self.paint(child, style)
        elif outline := _outline(node):
            fills = style["fill"] != "none"
            strokes = style["stroke"] != "none" and float(style["stroke-width"]) > 0
            painted = f"{outline} {'nSfB'[2 * fills + strokes]}"
            if shared:
                name = "s" + hashlib.sha256(painted.encode()).hexdigest()[:10]
                self.forms[name], painted = painted, f"/{name} Do"
            self.operators.append(painted)
        if state:
            self.operators.append("Q")


def _paint_state(own: Style) -> list[str]:
    state = [choices[own[key]] for key, choices in _CHOICES.items() if key in own]
    for key, operator in ("fill", "rg"), ("stroke", "RG"):
        if isinstance(colour := _colour(own.get(key, "none")), tuple):
            state.append(f"{colour[0]:.3f} {colour[1]:.3f} {colour[2]:.3f} {operator}")
    if "stroke-width" in own:
        state.append(f"{own['stroke-width']} w")
    if "stroke-dasharray" in own:
        state.append(f"[{own['stroke-dasharray'].replace(',', ' ')}] 0 d")
    return state


_colour = lru_cache(parse_color)


@lru_cache(1024)
def _transforms(transform: str) -> list[str]:
    operators = []
    for name, arguments in re.findall(r"(\w+)\(([^)]*)\)", transform):
        values = _numbers(arguments)
        if name == "translate":
            values = [1, 0, 0, 1, *[*values, 0][:2]]
        elif name == "scale":
            values = [values[0], 0, 0, values[-1], 0, 0]
        elif name == "rotate":
            angle, x, y = [*values, 0, 0][:3]
            cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            values = [cos, sin, -sin, cos, x - x * cos + y * sin, y - x * sin - y * cos]
        operators.append(" ".join(f"{v:.6f}".rstrip("0").rstrip(".") for v in values) + " cm")
    return operators


def _outline(node: Element) -> str:
    tag, get = _tag(node), node.get
    if tag == "path":
        # A named path is a glyph or a marker, which other drawings have too.
        return (_shape_operators if get("id") else _path_operators)(get("d", ""))
    if tag == "rect":
        return f"{get('x', 0)} {get('y', 0)} {get('width')} {get('height')} re"
    if tag == "line":
        return f"{get('x1')} {get('y1')} m {get('x2')} {get('y2')} l"
    if tag == "polygon":
        return _path_operators(f"M{get('points')}z")
    raise ValueError(f"cannot draw <{tag}> in the PDF")


def _path_operators(d: str) -> str:
    parse_path(d, pen := _OperatorPen())
    return " ".join(pen.operators)


_shape_operators = lru_cache(2048)(_path_operators)


class _OperatorPen(BasePen):  # type: ignore[misc]
    """BasePen turns quadratic curves into the cubic ones that PDF has."""

    def __init__(self) -> None:
        super().__init__(None)
        self.operators: list[str] = []

    def _add(self, operator: str, *points: Point) -> None:
        self.operators += [f"{x:.2f} {y:.2f}" for x, y in points]
        self.operators.append(operator)

    def _moveTo(self, point: Point) -> None:
        self._add("m", point)

    def _lineTo(self, point: Point) -> None:
        self._add("l", point)

    def _curveToOne(self, *points: Point) -> None:
        self._add("c", *points)

    def _closePath(self) -> None:
        self._add("h")


def _tag(node: Element) -> str:
    return node.tag.rpartition("}")[2]


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.replace(",", " ").split()]
