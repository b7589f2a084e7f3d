"""A lab and its results, as the files of a report."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import takewhile

from report.errors import InputError
from report.facts import Supplier
from report.facts.returned import Call, Returned
from report.graphics.fonts import woff_address
from report.graphics.kinds import WIDTH_MM
from report.messages import progress
from report.pipeline.own_python import OwnPython
from report.pipeline.report import Report
from report.pipeline.results import results_json
from report.settings.lab import Lab
from report.settings.lines import setting_lines
from report.storage.cache import Cache
from report.typesetting.document import Document
from report.typesetting.embedding import GLYPHS, embed_fonts, embed_images
from report.typesetting.file_links import keep_links
from report.typesetting.formulas import standalone
from report.typesetting.own_functions import OwnFunctions

_FIGURE = "art:figure-"
_PIXELS_A_MM = 96 / 25.4


def render(
    lab: Lab,
    formats: tuple[str, ...],
    supplier: Supplier,
    store: Cache,
    computing: Callable[[], bool],
    python: OwnPython | None = None,
    preview: bool = False,
) -> Report:
    # Until `compose`, nothing waits for the worker.
    document = Document(lab, supplier, store)
    if python:
        offer_functions(document, python.call)
    try:
        with setting_lines(lab.file, lab.overridden):
            report = _render(document, formats, computing)
            if lab.settings.data.public and not preview:
                report = _with_notebook(report, document, supplier)
    except InputError as error:
        error.inputs = (*error.inputs, *document.sources.inputs, *(python.inputs if python else ()))
        raise
    if page := report.files.get("report.html"):  # last, when all other files are known
        report.files["report.html"] = keep_links(page.decode(), report.files).encode()
    return (
        replace(report, inputs=dict.fromkeys(python.inputs) | report.inputs) if python else report
    )


def offer_functions(document: Document, run: Callable[[Call], Returned]) -> None:
    results = cache(lambda: results_json(document.studies.core))
    document.environment.globals["py"] = OwnFunctions(
        document.elements, lambda call: run(replace(call, results=results()))
    )


def _render(document: Document, formats: tuple[str, ...], computing: Callable[[], bool]) -> Report:
    pdf_error = None
    if "pdf" in formats:
        from report.printing.pango import missing_library

        pdf_error = missing_library()
    # Only while there is nothing else to do: a third of them are in branches that are not taken.
    document.formulas.prefetch(takewhile(lambda _: computing(), document.sources.constant_formulas))
    document.compose(document.studies.variables())

    files = {}
    if "pdf" in formats and pdf_error is None:
        progress("Laying out the PDF")
        files["report.pdf"] = render_pdf(document)
    if "html" in formats or pdf_error:
        files["report.html"] = render_html(document).encode()
    files["results.json"] = results_json(document.studies.core)
    for label, (_, drawing) in document.elements.figures.items():
        files[f"figures/{label}.svg"] = drawing()["svg"].encode()
    for label, svg in document.elements.own_figures.items():
        files[f"figures/{label}.svg"] = svg.encode()
    for study in document.studies.read.values():
        files |= {f"tables/{name}": text.encode() for name, text in study["tables"].items()}
    return Report(files, document.sources.inputs, pdf_error, document.warnings)


def _with_notebook(report: Report, document: Document, supplier: Supplier) -> Report:
    from report.pipeline.notebook import render_notebook, too_large

    if reason := too_large(document.studies.core):
        return replace(report, warnings=(*report.warnings, reason))
    notebook = render_notebook(document, supplier, partial(_figure_data, document))
    return replace(report, files=report.files | {"lab.ipynb": notebook})


def _figure_data(document: Document, address: str) -> str:
    elements, label = document.elements, address.removeprefix(_FIGURE)
    svg = elements.own_figures.get(label) or elements.figures[label][1]()["svg"]
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


def render_html(document: Document) -> str:
    sources = document.sources
    html = embed_fonts(document.html("screen"), sources, woff_address, document.fragments.printable)
    html = embed_images(html, sources, document.language, partial(_figure_data, document))
    return html.replace(GLYPHS, document.formulas.glyph_definitions(), 1)


def render_pdf(document: Document) -> bytes:
    from report.printing.art import VectorImage
    from report.printing.pdf import write_pdf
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
        return _figure_data(document, address) if own else address

    html = embed_fonts(document.html("print"), sources, font_address, document.fragments.printable)
    html = embed_images(html, sources, document.language, art_address)
    drawings = document.supplier.drawings(
        {address: standalone(formula) for address, formula in document.formulas.used.items()}
    )
    art = {
        address: VectorImage(
            formula["box"][2],
            formula["box"][3],
            partial(lambda name: drawings()[name], address),
            Text(formula["lines"], -formula["box"][1] / (formula["box"][3] or 1)),
            formula["parts"],
        )
        for address, formula in document.formulas.used.items()
    }
    for label, (height, pending) in document.elements.figures.items():
        drawing = partial(lambda wait: wait()["drawing"], pending)
        art[_FIGURE + label] = VectorImage(WIDTH_MM * _PIXELS_A_MM, height * _PIXELS_A_MM, drawing)
    return write_pdf(html, art, fonts)
