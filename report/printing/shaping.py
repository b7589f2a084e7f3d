"""Plain text in one of our own fonts, measured and turned into glyphs by HarfBuzz."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple
from unicodedata import bidirectional, category

import uharfbuzz as hb

from report.printing.line_breaks import INVISIBLE_LETTER, JOINER

_SPACE = "_"
# Marks, controls and line separators, and Hangul's conjoining letters, change their neighbours.
_NOT_PLAIN, _JAMO = ("M", "C", "Zl", "Zp"), range(0x1100, 0x1200)


class _Shaped(NamedTuple):
    advances: list[int]  # of each visible letter, in the font's units
    width: int
    glyphs: str  # the operand of PDF's TJ, with _SPACE after each space


class Face:
    """Lengths are in ems, but for `advances`, which are in the font's units."""

    def __init__(self, file: bytes) -> None:
        face = hb.Face(file)
        self._font, self._units = hb.Font(face), int(face.upem)
        ascender, descender, _ = self._font.get_font_extents("ltr")
        self.ascent, self.height = ascender / self._units, (ascender - descender) / self._units
        self.glyphs = {code: self._font.get_nominal_glyph(code) for code in face.unicodes}
        self._plain = {chr(code) for code in self.glyphs if _is_plain(code)}
        self._plain |= {JOINER, INVISIBLE_LETTER}
        glyphs = range(face.glyph_count)
        self.advances = [self._font.get_glyph_h_advance(glyph) for glyph in glyphs]
        self._codes = [f"{glyph:04x}" for glyph in glyphs]
        for space in " \u00a0":
            if (glyph := self.glyphs.get(ord(space))) is not None:
                self._codes[glyph] = f"{glyph:04x}{_SPACE}"
        self._shaped: dict[str, _Shaped] = {}

    def covers(self, text: str) -> bool:
        """Whether each letter is one glyph of this font, set from left to right."""
        return self._plain.issuperset(text)

    def width(self, text: str, letter_spacing: float) -> float:
        shaped = self._shape(text)
        return shaped.width / self._units + letter_spacing * len(shaped.advances)

    def fitting(self, text: str, letter_spacing: float, room: float) -> int:
        """How many of the letters fit."""
        advances = (units / self._units + letter_spacing for units in self._shape(text).advances)
        ends = accumulate(0 if c in (JOINER, INVISIBLE_LETTER) else next(advances) for c in text)
        return next((count for count, end in enumerate(ends) if end > room), len(text))

    def operand(self, text: str, word_spacing: float) -> str:
        """For PDF's TJ."""
        gap = f">{-1000 * word_spacing:.1f}<" if word_spacing else ""
        return f"<{self._shape(text).glyphs.replace(_SPACE, gap)}>".replace("<>", " ")

    def _shape(self, text: str) -> _Shaped:
        if (shaped := self._shaped.get(text)) is None:
            shaped = self._shaped[text] = self._shaped_anew(_visible(text))
        return shaped

    def _shaped_anew(self, text: str) -> _Shaped:
        if not text:
            return _Shaped([], 0, "")
        buffer = hb.Buffer()
        buffer.add_str(text)
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer)
        glyphs = [info.codepoint for info in buffer.glyph_infos]
        advances = [position.x_advance for position in buffer.glyph_positions]
        codes, nominal, scale = self._codes, self.advances, 1000 / self._units
        shown = [
            codes[glyph]
            if advance == nominal[glyph]
            else f"{codes[glyph]}>{(nominal[glyph] - advance) * scale:.0f}<"
            for glyph, advance in zip(glyphs, advances, strict=True)
        ]
        return _Shaped(advances, sum(advances), "".join(shown))


def _visible(text: str) -> str:
    return text.replace(JOINER, "").replace(INVISIBLE_LETTER, "")


@lru_cache(4096)
def _is_plain(code: int) -> bool:
    letter = chr(code)
    if category(letter).startswith(_NOT_PLAIN) or code in _JAMO:
        return False
    return bidirectional(letter) not in ("R", "AL", "AN")
