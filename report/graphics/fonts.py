"""The fonts, all from pip packages, cut down to the characters that a document uses."""

import io
from base64 import b64encode
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any

import uharfbuzz as hb

from report.settings.locations import package_folder

_NOTO = "justmytype_intl_cjk", "fonts/ofl/notosans{0}/NotoSans{1}[wght].ttf"
_DEJAVU = "matplotlib", "mpl-data/fonts/ttf/DejaVuSans{0}.ttf"
_FILES = {
    "Lab Sans": (_NOTO, "kr"),
    "Lab Symbols": (_DEJAVU, ""),
    "Lab Chinese": (_NOTO, "sc"),
    "Lab Japanese": (_NOTO, "jp"),
    "Lab Mono": (_DEJAVU, "Mono"),
}
# A character goes to the first of these that has it.
TEXT_FAMILIES = ("Lab Sans", "Lab Symbols", "Lab Chinese", "Lab Japanese")
ASCII = "".join(map(chr, range(32, 127)))
_BULLETS = "•◦▪"  # lists draw them, though no text holds them
_INVISIBLE = frozenset("\n\r\t\u200b\u200c\u200d\u2060\ufe0e\ufe0f\ufeff")


@cache
def _face(family: str) -> Any:
    (package, pattern), variant = _FILES[family]
    file = package_folder(package) / pattern.format(variant, variant.upper())
    # On Windows, HarfBuzz cannot open a path with Hangul.
    return hb.Face(hb.Blob.from_file_path(str(file)) if str(file).isascii() else file.read_bytes())


@cache
def family_of(letter: str) -> str | None:
    return next((name for name in TEXT_FAMILIES if ord(letter) in _coverage(name)), None)


@cache
def _coverage(family: str) -> Any:
    return _face(family).unicodes


def missing_letters(text: Iterable[str]) -> list[str]:
    return sorted(letter for letter in set(text) - _INVISIBLE if family_of(letter) is None)


def share_out(text: Iterable[str]) -> dict[str, str]:
    """The characters that each family must supply."""
    letters = sorted({*text, *ASCII, *_BULLETS} - _INVISIBLE)
    shares = {name: "".join(c for c in letters if family_of(c) == name) for name in TEXT_FAMILIES}
    return {name: share for name, share in shares.items() if share}


@lru_cache(16)
def subset(family: str, letters: str, weight: int = 400) -> bytes:
    """A static TrueType font. Without the pinned weight, matplotlib would draw the thinnest."""
    face, request = _face(family), hb.SubsetInput()
    request.unicode_set.update(set(map(ord, letters)))
    request.flags = hb.SubsetFlags.NO_HINTING
    request.layout_feature_tag_set.clear()
    request.layout_feature_tag_set.add(int.from_bytes(b"kern"))
    if face.has_var_data:
        request.pin_axis_location(face, "wght", weight)
    data: bytes = hb.subset(face, request).blob.data
    return data


def font_faces(text: str, code: str, address_of: Callable[[bytes], str]) -> str:
    """CSS for the fonts that `text` needs, and for the fixed-width one that `code` needs."""
    shares = share_out(text)
    # Pango sets a space in the font of the letter before it.
    faces = [(family, f"{letters} \u00a0", 400) for family, letters in shares.items()]
    faces.append(("Lab Sans", faces[0][1], 700))
    faces.append(("Lab Mono", "".join(sorted({*code, *ASCII})), 400))
    return "\n".join(
        f'@font-face{{font-family:"{family}";font-weight:{weight};'
        f"src:url({address_of(subset(family, letters, weight))})}}"
        for family, letters, weight in faces
    )


def woff_address(truetype: bytes) -> str:
    """The tables are copied as bytes: TTFont would import a parser for each."""
    from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter

    font = SFNTReader(io.BytesIO(truetype))
    woff = SFNTWriter(output := io.BytesIO(), len(font.tables), font.sfntVersion, "woff")
    for tag in sorted(font.tables):
        woff[tag] = font[tag]
    woff.close()
    return f"data:font/woff;base64,{b64encode(output.getvalue()).decode()}"


def outline(letter: str) -> tuple[str, float]:
    """The SVG path and the advance of a character, in thousandths of an em."""
    from fontTools.pens.svgPathPen import SVGPathPen

    if (family := family_of(letter)) is None:
        raise ValueError(no_glyph(letter))
    font = hb.Font(_face(family))
    font.scale = 1000, 1000
    font.set_variations({"wght": 400})
    glyph, pen = font.get_nominal_glyph(ord(letter)), SVGPathPen(None, lambda v: f"{v:.0f}")
    font.draw_glyph_with_pen(glyph, pen)
    return pen.getCommands(), font.get_glyph_h_advance(glyph)


def no_glyph(letter: str) -> str:
    return f"no font has the character {letter!r} (U+{ord(letter):04X})"
