"""Keeps pages full by letting a chapter's figures, tables and listings float.

One that does not fit waits for the next page while the text after it moves up. If the chapter has
no such text, a table or listing is split, and a picture moves ahead of the text before it.
WeasyPrint has no page floats, so this steps in where it places a block, within its one pass.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from weasyprint.layout import block as flow

from report.printing.patching import replaced

# The share of a page, top margin included, that may stay empty
# before text moves up, and before a last resort is taken.
_SMALL_GAP, _LARGE_GAP = 0.09, 0.15
_FORCED = ("page", "left", "right", "recto", "verso")


class _Call(NamedTuple):
    """The arguments of WeasyPrint's `_in_flow_layout`, which places `child` in `box`."""

    context: Any
    box: Any
    place: int
    child: Any
    placed: list[Any]
    page_is_empty: bool
    absolute_boxes: list[Any]
    fixed_boxes: list[Any]
    margins: list[float]
    bottom_space: float
    y: float
    skip_stack: Any
    first_letter_style: Any
    first_line_style: Any
    discard: bool
    next_page: Any
    max_lines: Any


class _Result(NamedTuple):
    abort: bool
    stop: bool
    resume_at: Any
    y: float
    margins: list[float]
    next_page: Any
    placed: list[Any]
    max_lines: Any


@dataclass
class _Stretch:
    """The part of a chapter that is being laid out on one page."""

    chapter: Any
    waiting: list[Any] = field(default_factory=list)
    ahead: tuple[Any, Any] | None = None  # a picture, and the block before which it would fit


def floating_figures() -> AbstractContextManager[None]:
    return replaced("_in_flow_layout", _Placer(flow._in_flow_layout).place, flow)


class _Placer:
    def __init__(self, original: Callable[..., Any]) -> None:
        self._original = original
        self._stretch = _Stretch(None)
        self._written: dict[Any, list[Any]] = {}
        # By chapter and page, since a page is laid out again once its page references are known.
        self._orders: dict[tuple[Any, int], list[Any]] = {}

    def place(self, *arguments: Any) -> Any:
        box, child = arguments[1], arguments[3]
        if box is self._stretch.chapter:
            return self._place_block(_Call(*arguments))
        if box.element_tag == "main" and child.element_tag == "section":
            return self._place_chapter(_Call(*arguments))
        return self._original(*arguments)

    def _lay_out(self, call: _Call, **changes: Any) -> _Result:
        call = call._replace(**{"placed": list(call.placed), **changes})
        call.child.position_x, call.child.position_y = call.box.content_box_x(), call.y
        return _Result(*self._original(*call))

    def _place_chapter(self, call: _Call) -> _Result:
        chapter, page = call.child, call.context.current_page
        written = self._written.setdefault(chapter, list(chapter.children))
        order = list(self._orders.get((chapter, page), written) if call.skip_stack else written)
        margins = list(call.margins)
        chapter.children, self._stretch = list(order), _Stretch(chapter)
        result = self._lay_out(call)
        if self._stretch.ahead:
            picture, block = self._stretch.ahead
            order = [other for other in chapter.children if other is not picture]
            order.insert(order.index(block), picture)
            _take_back(call, result.placed[len(call.placed) :])
            call.margins[:] = margins
            chapter.children, self._stretch = order, _Stretch(chapter)
            result = self._lay_out(call)
        if rest := (result.resume_at or {}).get(call.place):
            [(place, begun)] = rest.items()
            start = place + (begun is not None)
            chapter.children[start:] = sorted(chapter.children[start:], key=written.index)
        self._orders[chapter, page + 1] = chapter.children
        return result

    def _place_block(self, call: _Call) -> _Result:
        blocks, waiting = call.box.children, self._stretch.waiting
        call = call._replace(child=blocks[call.place])
        if not call.placed:
            return self._lay_out(call)
        gap = 1 - (call.y + call.bottom_space) / call.context.page_bottom
        after_heading = _keeps_with_next(call.placed[-1])
        while gap > _SMALL_GAP or (waiting and after_heading):
            block = _next_block(blocks[call.place :], waiting, after_heading)
            if block is None:
                break
            blocks.insert(call.place, blocks.pop(blocks.index(block)))
            if not _kind(block):
                break
            if result := self._attempt(call._replace(child=block)):
                return result
            # It goes back behind those that already wait.
            waiting.append(block)
            end = max(blocks.index(other) for other in waiting) + 1
            blocks[call.place : end] = sorted(
                blocks[call.place : end], key=self._written[call.box].index
            )
        call = call._replace(child=blocks[call.place])
        if gap <= _LARGE_GAP:
            return self._lay_out(call)
        if _kind(call.child) == "figure":
            self._stretch.ahead = self._room_ahead(call)
            return self._lay_out(call)
        with _splittable(call.child):
            return self._lay_out(call)

    def _attempt(self, call: _Call, **changes: Any) -> _Result | None:
        """None if the block does not fit, in which case nothing has changed."""
        margins = list(call.margins)
        result = self._lay_out(call, placed=[], page_is_empty=False, margins=margins, **changes)
        return None if result.abort else result._replace(placed=call.placed + result.placed)

    def _room_ahead(self, call: _Call) -> tuple[Any, Any] | None:
        if (unbounded := self._attempt(call, bottom_space=-inf)) is None:
            return None
        picture = unbounded.placed[-1]
        _take_back(call, [picture])
        lowest = call.context.page_bottom - call.bottom_space - picture.margin_height()
        for before, block in zip(call.placed[-2::-1], call.placed[::-1], strict=False):
            if _kind(block) == "figure" or not block.is_in_normal_flow():
                break
            if block.border_box_y() <= lowest and not _keeps_with_next(before):
                return call.child, call.box.children[block.index]
        return None


def _next_block(blocks: list[Any], waiting: list[Any], after_heading: bool) -> Any:
    """The first that may be set now. Figures keep their order, and so do tables and listings."""
    if blocks[0] not in waiting and _kind(blocks[0]) not in map(_kind, waiting):
        return blocks[0]
    held = set(map(_kind, waiting))
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        breaks = block.style["break_before"], block.style["break_after"]
        if not block.is_in_normal_flow() or any(value in _FORCED for value in breaks):
            return None
        if _kind(block) in held:
            continue
        # A heading is not left with nothing under it.
        empty = after_heading or following is None or _kind(following) in held
        return None if _keeps_with_next(block) and empty else block
    return None


def _kind(block: Any) -> str | None:
    """Figure, table or listing. None for a block that does not float."""
    if block.element_tag != "figure":
        return None
    kind: str = block.element.get("class", "figure").partition(" ")[0]
    return kind or "figure"


def _keeps_with_next(block: Any) -> bool:
    return block.style["break_after"] in ("avoid", "avoid-page")


def _take_back(call: _Call, boxes: list[Any]) -> None:
    flow.remove_placeholders(call.context, boxes, call.absolute_boxes, call.fixed_boxes)


@contextmanager
def _splittable(block: Any) -> Iterator[None]:
    rule, block.style["break_inside"] = block.style["break_inside"], "auto"
    try:
        yield
    finally:
        block.style["break_inside"] = rule
