"""A composed document as one HTML page, and as a PDF."""

from base64 import b64encode
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial

from report.graphics.fonts import woff_address
from report.graphics.kinds import WIDTH_MM
from report.pipeline.worker import Runner, ThisProcess
from report.typesetting.document import Document
from report.typesetting.embedding import GLYPHS, embed_fonts, embed_images

_FIGURE = "art:figure-"
_PIXELS_A_MM = 96 / 25.4


def figure_data(document: Document, address: str) -> str:
    elements, label = document.elements, address.removeprefix(_FIGURE)
    svg = elements.own_figures.get(label) or elements.figures[label][1]()["svg"]
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


def render_html(document: Document) -> str:
    sources = document.sources
    html = embed_fonts(document.html("screen"), sources, woff_address, document.fragments.printable)
    html = embed_images(html, sources, document.language, partial(figure_data, document))
    return html.replace(GLYPHS, document.formulas.glyph_definitions(), 1)


def render_pdf(document: Document) -> bytes:
    return start_pdf(document, ThisProcess())()


def start_pdf(document: Document, printer: Runner) -> Callable[[], bytes]:
    """Its result may be asked for once `missing_library` has found nothing missing."""
    from report.printing.art import VectorImage
    from report.printing.text_layer import Text

    sources = document.sources
    fonts: dict[str, bytes] = {}

    def font_address(font: bytes) -> str:
        """A short one: WeasyPrint's parsers would crawl through a data address."""
        fonts[address := f"art:font-{len(fonts)}"] = font
        return address

    def art_address(address: str) -> str:
        """WeasyPrint draws the instructor's figures, which may hold anything that SVG can."""
        own = address.removeprefix(_FIGURE) in document.elements.own_figures
        return figure_data(document, address) if own else address

    html = embed_fonts(document.html("print"), sources, font_address, document.fragments.printable)
    html = embed_images(html, sources, document.language, art_address)
    art = {
        address: VectorImage(
            formula["box"][2],
            formula["box"][3],
            partial(document.formulas.drawing, address),
            Text(formula["lines"], -formula["box"][1] / (formula["box"][3] or 1)),
            formula["parts"],
        )
        for address, formula in document.formulas.used.items()
    }
    for label, (height, pending) in document.elements.figures.items():
        drawing = partial(lambda wait: wait()["drawing"], pending)
        art[_FIGURE + label] = VectorImage(WIDTH_MM * _PIXELS_A_MM, height * _PIXELS_A_MM, drawing)
    if not isinstance(printer, ThisProcess):  # which would lay out while figures are still drawn
        art = {name: replace(a, drawing=partial(copy, a.drawing())) for name, a in art.items()}
    return printer.submit("report.printing.pdf:write_pdf", html, art, fonts)
