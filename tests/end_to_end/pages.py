"""How well a PDF is set: `python -m tests.end_to_end.pages FILE.pdf ...`."""

import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import pypdfium2

from tests.end_to_end.glyphs import glyphs

MM = 72 / 25.4
TOP, BOTTOM, RIGHT = 23, 276, 188  # of the text, in mm
LOOSE = 0.6


def word_spaces(pdf):
    """The word space in em, and the text, of each body line that reaches the right margin."""
    pages = list(glyphs(pdf))
    sizes = Counter(round(g.size, 1) for page in pages for g in page if g.text.isalpha())
    body = sizes.most_common(1)[0][0]
    for page in pages:
        lines = defaultdict(list)
        for glyph in page:
            if abs(glyph.size - body) < 0.05:
                lines[round(glyph.baseline)].append(glyph)
        for line in lines.values():
            # Only a space, and no formula, lies between two letters of one piece of text.
            pairs = pairwise(glyph for glyph in line if glyph.visible and glyph.text != " ")
            gaps = [(b.left - a.right) / body for a, b in pairs if a.element == b.element]
            if gaps and max(glyph.right for glyph in line) > (RIGHT - 1) * MM:
                yield max(gaps), "".join(glyph.text for glyph in line)


def fills(pdf):
    """For each page, how far down the text area its ink reaches, from 0 to 1."""
    for page in pypdfium2.PdfDocument(pdf):
        ink = np.asarray(page.render(1 / MM).to_pil().convert("L"))[TOP:BOTTOM] < 245
        yield (np.flatnonzero(ink.any(1)).max() + 1) / (BOTTOM - TOP)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        lines = list(word_spaces(pdf := Path(name).read_bytes()))
        loose = [f"  {space:.2f} em: {text}" for space, text in lines if space > LOOSE]
        print(f"{name}: {len(loose)} of {len(lines)} full lines are loose", *loose, sep="\n")
        print("Pages are filled to", *(f"{fill:.0%}" for fill in fills(pdf)))
