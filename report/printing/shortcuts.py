"""Spares WeasyPrint work that it would repeat for each box. The PDF's content stays the same."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import pydyf
from weasyprint import layout
from weasyprint.css.properties import INITIAL_VALUES
from weasyprint.formatting_structure.boxes import Box, LineBox, PageBox, TextBox
from weasyprint.layout import background, inline, preferred, table

from report.printing.patching import replaced, wrapped

_CORNERS = "top_left", "top_right", "bottom_right", "bottom_left"
_UNDECORATED = {"background": None} | {f"border_{corner}_radius": (0, 0) for corner in _CORNERS}
_DECORATIONS = {
    name: value
    for name, value in INITIAL_VALUES.items()
    if name.endswith(("_radius", "_source", "background_image", "background_color", "box_shadow"))
}
# pydyf asks for level 9, which takes three times as long to save a few percent.
_QUICK_ZLIB = SimpleNamespace(compressobj=lambda level: zlib.compressobj(4))


@contextmanager
def shortcuts() -> Iterator[None]:
    with (
        wrapped("resolve_percentages", _lengths, inline, table),
        wrapped("layout_box_backgrounds", _backgrounds, background),
        wrapped("get_next_linebox", _lone_text, inline),
        wrapped("table_cell_min_max_content_width", _cell_widths, preferred),
        wrapped("make_all_pages", _paginate, layout),
        replaced("page_references", property(_page_references), pydyf.PDF),
        replaced("zlib", _QUICK_ZLIB, pydyf),
    ):
        yield


def _lengths(original: Any, box: Any, containing_block: Any) -> None:
    """Margins, paddings and sizes follow from the style and the container's size alone."""
    style, size = box.style, containing_block
    if style["border_collapse"] == "collapse":  # then they depend on the neighbours too
        original(box, size)
        return
    if isinstance(size, Box):
        size = size.width, size.height
    known = vars(style).setdefault("lengths", {})
    if size not in known:
        original(blank := SimpleNamespace(style=style), size)
        known[size] = vars(blank)
    vars(box).update(known[size])


def _only_text(line: Any) -> Any:
    """The text box, if a line box holds nothing else and has no space at either end."""
    if isinstance(line, LineBox) and len(line.children) == 1:
        [box] = line.children
        if isinstance(box, TextBox) and box.text and box.text == box.text.strip():
            return box
    return None


def _lone_text(
    original: Any, context: Any, box: Any, y: float, bottom: float, skip: Any, *rest: Any
) -> Any:
    """A line that is one piece of text, as in most cells, has nothing to align or to avoid."""
    block, *_, first_letter, first_line = rest
    simple = not (skip or first_letter or first_line or box.text_indent or context.excluded_shapes)
    if simple and box.style["direction"] == "ltr" and (whole := _only_text(box)):
        inline.resolve_percentages(whole, block)
        text, resume, _ = inline.split_text_box(context, whole, block.width, 0)
        if text and resume is None and text.style is box.style:
            line = box.copy_with_children([text])
            line.width, (line.height, line.baseline) = text.width, inline.strut(box.style)
            line.position_x = text.position_x = block.content_box_x()
            line.position_y, text.position_y = y, y + line.baseline - text.baseline
            line.translate(inline.text_align(context, line, block.width, last=True))
            return line, None
    return original(context, box, y, bottom, skip, *rest)


def _cell_widths(original: Any, context: Any, cell: Any, *rest: Any) -> Any:
    """The cells of a column of numbers are of only a few widths."""
    text = len(cell.children) == 1 and _only_text(cell.children[0])
    style = cell.style
    unbroken = (style["white_space"], style["border_collapse"]) == ("nowrap", "separate")
    if rest or not (text and unbroken):
        return original(context, cell, *rest)
    known = vars(style).setdefault("cell_widths", {})
    width = inline.split_first_line(text.text, text.style, context, None, 0)[3]
    if width not in known:
        known[width] = original(context, cell)
    return known[width]


def _paginate(original: Any, context: Any, root: Any, html: Any, pages: list[Any]) -> Any:
    """Fills in page numbers before the second pass, which saves a third."""
    targets = context.target_collector
    if pages:
        for item in (*targets.target_lookup_items.values(), *targets.counter_lookup_items.values()):
            item.cached_page_counter_values["pages"] = [len(pages)]
        for (_, use), item in targets.counter_lookup_items.items():
            if use == "content":
                item.parse_again(item.cached_page_counter_values)
    return original(context, root, html, pages)


def _backgrounds(original: Any, page: Any, box: Any, images: Any, *rest: Any, **named: Any) -> None:
    style = box.style
    if not hasattr(style, "undecorated"):
        style.undecorated = all(style[name] == value for name, value in _DECORATIONS.items())
    if rest or named or not style.undecorated or isinstance(box, PageBox):
        original(page, box, images, *rest, **named)
        return
    for name, value in _UNDECORATED.items():
        setattr(box, name, value)
    for child in box.all_children():
        _backgrounds(original, page, child, images)


def _page_references(pdf: Any) -> Any:
    """Each tag asks for them."""
    return _references(*pdf.pages["Kids"][::3])


@lru_cache(1)
def _references(*numbers: int) -> list[bytes]:
    return [b"%d 0 R" % number for number in numbers]
