"""Sets plain text without a Pango layout for each piece, which is a third of WeasyPrint's time.

Pango still chooses the font and says where a line may break. Text that needs more than one font,
or any feature of CSS beyond letter spacing, is left to WeasyPrint.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from weasyprint import draw
from weasyprint.layout import inline, preferred
from weasyprint.pdf import fonts as embedding
from weasyprint.text import line_break
from weasyprint.text.fonts import get_hb_object_data, get_pango_font_hb_face

from report.printing.patching import wrapped
from report.printing.shaping import Face

_PLAIN_STYLE = {
    "direction": "ltr", "text_decoration_line": "none", "word_spacing": 0, "hyphens": "manual",
    "word_break": "normal", "font_kerning": "auto", "font_variant_caps": "normal",
    "font_feature_settings": "normal",
}  # fmt: skip
_COLLAPSING, _WRAPPING = ("normal", "nowrap", "pre-line"), ("normal", "pre-wrap", "pre-line")
# The rest of a paragraph is shaped anew for each line.
_LONGEST = 2000
# Letters past the end of a line that may decide where it can break.
_LOOK_AHEAD = 8


@dataclass
class _Font:
    face: Face
    probe: Any  # the layout that keeps `pango_font` alive
    pango_font: Any
    name: str = ""  # in the PDF


@contextmanager
def plain_text(own_fonts: Collection[bytes]) -> Iterator[None]:
    setter = _Setter(own_fonts)
    with (
        wrapped("split_first_line", setter.split, inline, preferred),
        wrapped("create_layout", _unshaped, inline),
        wrapped("can_break_text", _can_break, inline, preferred),
        wrapped("strut", setter.strut, inline),
        wrapped("draw_text", setter.draw, draw),
        wrapped("TTFont", setter.tables, embedding),
    ):
        yield


class _Setter:
    def __init__(self, own_fonts: Collection[bytes]) -> None:
        self._faces = {file: Face(file) for file in own_fonts}
        self._fonts: dict[tuple[object, ...], _Font | None] = {}

    def _font(self, style: Any) -> _Font | None:
        """None unless the style is plain and its first font is one of ours."""
        try:
            font: _Font | None = style.plain_font
        except AttributeError:
            font = None
            if style["font_size"] >= 1 and all(style[n] == v for n, v in _PLAIN_STYLE.items()):
                names = "font_weight", "font_style", "font_stretch", "lang"
                key = (*style["font_family"], *(style[name] for name in names))
                if key not in self._fonts:
                    self._fonts[key] = self._probe(style)
                font = self._fonts[key]
            style.plain_font = font
        return font

    def _probe(self, style: Any) -> _Font | None:
        probe = line_break.create_layout("a", style, None, None, 0)
        pango_font = probe.get_first_line()[0].runs[0].data.item.analysis.font
        face = self._faces.get(get_hb_object_data(get_pango_font_hb_face(pango_font)))
        return _Font(face, probe, pango_font) if face else None

    def tables(self, original: Any, file: Any, **named: Any) -> Any:
        """What WeasyPrint asks of a font that it embeds whole. fontTools would read each glyph."""
        if (face := self._faces.get(file.getvalue())) is None:
            return original(file, **named)
        glyphs = {glyph: SimpleNamespace(width=units) for glyph, units in enumerate(face.advances)}
        return SimpleNamespace(
            getGlyphSet=glyphs.copy, getBestCmap=face.glyphs.copy, getGlyphID=int
        )

    def strut(self, original: Any, style: Any) -> Any:
        """The height of a line, and its baseline."""
        font, size, height = self._font(style), style["font_size"], style["line_height"]
        if font is None or not isinstance(height, float):
            return original(style)
        return height * size, (font.face.ascent + (height - font.face.height) / 2) * size

    def split(
        self,
        original: Any,
        text: str,
        style: Any,
        context: Any,
        room: float | None,
        spacing: float,
        is_line_start: bool = True,
        minimum: bool = False,
    ) -> Any:
        """As `split_first_line`, whose offsets count bytes."""
        line, newline, _ = text.partition("\n")
        font, ends = self._font(style), None
        if font and len(line) < _LONGEST and font.face.covers(line):
            if room is None or style["white_space"] not in _WRAPPING:
                ends = len(line), len(line)
            else:
                overflow = style["overflow_wrap"] if is_line_start else "normal"
                anywhere = overflow == "anywhere" or (overflow == "break-word" and not minimum)
                ends = _line_ends(font.face, line, style, room, anywhere)
        if font is None or ends is None:
            return original(text, style, context, room, spacing, is_line_start, minimum)
        shown, used = line[: ends[0]], line[: ends[1]]
        if used == line and newline:
            used += newline
            shown = shown.rstrip(" ") if style["white_space"] in _COLLAPSING else shown
        face, size = font.face, style["font_size"]
        width = face.width(shown, _letter_spacing(style) / size) * size
        resume = len(used.encode()) if newline or used != line else None
        layout = _Unshaped(shown, spacing, room)
        return layout, len(shown.encode()), resume, width, face.height * size, face.ascent * size

    def draw(self, original: Any, stream: Any, box: Any, *rest: Any) -> None:
        style, layout, (_, overflow, ellipsis) = box.style, box.pango_layout, rest
        font = self._font(style)
        whole = (overflow, ellipsis, style["visibility"]) == ("clip", "none", "visible")
        if not (font and whole and font.face.covers(layout.text)):
            original(stream, box, *rest)
        elif box.text.strip() and font.face.width(layout.text, 1):
            font.name = font.name or stream.add_font(font.pango_font)[0].hash
            size = style["font_size"]
            glyphs = font.face.operand(layout.text, layout.justification_spacing / size)
            shown = f"[{glyphs}] TJ"
            if spacing := _letter_spacing(style):
                shown = f"{spacing:.4f} Tc {shown} 0 Tc"
            place = f"1 0 0 -1 {box.position_x:.3f} {box.position_y + box.baseline:.3f} Tm"
            stream.set_color(style["color"])
            stream.stream.append(f"BT {place} /{font.name} {size:.3f} Tf {shown} ET".encode())


def _letter_spacing(style: Any) -> float:
    return 0 if style["letter_spacing"] == "normal" else float(style["letter_spacing"])


def _line_ends(
    face: Face, text: str, style: Any, room: float, anywhere: bool
) -> tuple[int, int] | None:
    """Where the first line's letters end, and where the next line starts. None if unsure."""
    size = style["font_size"]
    spacing = _letter_spacing(style) / size
    if face.width(text, spacing) * size <= room:
        return len(text), len(text)
    if style["white_space"] not in _COLLAPSING:
        return None
    fitting = face.fitting(text, spacing, room / size)
    reach = len(text) - len(text[fitting:].lstrip(" "))  # spaces may hang over the edge
    if reach == len(text):
        return reach, reach
    allowed = line_break.get_log_attrs(text[: reach + _LOOK_AHEAD], style["lang"])
    end = next((i for i in range(reach, 0, -1) if allowed[i].is_line_break), None)
    if end is None and anywhere:
        end = max(fitting, 1)
    elif end is None:
        allowed = line_break.get_log_attrs(text, style["lang"])
        end = next((i for i in range(1, len(text)) if allowed[i].is_line_break), len(text))
    return (end, end) if end == len(text) else (len(text[:end].rstrip(" ")), end)


class _Unshaped(line_break.Layout):  # type: ignore[misc]
    """As WeasyPrint leaves a layout until it is drawn."""

    first_line_direction = 0

    def __init__(self, text: str, spacing: float, room: float | None) -> None:
        self.text, self.justification_spacing, self.max_width = text, spacing, room

    def deactivate(self) -> None:
        pass


def _unshaped(original: Any, text: str, style: Any, context: Any, **named: Any) -> Any:
    """Justification makes a layout only to note its spacing."""
    if style["text_decoration_line"] != "none":
        return original(text, style, context, **named)
    return _Unshaped(text, named["justification_spacing"], named["max_width"])


@lru_cache(4096)
def _can_break(original: Any, text: str, language: str) -> bool:
    return bool(original(text, language))
