"""HTML to a tagged PDF, by WeasyPrint."""

import contextlib
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any

import pydyf

from report.errors import InputError
from report.facts.drawings import Drawing
from report.printing.accessibility import draw_in_reading_order, mend_tags, merge_links
from report.printing.floats import floating_figures
from report.printing.justification import even_lines
from report.printing.line_breaks import mark_line_breaks
from report.printing.pango import font_configuration
from report.printing.parsing import parsed
from report.printing.plain_text import plain_text
from report.printing.shortcuts import shortcuts
from report.printing.text_layer import RESOURCE, Text, TextLayer

# Shared shapes are small, but a form is clipped to its box.
_ANY_SHAPE = (-20000, -20000, 20000, 20000)
# About CSS that is meant for screens, and about an image with no description.
_HARMLESS = re.compile(
    "^(Ignored|Unknown rule|Invalid or unsupported selector)|media type|required alt"
)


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


def write_pdf(html: str, art: dict[str, VectorImage], fonts: dict[str, bytes]) -> bytes:
    """`art` and `fonts` are keyed by their addresses in the page. Nothing else is fetched."""
    from weasyprint.urls import FatalURLFetchingError, URLFetcher, URLFetcherResponse

    class Fetcher(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            return URLFetcherResponse(url, fonts[url]) if url in fonts else super().fetch(url)

    def finish(_: Any, pdf: Any) -> None:
        mend_tags(pdf)
        _embed(art, pdf, layer.add_font(pdf))

    art = dict(art)
    html = mark_line_breaks(html, partial(_in_parts, art))
    layer = TextLayer(line for piece in art.values() for line in piece.text.lines)
    for number, piece in enumerate(art.values()):
        piece.name, piece.layer = f"art{number}", layer
    options = {"pdf_variant": "pdf/ua-1", "full_fonts": True, "cache": dict(art)}
    fetcher = Fetcher(allowed_protocols={"data"}, fail_on_errors=True)
    with (
        _logs_as_errors(),
        floating_figures(),
        even_lines(),
        plain_text(fonts.values()),
        shortcuts(),
    ):
        try:
            document = parsed(html, fetcher).render(font_configuration(), **options)
        except FatalURLFetchingError as error:
            raise InputError(f"Templates cannot fetch anything: {error}") from None
        _refuse_clipped_tables(document)
        for page in document.pages:
            draw_in_reading_order(page._page_box)
            merge_links(page)
        pdf: bytes = document.write_pdf(finisher=finish, **options)
    return pdf


def _in_parts(art: dict[str, VectorImage], tag: str) -> str:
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


def _embed(art: dict[str, VectorImage], pdf: Any, font: bytes) -> None:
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


def _refuse_clipped_tables(document: Any) -> None:
    """WeasyPrint lets a table that is too wide run off the page without a word."""
    from weasyprint.formatting_structure.boxes import LineBox, TableBox

    def tables(box: Any) -> Iterator[Any]:
        if isinstance(box, TableBox):
            yield box
        elif not isinstance(box, LineBox):
            for child in getattr(box, "children", ()):
                yield from tables(child)

    for page in document.pages:
        for table in tables(page._page_box):
            if table.width > page._page_box.width + 1:
                start = " ".join("".join(table.element.itertext()).replace("\u2060", "").split())
                raise InputError(f"The table '{start[:40]}…' is wider than the page. Split it.")


@contextlib.contextmanager
def _logs_as_errors() -> Iterator[None]:
    """WeasyPrint only logs a missing glyph, image or link target."""
    messages: list[str] = []
    handler = logging.Handler(logging.WARNING)
    handler.emit = lambda record: messages.append(record.getMessage())  # type: ignore[method-assign]
    logger = logging.getLogger("weasyprint")
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
    if serious := [message for message in messages if not _HARMLESS.search(message)]:
        raise InputError(f"The PDF could not be made: {serious[0][:300]}")
