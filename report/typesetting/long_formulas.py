"""Breaks a displayed formula that the page would have to shrink too far."""

import re
from collections.abc import Callable

# In ems. The PDF has room for 39 beside the number, and a formula may shrink to four fifths.
ROOM, WIDEST = 39, 49
_MOST_TERMS = 300
_SIGNS = r"[=<>+-]|\\(?:[lg]eq?|approx|equiv|iff|implies|(?:Left)?[Rr]ightarrow|q?quad)(?![a-zA-Z])"
_PIECE = re.compile(
    r"(?P<opens>\{|\\(?:left|begin)(?![a-zA-Z]))|(?P<closes>\}|\\(?:right|end)(?![a-zA-Z]))"
    rf"|[_^]\s*[+-]|(?P<sign>{_SIGNS})|\\[a-zA-Z]+|\\."
)


def broken(tex: str, width: Callable[[str], float]) -> str:
    """On several lines, each starting with a sign. As it was, if it has no place to break."""
    depth, cuts = 0, [0]
    for piece in _PIECE.finditer(tex):
        depth += bool(piece["opens"]) - bool(piece["closes"])
        if piece["sign"] and not depth and not re.search(r"[(\[,=]\s*\Z", tex[: piece.start()]):
            cuts.append(piece.start())
    if not 1 < len(cuts) <= _MOST_TERMS:
        return tex
    lines, used = [""], 0.0
    for start, end in zip(cuts, [*cuts[1:], len(tex)], strict=True):
        try:
            needed = width("{}" + tex[start:end])
        except ValueError:  # the term cannot stand alone
            return tex
        if used and used + needed > ROOM - 2:
            lines, used = [*lines, ""], 0.0
        lines[-1] += tex[start:end]
        used += needed
    return r"\begin{aligned}&" + r"\\&\qquad{}".join(lines) + r"\end{aligned}"
