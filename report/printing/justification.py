"""Spreads part of a short line's slack between its letters. WeasyPrint widens only the spaces."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

# In em: what a space may gain before the letters help, and the most that a letter gains.
# From a tenth of an em on, readers would take the gap between two letters for a space.
_SPACE_GAIN, _LETTER_GAIN = 0.28, 0.08


@contextmanager
def even_lines() -> Iterator[None]:
    from weasyprint.layout import inline

    original = inline.justify_line
    inline.justify_line = partial(_justify, original)
    try:
        yield
    finally:
        inline.justify_line = original


def _justify(widen_spaces: Any, context: Any, line: Any, slack: float) -> None:
    from weasyprint.layout.inline import count_expandable_spaces

    em, spaces = line.style["font_size"], count_expandable_spaces(line)
    if spaces and (excess := slack - spaces * _SPACE_GAIN * em) > 0:
        text = "".join(getattr(box, "text", "") for box in line.descendants())
        letters = sum(letter.isprintable() and letter != " " for letter in text)
        gain = min(excess / max(letters, 1), _LETTER_GAIN * em)
        slack -= _space_letters(context, line, gain, 0)
    widen_spaces(context, line, slack)


def _space_letters(context: Any, box: Any, gain: float, shift: float) -> float:
    """Moves `box` right by `shift`, and returns how far what follows it must move."""
    from weasyprint.formatting_structure import boxes
    from weasyprint.text.line_break import split_first_line

    start = shift
    if isinstance(box, boxes.TextBox):
        box.style = box.style.copy()
        own = box.style["letter_spacing"]
        box.style["letter_spacing"] = gain + (0 if own == "normal" else own)
        box.pango_layout, _, _, width, *_ = split_first_line(box.text, box.style, context, None, 0)
        shift += width - box.width
    elif isinstance(box, boxes.LineBox | boxes.InlineBox):
        for child in box.children:
            if child.is_in_normal_flow():
                shift = _space_letters(context, child, gain, shift)
    else:
        box.translate(shift, 0)
        return shift
    box.position_x += start
    box.width += shift - start
    return shift
