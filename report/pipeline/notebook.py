"""lab.ipynb, which holds the table's rows and so is made only of public data."""

from collections.abc import Callable
from functools import partial

from report.facts.core import CoreFacts
from report.pipeline.media import figure_data
from report.typesetting.document import Document
from report.typesetting.embedding import embed_images
from report.typesetting.listings import is_taught
from report.typesetting.notebook.cells import notebook_file
from report.typesetting.notebook.program import program
from report.typesetting.notebook.prose import Prose

# A browser must hold the rows as text, and the notebook's Newton steps take the Hessian whole.
MAX_CELLS, MAX_COEFFICIENTS = 250_000, 500


def too_large(facts: CoreFacts) -> str | None:
    """What the terminal says if the lab gets no notebook."""
    data, classes = facts["data"], facts["setup"]["classes"]
    terms = len(data["terms"])
    sizes = (
        (data["rows"] * terms, MAX_CELLS, "cells (rows × terms)"),
        (terms * (classes if classes > 2 else 1), MAX_COEFFICIENTS, "coefficients"),
    )
    for size, limit, what in sizes:
        if size > limit:
            return (
                f"No notebook was written: the lab has {size:,} {what}, and the limit is {limit:,}."
            )
    return None


def start_notebook(document: Document) -> Callable[[], bytes]:
    """Does all that can be done while the figures are still being drawn."""
    rows, sources = document.supplier.study("rows"), document.sources
    page = embed_images(document.html("print"), sources, document.language, lambda art: art)
    prose = Prose(document.formulas.written, is_taught)
    text = prose.cells(page)
    listed = [cell.source for cell in text if cell.kind == "code"]

    def finish() -> bytes:
        code = program(sources, document.language, document.studies.core, rows()["facts"], listed)
        figure = partial(figure_data, document)
        return notebook_file([*(prose.with_images(cell, figure) for cell in text), *code])

    return finish
