"""Spares WeasyPrint work that it would repeat for each box. The PDF's content stays the same."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import pydyf
from weasyprint.css.properties import INITIAL_VALUES
from weasyprint.formatting_structure.boxes import Box, PageBox
from weasyprint.layout import background, inline, table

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
