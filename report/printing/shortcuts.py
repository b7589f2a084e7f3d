"""Spares WeasyPrint work that it would repeat for each box. The PDF's content stays the same."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import pydyf
import tinycss2
from weasyprint import css
from weasyprint.css.properties import INHERITED, INITIAL_NOT_COMPUTED, INITIAL_VALUES
from weasyprint.formatting_structure.boxes import Box, PageBox
from weasyprint.layout import background, inline, table

from report.printing.patching import replaced, wrapped

# The properties that have their initial value wherever no rule sets them.
_CONSTANT = {
    name: value
    for name, value in INITIAL_VALUES.items()
    if name not in {*INHERITED, *INITIAL_NOT_COMPUTED, "page", "position", "float"}
    and not name.startswith("text_decoration")
}
_CORNERS = "top_left", "top_right", "bottom_right", "bottom_left"
_UNDECORATED = {"background": None} | {f"border_{corner}_radius": (0, 0) for corner in _CORNERS}
_DECORATIONS = {
    name: _CONSTANT[name]
    for name in _CONSTANT
    if name.endswith(("_radius", "_source", "background_image", "background_color", "box_shadow"))
}
# pydyf asks for level 9, which takes three times as long to save a few percent.
_QUICK_ZLIB = SimpleNamespace(compressobj=lambda level: zlib.compressobj(4))


@contextmanager
def shortcuts() -> Iterator[None]:
    with (
        replaced("ComputedStyle", _Style, css),
        # Elements share a style only if their declarations are the very same objects.
        wrapped("parse_blocks_contents", _declarations, tinycss2),
        wrapped("resolve_percentages", _lengths, inline, table),
        wrapped("layout_box_backgrounds", _backgrounds, background),
        replaced("zlib", _QUICK_ZLIB, pydyf),
    ):
        yield


class _Style(css.ComputedStyle):  # type: ignore[misc]
    """Goes through the cascade only for the properties that a rule sets."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # A logical property, such as margin-inline-start, sets one of another name.
        if not any("inline" in name or "block" in name for name in self.cascaded):
            self.update(_CONSTANT)
            for name in self.cascaded:
                self.pop(name, None)

    def __missing__(self, name: str) -> Any:
        if name in INHERITED and name not in self.cascaded and not self.is_root_element:
            value = self[name] = self.parent_style[name]
            return value
        return super().__missing__(name)


def _declarations(original: Any, source: Any, *rest: Any, **named: Any) -> Any:
    if isinstance(source, str) and not (rest or named):
        return _parsed(original, source)
    return original(source, *rest, **named)


@lru_cache(1024)
def _parsed(parse: Any, source: str) -> Any:
    return parse(source)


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
