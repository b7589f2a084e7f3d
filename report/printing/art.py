"""Our formulas and figures in a PDF: images to WeasyPrint, and forms in the file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any

import pydyf

from report.facts.drawings import Drawing
from report.printing.text_layer import RESOURCE, Text, TextLayer

# Shared shapes are small, but a form is clipped to its box.
_ANY_SHAPE = (-20000, -20000, 20000, 20000)


@dataclass
class VectorImage:
    """A formula or figure, as an image of WeasyPrint's. Pages are laid out before it is drawn."""

    width: float
    height: float
    drawing: Callable[[], Drawing]
    text: Text = Text()  # noqa: RUF009 (immutable)
    parts: Sequence[tuple[float, str]] = ()  # the left edge and the text of each
    name: str = ""
    layer: TextLayer | None = None

    def __post_init__(self) -> None:
        self.users: list[Any] = []

    def get_intrinsic_size(self, resolution: float, font_size: float) -> tuple[float, float, float]:
        return self.width, self.height, (self.width or 1) / (self.height or 1)

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        # In the page itself: PDFium misjudges where lines end if text lies in a form.
        if self.layer and self.text.lines:
            stream.stream.append(self.layer.operators(self.text, width, height, style["font_size"]))
        stream.set_color(style["color"])
        stream.set_color(style["color"], stroke=True)
        stream.transform(a=width / self.width, d=height / self.height)
        stream.draw_x_object(self.name)
        self.users.append(stream._resources)


def in_parts(art: dict[str, VectorImage], tag: str) -> str:
    """Adds the parts of a formula to `art`, each as a view of the whole drawing."""
    found = re.fullmatch(r'(.*?width:)([\d.]+)(em.* src=")([^"]*)" alt=.*', tag)
    if found is None or not (whole := art[found[4]]).parts:
        return tag

    def view(left: float, width: float) -> Drawing:
        drawing = whole.drawing()
        return drawing | {"box": [left, drawing["box"][1], width, whole.height]}

    tags, rights = [], [*(left for left, _ in whole.parts[1:]), whole.width]
    for (left, text), right in zip(whole.parts, rights, strict=True):
        address, width = f"{found[4]}-{left:.0f}", right - left
        own = whole.text._replace(lines=[text])
        art[address] = VectorImage(width, whole.height, partial(view, left, width), own)
        ems = float(found[2]) * width / whole.width
        tags.append(f'{found[1]}{ems:.4f}{found[3]}{address}" alt="{escape(text.strip())}">')
    return "".join(tags)


def embed(art: dict[str, VectorImage], pdf: Any, font: bytes) -> None:
    shapes = pydyf.Dictionary()
    pdf.add_object(resources := pydyf.Dictionary({"XObject": shapes}))

    def add_form(operators: str, box: tuple[float, ...], **entries: Any) -> bytes:
        entries |= {"Type": "/XObject", "Subtype": "/Form", "BBox": pydyf.Array(box)}
        pdf.add_object(form := pydyf.Stream([operators], entries, compress=True))
        reference: bytes = form.reference
        return reference

    for piece in art.values():
        if not piece.users:
            continue
        drawing = piece.drawing()
        for name, operators in drawing["forms"].items():
            if name not in shapes:
                shapes[name] = add_form(operators, _ANY_SHAPE, Resources=pydyf.Dictionary())
        x, y, width, height = drawing["box"]
        scale = piece.width / width
        spill = 0.1 * min(width, height)  # italic glyphs reach past their box
        form = add_form(
            drawing["operators"],
            (x - spill, y - spill, x + width + spill, y + height + spill),
            Matrix=pydyf.Array([scale, 0, 0, scale, -x * scale, -y * scale]),
            Resources=resources.reference,
        )
        for user in piece.users:
            user["XObject"][piece.name] = form
            pdf.objects[int(user["Font"].split()[0])][RESOURCE] = font
