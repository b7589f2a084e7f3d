"""Spreads part of a short line's slack between its letters. WeasyPrint widens only the spaces."""

from contextlib import AbstractContextManager
from typing import Any

from weasyprint.formatting_structure import boxes
from weasyprint.layout import inline

from report.printing.patching import wrapped

# In em: what a space may gain before the letters help, and the most that a letter gains.
# From a tenth of an em on, readers would take the gap between two letters for a space.
_SPACE_GAIN, _LETTER_GAIN = 0.28, 0.08


def even_lines() -> AbstractContextManager[None]:
    return wrapped("justify_line", _justify, inline)


def _justify(widen_spaces: Any, context: Any, line: Any, slack: float) -> None:
    em, spaces = line.style["font_size"], inline.count_expandable_spaces(line)
    if spaces and (excess := slack - spaces * _SPACE_GAIN * em) > 0:
        text = "".join(getattr(box, "text", "") for box in line.descendants())
        letters = sum(letter.isprintable() and letter != " " for letter in text)
        gain = min(excess / max(letters, 1), _LETTER_GAIN * em)
        slack -= _space_letters(context, line, gain, 0)
    widen_spaces(context, line, slack)


def _space_letters(context: Any, box: Any, gain: float, shift: float) -> float:
    """Moves `box` right by `shift`, and returns how far what follows it must move."""
    start = shift
    if isinstance(box, boxes.TextBox):
        box.style = box.style.copy()
        own = box.style["letter_spacing"]
        box.style["letter_spacing"] = gain + (0 if own == "normal" else own)
        measured = inline.split_first_line(box.text, box.style, context, None, 0)
        box.pango_layout, _, _, width, *_ = measured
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
