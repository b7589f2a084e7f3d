"""A lab and its results, as the files of a report."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import takewhile

from report.errors import InputError
from report.facts import Supplier
from report.facts.returned import Call, Returned
from report.messages import progress
from report.pipeline.media import figure_data, render_html, start_pdf
from report.pipeline.own_python import OwnPython
from report.pipeline.printer import Printer
from report.pipeline.report import Report
from report.pipeline.results import results_json
from report.settings.lab import Lab
from report.settings.lines import setting_lines
from report.storage.cache import Cache
from report.typesetting.document import Document
from report.typesetting.file_links import keep_links
from report.typesetting.own_functions import OwnFunctions


def render(
    lab: Lab,
    formats: tuple[str, ...],
    supplier: Supplier,
    store: Cache,
    printer: Printer | None,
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
            files, pdf = _render(document, "html" in formats, printer, computing)
            public = lab.settings.data.public and not preview
            notebook, warnings = _notebook(document) if public else ({}, ())
            pdf_error = printer.lacking() if printer else None
            files = ({"report.pdf": pdf()} if pdf and not pdf_error else {}) | files | notebook
    except InputError as error:
        error.inputs = (*error.inputs, *document.sources.inputs, *(python.inputs if python else ()))
        raise
    if page := files.get("report.html"):  # last, when all other files are known
        files["report.html"] = keep_links(page.decode(), files).encode()
    inputs = dict.fromkeys(python.inputs if python else ()) | document.sources.inputs
    return Report(files, inputs, pdf_error, (*document.warnings, *warnings))


def offer_functions(document: Document, run: Callable[[Call], Returned]) -> None:
    results = cache(lambda: results_json(document.studies.core))
    document.environment.globals["py"] = OwnFunctions(
        document.elements, lambda call: run(replace(call, results=results()))
    )


def _render(
    document: Document, html: bool, printer: Printer | None, computing: Callable[[], bool]
) -> tuple[dict[str, bytes], Callable[[], bytes] | None]:
    """The files but for the PDF, and a function that waits for that."""
    if not (printer and printer.elsewhere):
        _work_ahead(document, printer, computing)
    document.compose(document.studies.variables())

    files, pdf = {}, None
    if printer:
        progress("Laying out the PDF")
        pdf = start_pdf(document, printer.runner)
        if not (printer.elsewhere or printer.lacking()):
            pdf()  # while the worker draws the figures
    if html or (printer and printer.lacking()):
        files["report.html"] = render_html(document).encode()
    files["results.json"] = results_json(document.studies.core)
    for label, (_, drawing) in document.elements.figures.items():
        files[f"figures/{label}.svg"] = drawing()["svg"].encode()
    for label, svg in document.elements.own_figures.items():
        files[f"figures/{label}.svg"] = svg.encode()
    for study in document.studies.read.values():
        files |= {f"tables/{name}": text.encode() for name, text in study["tables"].items()}
    return files, pdf


def _work_ahead(document: Document, printer: Printer | None, computing: Callable[[], bool]) -> None:
    if printer:
        printer.lacking()
    # Only while there is nothing else to do: a third of them are in branches that are not taken.
    document.formulas.prefetch(takewhile(lambda _: computing(), document.sources.constant_formulas))


def _notebook(document: Document) -> tuple[dict[str, bytes], tuple[str, ...]]:
    """The file, or else a warning."""
    from report.pipeline.notebook import render_notebook, too_large

    if reason := too_large(document.studies.core):
        return {}, (reason,)
    notebook = render_notebook(document, document.supplier, partial(figure_data, document))
    return {"lab.ipynb": notebook}, ()
