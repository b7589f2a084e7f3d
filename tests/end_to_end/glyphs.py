"""Where each character of a PDF stands, in points."""

from ctypes import c_double
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    element: int  # the marked content that holds it
    visible: bool


def glyphs(pdf):
    """A list for each page, without the spaces and line ends that the reader makes up."""
    for page in pypdfium2.PdfDocument(pdf):
        text = page.get_textpage()
        drawn = (i for i in range(text.count_chars()) if not raw.FPDFText_IsGenerated(text, i))
        yield [_glyph(text, i) for i in drawn]


def _glyph(text, i):
    x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(text, i, x, y)
    raw.FPDFText_GetMatrix(text, i, matrix)
    holder = raw.FPDFText_GetTextObject(text, i)
    return Glyph(
        chr(raw.FPDFText_GetUnicode(text, i)),
        x.value,
        text.get_charbox(i, loose=True)[2],
        y.value,
        raw.FPDFText_GetFontSize(text, i) * abs(matrix.d),
        raw.FPDFPageObj_GetMarkedContentID(holder),
        raw.FPDFTextObj_GetTextRenderMode(holder) != raw.FPDF_TEXTRENDERMODE_INVISIBLE,
    )
