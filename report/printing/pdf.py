"""HTML to a tagged PDF, by WeasyPrint."""

import contextlib
import logging
import re
import threading
from collections.abc import Iterator
from functools import partial
from typing import Any

from weasyprint.formatting_structure.boxes import LineBox, TableBox
from weasyprint.urls import FatalURLFetchingError, URLFetcher, URLFetcherResponse

from report.errors import InputError
from report.printing.accessibility import draw_in_reading_order, mend_tags, merge_links
from report.printing.art import VectorImage, embed, in_parts
from report.printing.floats import floating_figures
from report.printing.justification import even_lines
from report.printing.line_breaks import mark_line_breaks
from report.printing.pango import font_configuration
from report.printing.parsing import parsed
from report.printing.plain_text import plain_text
from report.printing.shortcuts import shortcuts
from report.printing.styles import quick_styles
from report.printing.text_layer import TextLayer

# About CSS that is meant for screens, and about an image with no description.
_HARMLESS = re.compile(
    "^(Ignored|Unknown rule|Invalid or unsupported selector)|media type|required alt"
)
# What is rebound in WeasyPrint holds for every thread.
_one_at_a_time = threading.Lock()


class _Fetcher(URLFetcher):  # type: ignore[misc]
    def __init__(self, fonts: dict[str, bytes]) -> None:
        super().__init__(allowed_protocols={"data"}, fail_on_errors=True)
        self._fonts = fonts

    def fetch(self, url: str, headers: Any = None) -> Any:
        if url in self._fonts:
            return URLFetcherResponse(url, self._fonts[url])
        return super().fetch(url)


def write_pdf(html: str, art: dict[str, VectorImage], fonts: dict[str, bytes]) -> bytes:
    """`art` and `fonts` are keyed by their addresses in the page. Nothing else is fetched."""

    def finish(_: Any, pdf: Any) -> None:
        mend_tags(pdf)
        embed(art, pdf, layer.add_font(pdf))

    art = dict(art)
    html = mark_line_breaks(html, partial(in_parts, art))
    layer = TextLayer(line for piece in art.values() for line in piece.text.lines)
    for number, piece in enumerate(art.values()):
        piece.name, piece.layer = f"art{number}", layer
    options = {"pdf_variant": "pdf/ua-1", "full_fonts": True, "cache": dict(art)}
    with (
        _one_at_a_time,
        _logs_as_errors(),
        font_configuration() as configuration,
        floating_figures(),
        even_lines(),
        plain_text(fonts.values()),
        quick_styles(),
        shortcuts(),
    ):
        try:
            document = parsed(html, _Fetcher(fonts)).render(configuration, **options)
        except FatalURLFetchingError as error:
            raise InputError(f"Templates cannot fetch anything: {error}") from None
        _refuse_clipped_tables(document)
        for page in document.pages:
            draw_in_reading_order(page._page_box)
            merge_links(page)
        pdf: bytes = document.write_pdf(finisher=finish, **options)
    return pdf


def _refuse_clipped_tables(document: Any) -> None:
    """WeasyPrint lets a table that is too wide run off the page without a word."""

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
