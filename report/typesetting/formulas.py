"""The formulas of one document: typeset once each, and placed for the screen and for print."""

import re
from collections.abc import Iterable
from contextlib import suppress
from html import escape
from unicodedata import normalize

from report.graphics.fonts import family_of
from report.storage.cache import Cache, digest
from report.storage.fingerprint import program_digest
from report.typesetting.equations import parse_equation
from report.typesetting.fragments import Fragment
from report.typesetting.limits import MAX_FORMULA_LENGTH, MAX_FORMULAS, check_limit
from report.typesetting.mathjax import DEFINITION, Formula, typeset

# Computer Modern looks small beside Noto Sans of the same size.
_EM = 1.1 / 1000


class Formulas:
    def __init__(self, store: Cache) -> None:
        self._store = store
        self._known: dict[tuple[str, bool], Formula] = {}
        self._definitions = ""
        self.used: dict[str, Formula] = {}  # by the address that its <img> has in print
        self.written: dict[str, tuple[str, str]] = {}  # likewise: the macros before it, and its TeX

    def prefetch(self, formulas: Iterable[tuple[str, bool]]) -> None:
        """Work ahead while the worker computes. An error is reported if the formula is used."""
        for tex, display in formulas:
            with suppress(ValueError):
                self._typeset(parse_equation(tex, display).tex, display)

    def fragment(self, tex: str, display: bool, spoken: str) -> Fragment | None:
        """None for a formula that only defines macros, which then hold for all later ones."""
        check_limit(len(self._definitions + tex), MAX_FORMULA_LENGTH, "characters in a formula")
        formula = self._typeset(self._definitions + tex, display)
        if DEFINITION.match(tex) and not formula["glyphs"]:
            self._definitions += tex
            return None
        address = f"art:formula-{digest(self._definitions, tex, display)[:16]}"
        self.used[address], self.written[address] = formula, (self._definitions, tex)
        check_limit(len(self.used), MAX_FORMULAS, "different formulas")
        _, top, width, height = formula["box"]
        style = f"width:{width * _EM:.3f}em"
        if not display:
            style += f";vertical-align:{-(top + height) * _EM:.3f}em"
        source = re.sub(r"\\unicode\{(\d+)\}", _as_typed, tex)
        source = " ".join(source.split())
        common = f'class="math" style="{style}"'
        box = " ".join(f"{v:g}" for v in formula["box"])
        label = escape(source)
        opening = f'<svg {common} viewBox="{box}" role="img" aria-label="{label}">'
        return Fragment(
            f"{opening}{formula['body']}</svg>",
            f'<img {common} src="{address}" alt="{label}">',
            text=_letters(formula),
            spoken=spoken,
        )

    def size(self, tex: str, display: bool = True) -> tuple[float, float]:
        """Width and height in ems."""
        check_limit(len(self._definitions + tex), MAX_FORMULA_LENGTH, "characters in a formula")
        _, _, width, height = self._typeset(self._definitions + tex, display)["box"]
        return width * _EM, height * _EM

    def glyph_definitions(self) -> str:
        """One hidden SVG that holds each glyph once, for all formulas of the page."""
        glyphs = {
            name: d for formula in self.used.values() for name, d in formula["glyphs"].items()
        }
        paths = "".join(f'<path id="{name}" d="{glyphs[name]}"/>' for name in sorted(glyphs))
        return f'<svg class="glyphs" aria-hidden="true"><defs>{paths}</defs></svg>'

    def _typeset(self, tex: str, display: bool) -> Formula:
        if (tex, display) not in self._known:
            key = digest(program_digest(), tex, display)
            self._known[tex, display] = self._store.remembered(key, lambda: typeset(tex, display))
        return self._known[tex, display]


def _as_typed(code: re.Match[str]) -> str:
    """A letter of the user's text, as TeX that a reader can copy."""
    letter = chr(int(code[1]))
    named = {"\\": r"\backslash{}", "^": r"\hat{}", "~": r"\sim{}"}
    return f"\\{letter}" if letter in "#$%&_{}" else named.get(letter, letter)


def _letters(formula: Formula) -> str:
    """The characters in order, for bookmarks and running heads: ℓ1 for $\\ell_1$."""
    drawn = [
        chr(int(code, 16)) for code in re.findall(r'href="#g[^"]*-([0-9A-F]+)"', formula["body"])
    ]
    plain = [normalize("NFKC", letter) if letter > "\uffff" else letter for letter in drawn]
    return "".join(letter for letter in plain if letter.isprintable() and family_of(letter))


def standalone(formula: Formula) -> str:
    paths = "".join(f'<path id="{name}" d="{d}"/>' for name, d in formula["glyphs"].items())
    box = " ".join(map(str, formula["box"]))
    return f'<svg viewBox="{box}"><defs>{paths}</defs>{formula["body"]}</svg>'
