"""Pieces that Markdown must not touch. Each stands in the text as a token until the very end.

This is what keeps a column named `*a* | $x$` text, and lets a reference precede its target.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Literal

from markupsafe import Markup

from report.typesetting.korean import PARTICLE, agree
from report.typesetting.stand_ins import printable

Medium = Literal["screen", "print"]
OPEN, CLOSE = "\ue000", "\ue001"
TOKEN = re.compile(f"{OPEN}(\\d+){CLOSE}")
_TOKEN_AND_PARTICLE = re.compile(f"{TOKEN.pattern}(?:((?:</\\w+>|[’”'」])*)({PARTICLE}))?")
_WORD = re.compile(f"\\(?{TOKEN.pattern}[가-힣.,)]+")
# The page's title, and tags with a token in an attribute.
_PLAIN_TEXT_ONLY = re.compile(f"<title>[^<]*|<\\w[^<>{OPEN}]*{OPEN}[^<>]*>")


@dataclass(frozen=True)
class Fragment:
    screen: str  # HTML, which may hold further tokens
    print: str | None = None  # where it differs
    text: str = ""  # as plain text
    tex: str | None = None  # inside a formula, if it may stand in one
    spoken: str = ""  # how its end is read, which decides the particle after it
    block: bool = False

    def __str__(self) -> str:
        return self.text


def text_fragment(text: str) -> Fragment:
    text = text.replace(OPEN, "").replace(CLOSE, "")
    shown = printable(text)
    # By code point, so that no character of it means anything to TeX.
    tex = "".join(f"\\unicode{{{0xA0 if letter == ' ' else ord(letter)}}}" for letter in shown)
    return Fragment(escape(shown), text=text, tex=f"{{{tex}}}", spoken=text)


class Fragments:
    def __init__(self) -> None:
        self._kept: list[Fragment | Callable[[], Fragment]] = []
        self._sizes: list[int] = []
        self.replaced: dict[str, str] = {}  # the stand-in of each text that no font has

    def add(self, fragment: Fragment | Callable[[], Fragment]) -> Markup:
        """A function is called only once all chapters are rendered."""
        self._kept.append(fragment)
        self._sizes.append(0 if callable(fragment) else self.size(fragment.screen))
        if not callable(fragment):
            self.printable(fragment.text)
        return Markup(f"{OPEN}{len(self._kept) - 1}{CLOSE}")

    def block(self, screen: str, printed: str | None = None) -> Markup:
        """HTML that stands between paragraphs."""
        return Markup("\n\n") + self.add(Fragment(screen, printed, block=True)) + Markup("\n\n")

    def size(self, source: str) -> int:
        """Its length once the tokens in it are replaced."""
        return len(source) + sum(self._sizes[int(number)] for number in TOKEN.findall(source))

    def printable(self, text: str) -> str:
        return printable(text, self.replaced)

    def __getitem__(self, number: str) -> Fragment:
        kept = self._kept[int(number)]
        if callable(kept):
            kept = self._kept[int(number)] = kept()
        return kept

    def is_block(self, number: str) -> bool:
        kept = self._kept[int(number)]
        return isinstance(kept, Fragment) and kept.block

    def html(self, source: str, medium: Medium) -> str:
        def piece(fragment: Fragment) -> str:
            own = fragment.print if medium == "print" else None
            return self.html(fragment.screen if own is None else own, medium)

        def plain(place: re.Match[str]) -> str:
            shown = str if place[0].startswith("<img") else self.printable  # it names a file
            return self._expand(place[0], lambda fragment: escape(shown(fragment.text)))

        def unbroken(word: re.Match[str]) -> str:
            """A browser would otherwise break the line between a formula and its particle."""
            is_formula = self[word[1]].screen.startswith("<svg")
            return f'<span class="word">{word[0]}</span>' if is_formula else word[0]

        if OPEN not in source:
            return source
        source = _PLAIN_TEXT_ONLY.sub(plain, source)
        return self._expand(_WORD.sub(unbroken, source) if medium == "screen" else source, piece)

    def _expand(self, source: str, piece: Callable[[Fragment], str]) -> str:
        def replace(match: re.Match[str]) -> str:
            fragment, closing, particle = self[match[1]], match[2], match[3]
            ending = closing + agree(fragment.spoken, particle) if particle else ""
            return piece(fragment) + ending

        return _TOKEN_AND_PARTICLE.sub(replace, source)
