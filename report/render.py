"""A lab and its results, as the files of a report."""

from base64 import b64encode
from functools import partial

from report.cache import Cache
from report.errors import InputError
from report.figures import WIDTH_MM
from report.lab import Lab
from report.product import Product
from report.results import results_json
from report.setting_lines import setting_lines
from report.terminal import progress
from report.typesetting.document import Document
from report.typesetting.embedding import GLYPHS, embed_fonts, embed_images
from report.typesetting.fonts import woff_address
from report.typesetting.formulas import standalone
from report.workshop import Supplier

_FIGURE = "art:figure-"
_PIXELS_A_MM = 96 / 25.4


def render(lab: Lab, formats: tuple[str, ...], supplier: Supplier, store: Cache) -> Product:
    # Until `compose`, nothing waits for the worker.
    document = Document(lab, supplier, store)
    try:
        with setting_lines(lab.file, lab.overridden):
            return _product(document, formats)
    except InputError as error:
        error.inputs = tuple(document.sources.inputs)
        raise


def _product(document: Document, formats: tuple[str, ...]) -> Product:
    pdf_error = None
    if "pdf" in formats:
        from report.typesetting.pdf import missing_library

        pdf_error = missing_library()
    document.formulas.prefetch(document.sources.constant_formulas)
    document.compose()

    files = {}
    if "pdf" in formats and pdf_error is None:
        progress("Laying out the PDF")
        files["report.pdf"] = render_pdf(document)
    if "html" in formats or pdf_error:
        files["report.html"] = render_html(document).encode()
    files["results.json"] = results_json(document.studies.facts("core"))
    for label, (_, drawing) in document.elements.figures.items():
        files[f"figures/{label}.svg"] = drawing()["svg"].encode()
    for study in document.studies.read.values():
        files |= {f"tables/{name}": text.encode() for name, text in study["tables"].items()}
    return Product(files, document.sources.inputs, pdf_error, document.warnings)


def render_html(document: Document) -> str:
    def figure(address: str) -> str:
        svg = document.elements.figures[address.removeprefix(_FIGURE)][1]()["svg"]
        return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"

    sources = document.sources
    html = embed_fonts(document.html("screen"), sources, woff_address, document.fragments.printable)
    html = embed_images(html, sources, document.language, figure)
    return html.replace(GLYPHS, document.formulas.glyph_definitions(), 1)


def render_pdf(document: Document) -> bytes:
    from report.typesetting.pdf import Art, write_pdf
    from report.typesetting.vector import to_drawing

    sources = document.sources
    fonts: dict[str, bytes] = {}

    def font_address(font: bytes) -> str:
        """A short one: WeasyPrint's parsers would crawl through a data address."""
        fonts[address := f"art:font-{len(fonts)}"] = font
        return address

    html = embed_fonts(document.html("print"), sources, font_address, document.fragments.printable)
    html = embed_images(html, sources, document.language, lambda address: address)
    art = {
        address: Art(formula["box"][2], formula["box"][3], partial(to_drawing, standalone(formula)))
        for address, formula in document.formulas.used.items()
    }
    for label, (height, pending) in document.elements.figures.items():
        drawing = partial(lambda wait: wait()["drawing"], pending)
        art[_FIGURE + label] = Art(WIDTH_MM * _PIXELS_A_MM, height * _PIXELS_A_MM, drawing)
    return write_pdf(html, art, fonts)
