"""A lab and its results, as the files of a report."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import takewhile

from report.errors import InputError
from report.facts import Supplier
from report.facts.returned import Call, Returned
from report.messages import progress
from report.pipeline.media import render_html, start_pdf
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
            if not (printer and printer.elsewhere):
                _work_ahead(document, printer, computing)
            document.compose(document.studies.variables())
            notebook = lab.settings.data.public and not preview
            report = _render(document, "html" in formats, printer, notebook)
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


def _render(document: Document, html: bool, printer: Printer | None, notebook: bool) -> Report:
    """In the order that keeps both processes busy."""
    if printer:
        progress("Laying out the PDF")
        pdf = start_pdf(document, printer.runner)
    finish_notebook = too_many = None
    if notebook:
        from report.pipeline.notebook import start_notebook, too_large

        too_many = too_large(document.studies.core)
        finish_notebook = None if too_many else start_notebook(document)
    if printer and not (printer.elsewhere or printer.lacking()):
        pdf()

    files = {}
    if html or (printer and printer.lacking()):
        files["report.html"] = render_html(document).encode()
    files |= _results(document)
    if finish_notebook:
        files["lab.ipynb"] = finish_notebook()
    pdf_error = printer.lacking() if printer else None
    if printer and not pdf_error:
        files = {"report.pdf": pdf()} | files
    warnings = *document.warnings, *filter(None, [too_many])
    return Report(files, document.sources.inputs, pdf_error, warnings)


def _results(document: Document) -> dict[str, bytes]:
    files = {"results.json": results_json(document.studies.core)}
    for label, (_, drawn) in document.elements.figures.items():
        files[f"figures/{label}.svg"] = drawn().encode()
    for label, svg in document.elements.own_figures.items():
        files[f"figures/{label}.svg"] = svg.encode()
    for study in document.studies.read.values():
        files |= {f"tables/{name}": text.encode() for name, text in study["tables"].items()}
    return files


def _work_ahead(document: Document, printer: Printer | None, computing: Callable[[], bool]) -> None:
    if printer:
        printer.lacking()
    # Only while there is nothing else to do: a third of them are in branches that are not taken.
    document.formulas.prefetch(takewhile(lambda _: computing(), document.sources.constant_formulas))
