"""A composed document as one HTML page, and as a PDF."""

from base64 import b64encode
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from hashlib import sha256

from report.facts.drawings import Drawing
from report.graphics.fonts import woff_address
from report.graphics.kinds import WIDTH_MM
from report.pipeline.worker import Runner, ThisProcess
from report.storage.cache import Cache, digest
from report.storage.fingerprint import program_digest
from report.typesetting.document import Document
from report.typesetting.embedding import FONTS, GLYPHS, embed_images, with_fonts
from report.typesetting.formulas import standalone
from report.typesetting.fragments import Medium

_FIGURE = "art:figure-"
_PIXELS_A_MM = 96 / 25.4


def figure_data(document: Document, address: str) -> str:
    elements, label = document.elements, address.removeprefix(_FIGURE)
    svg = elements.own_figures.get(label) or elements.figures[label][1]()
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


def render_html(document: Document) -> str:
    def font_address(font: bytes) -> str:
        key = digest(program_digest(), sha256(font).hexdigest())
        return document.store.remembered(key, partial(woff_address, font))

    html = _embedded(document, "screen", font_address, partial(figure_data, document))
    return html.replace(GLYPHS, document.formulas.glyph_definitions(), 1)


def _embedded(
    document: Document, medium: Medium, font: Callable[[bytes], str], art: Callable[[str], str]
) -> str:
    sources = document.sources
    html, faces = with_fonts(document.html(medium), sources, font, document.fragments.printable)
    return embed_images(html, sources, document.language, art).replace(FONTS, faces, 1)


def render_pdf(document: Document) -> bytes:
    return start_pdf(document, ThisProcess())()


def start_pdf(document: Document, printer: Runner) -> Callable[[], bytes]:
    """Its result may be asked for once `missing_library` has found nothing missing."""
    from report.printing.art import VectorImage
    from report.printing.text_layer import Text

    fonts: dict[str, bytes] = {}

    def font_address(font: bytes) -> str:
        """A short one: WeasyPrint's parsers would crawl through a data address."""
        fonts[address := f"art:font-{len(fonts)}"] = font
        return address

    def art_address(address: str) -> str:
        """WeasyPrint draws the instructor's figures, which may hold anything that SVG can."""
        own = address.removeprefix(_FIGURE) in document.elements.own_figures
        return figure_data(document, address) if own else address

    html = _embedded(document, "print", font_address, art_address)
    art = {
        address: VectorImage(
            formula["box"][2],
            formula["box"][3],
            partial(_drawing, document.store, partial(standalone, formula)),
            Text(formula["lines"], -formula["box"][1] / (formula["box"][3] or 1)),
            formula["parts"],
        )
        for address, formula in document.formulas.used.items()
    }
    for label, (height, svg) in document.elements.figures.items():
        drawing = partial(_drawing, document.store, svg)
        art[_FIGURE + label] = VectorImage(WIDTH_MM * _PIXELS_A_MM, height * _PIXELS_A_MM, drawing)
    if not isinstance(printer, ThisProcess):  # which would lay out while figures are still drawn
        art = {name: replace(a, drawing=partial(copy, a.drawing())) for name, a in art.items()}
    return printer.submit("report.printing.pdf:write_pdf", html, art, fonts)


def _drawing(store: Cache, picture: Callable[[], str]) -> Drawing:
    svg = picture()
    key = digest(program_digest(), sha256(svg.encode()).hexdigest())
    return store.remembered(key, partial(_converted, svg))


def _converted(svg: str) -> Drawing:
    from report.graphics.vector import to_drawing

    return to_drawing(svg)
