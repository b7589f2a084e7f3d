"""Text and TeX, spelt so that a notebook's Markdown and its MathJax show what the report shows."""

import re

# MathJax reads the page after Markdown has undone any escape, but never across an element.
_SPELLINGS = str.maketrans(
    {"$": "<span>&#36;</span>", "\\": "<span>&#92;</span>"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "[": "&#91;", "`": "&#96;", "\xa0": " "}
    | {mark: f"\\{mark}" for mark in "*_|~#"}
)
_MAKES_A_LINK = re.compile(r":(?=//)|(?<=www)\.|@", re.IGNORECASE)
_STARTS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=]))", re.MULTILINE)
_CODE_POINTS = re.compile(r"(?:\\unicode\{\d+\})+")
_DEFINED = re.compile(r"\\(?:(?:re)?new[a-z]+|def[a-z]*|let|Declare[A-Za-z]+)\*?\s*\{?(\\?\w+)")
_OUR_MACROS = {"bm": "boldsymbol", "mathbbm": "mathbb"}


def as_text(text: str) -> str:
    spelt = re.sub(r"[ \t\r\n]+", " ", text).translate(_SPELLINGS)
    return _MAKES_A_LINK.sub(r"\\\g<0>", spelt)


def as_paragraph(markdown: str) -> str:
    """One that starts with `1.` or `-` is no list."""
    return _STARTS_A_BLOCK.sub(r"\1\\", markdown.strip())


def portable_tex(definitions: str, tex: str) -> str:
    """On one line, with the macros that it needs, since Colab sets each cell on its own."""
    if any(name in tex for name in _DEFINED.findall(definitions)):
        tex = definitions + tex
    tex = re.sub(r"\\(bm|mathbbm)(?![A-Za-z])", lambda macro: "\\" + _OUR_MACROS[macro[1]], tex)
    tex = " ".join(_CODE_POINTS.sub(_readable, tex).split())
    return tex + "{}" * tex.endswith("\\")  # what was a space must not escape the closing $


def without_bars(tex: str) -> str:
    """For a table's cell, which a | would end."""
    return tex.replace(r"\|", r"\Vert ").replace("|", r"\vert ")


def _readable(run: re.Match[str]) -> str:
    """Users' text, of which only what could mean something to TeX stays a code point."""
    text = "".join(chr(int(code)) for code in re.findall(r"\d+", run[0]))
    return re.sub(
        r"((?:[^\W_]|[\xa0.,:;()=+/-])+)|.",
        lambda part: rf"\text{{{part[1]}}}" if part[1] else rf"\unicode{{{ord(part[0])}}}",
        text,
        flags=re.DOTALL,
    )
