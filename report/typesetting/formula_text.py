"""A formula as plain text, as one would type it: λ = 10, β_0, e^(−s), (a + b)/2."""

import re
from typing import Any
from unicodedata import normalize

# Gives MathJax's tree as [kind, whether TeX puts a space before it, text or children].
OUTLINE_SCRIPT = """
function outline(node) {
  const blank = node.kind === 'mspace' && parseFloat(node.attributes.get('width')) > 0;
  const spaced = blank || (!node.isInferred && node.texSpacing() !== '');
  const barless = node.kind === 'mfrac' && parseFloat(node.attributes.get('linethickness')) === 0;
  const relation = node.kind === 'mo' && node.texClass === 3;
  return [barless ? 'stack' : relation ? 'relation' : node.kind, spaced,
          node.isToken ? node.getText() : node.childNodes.filter(Boolean).map(outline)];
}
"""
_SCRIPTS = {
    "msub": "_",
    "msup": "^",
    "msubsup": "_^",
    "munder": "_",
    "mover": "^",
    "munderover": "_^",
}
_COMBINING = "\u0302\u0302\u0303\u0303\u0304\u0304\u0304\u0307\u0308\u20d7\u030c"
_ACCENTS = dict(zip("^ˆ~˜¯―‾˙¨→ˇ", _COMBINING, strict=True))
# What a reader would type to find them. The invisible operators are dropped.
_TYPED = str.maketrans("∣∥\xa0", "|‖ ", "\u2061\u2062\u2063\u2064")
_NEEDLESS_SPACE = re.compile(r"(?<=[(\[]) | (?=[)\],;])")
_ONE_TERM = re.compile(r"[\d.]+|.[\u0300-\u036f]?|\([^()]*\)")


def plain_lines(outline: list[Any]) -> list[str]:
    """One line, or one for each row if the whole formula is an alignment."""
    while outline[0] != "mtable" and isinstance(outline[2], list) and len(outline[2]) == 1:
        if outline[0] in ("msqrt", "mphantom"):
            break
        outline = outline[2][0]
    rows = outline[2] if outline[0] == "mtable" else [outline]
    return [_tidy(_text(row)) for row in rows]


def _tidy(text: str) -> str:
    """A null marks the end of a script, which must not run into a letter: x_i β."""
    text = re.sub(r"(?<=\w)\0+(?=\w)", " ", text).replace("\0", "")
    return _NEEDLESS_SPACE.sub("", " ".join(text.split()))


def _text(node: list[Any]) -> str:
    kind, spaced, content = node
    space: str = " " * spaced
    if isinstance(content, str):
        letters = (normalize("NFKC", c) if c > "\uffff" else c for c in content)
        return space + "".join(letters).translate(_TYPED)
    parts = [_text(child) for child in content]
    return space + _joined(kind, parts)


def _joined(kind: str, parts: list[str]) -> str:
    if kind in _SCRIPTS:
        base, *scripts = parts
        for sign, script in zip(_SCRIPTS[kind], map(_tidy, scripts), strict=False):
            if kind == "mover" and script in _ACCENTS:
                base += _ACCENTS[script]
            elif script.strip("′⏞⏟"):
                word = sign == "_" and script.isalpha()
                base += sign + (script if word else _term(script))
            else:
                base += script.strip("⏞⏟")
        return base + "\0"
    match kind:
        case "mfrac":
            return f" {_term(parts[0])}/{_term(parts[1])} "
        case "msqrt":
            return "√" + _term("".join(parts))
        case "mroot":
            return f"({parts[0].strip()})^(1/{_term(parts[1])})"
        case "mtable" | "stack":
            return "; ".join(map(str.strip, parts))
        case "mtr":
            return " ".join(parts)
        case "mphantom":
            return ""
    return "".join(parts)


def _term(text: str) -> str:
    text = _tidy(text)
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
