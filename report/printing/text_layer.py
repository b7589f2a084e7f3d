"""Formulas are drawn as shapes. Invisible text over each lets it be found and copied."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pydyf

from report.graphics.fonts import outline, subset

# Every character is set in this one glyph, since PDFium skips text whose glyphs are empty.
_GLYPH = "M"
_NAME = "/TXTLYR+Lab-Formula"
RESOURCE = "formula"
_CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


class Text(NamedTuple):
    lines: Sequence[str] = ()
    baseline: float = 1  # of a single line, as a share of the height from the top


class TextLayer:
    def __init__(self, lines: Iterable[str]) -> None:
        letters = sorted(set("".join(lines)))
        self._codes = {letter: f"{code:04x}" for code, letter in enumerate(letters, 1)}
        self._advance = outline(_GLYPH)[1]

    def operators(self, text: Text, width: float, height: float, size: float) -> str:
        """Each line is stretched across a box of this width and height, with y downwards."""
        shown, count = [], len(text.lines)
        for row, line in enumerate(text.lines):
            if not line:
                continue
            baseline = height * (text.baseline if count == 1 else (row + 0.65) / count)
            stretch = 100 * width / (len(line) * self._advance * size / 1000)
            codes = "".join(self._codes[letter] for letter in line)
            shown.append(f"{stretch:.2f} Tz 1 0 0 -1 0 {baseline:.3f} Tm <{codes}> Tj")
        return f"BT /{RESOURCE} {size:.3f} Tf 3 Tr {' '.join(shown)} ET" if shown else ""

    def add_font(self, pdf: Any) -> Any:
        """Returns a reference to the font, which `operators` knows as RESOURCE."""

        def added(item: Any) -> Any:
            pdf.add_object(item)
            return item.reference

        def stream(content: bytes | str, **entries: Any) -> Any:
            return added(pydyf.Stream([content], entries, compress=True))

        file = subset("Lab Sans", _GLYPH)
        descriptor = {
            "Type": "/FontDescriptor", "FontName": _NAME, "Flags": 4, "ItalicAngle": 0,
            "FontBBox": pydyf.Array([0, -250, 1000, 850]), "Ascent": 850, "Descent": -250,
            "CapHeight": 733, "StemV": 80, "FontFile2": stream(file, Length1=len(file)),
        }  # fmt: skip
        system = {"Registry": "(Adobe)", "Ordering": "(Identity)", "Supplement": 0}
        glyphs = {
            "Type": "/Font", "Subtype": "/CIDFontType2", "BaseFont": _NAME, "DW": self._advance,
            "CIDSystemInfo": pydyf.Dictionary(system),
            "CIDToGIDMap": stream(b"\0\0" + b"\0\1" * len(self._codes)),
            "FontDescriptor": added(pydyf.Dictionary(descriptor)),
        }  # fmt: skip
        meanings = "\n".join(
            f"1 beginbfchar <{code}> <{letter.encode('utf-16-be').hex()}> endbfchar"
            for letter, code in self._codes.items()
        )
        font = {
            "Type": "/Font", "Subtype": "/Type0", "BaseFont": _NAME, "Encoding": "/Identity-H",
            "DescendantFonts": pydyf.Array([added(pydyf.Dictionary(glyphs))]),
            "ToUnicode": stream(_CMAP.format(meanings)),
        }  # fmt: skip
        return added(pydyf.Dictionary(font))
