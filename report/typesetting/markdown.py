"""Markdown to HTML."""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from report.typesetting.fragments import CLOSE, OPEN
from report.typesetting.listings import highlight

# CommonMark leaves `**강조(x)**는` unemphasised, because punctuation precedes the stars and a
# letter follows. A stand-in letter between punctuation and stars mends that.
_STAND_IN = "\ue002"
_CLOSING_STARS = re.compile(rf"(?<=[^\w\s*\\{CLOSE}])(?=\*+[가-힣])")
_OPENING_STARS = re.compile(rf"(?<=[가-힣])(\*+)(?=[^\w\s*{OPEN}])")


def _cell(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """A class instead of a style attribute, which WeasyPrint would parse for every cell."""
    alignment = str(tokens[index].attrGet("style") or "").removeprefix("text-align:")
    return f'<{tokens[index].tag} class="{alignment}">' if alignment else f"<{tokens[index].tag}>"


def _highlighted(code: str, language: str, attributes: str) -> str:
    # A lexer would take the digits of a token for a number.
    return "" if OPEN in code else highlight(code, language)


_parser = MarkdownIt("commonmark", {"highlight": _highlighted, "xhtmlOut": False}).enable("table")
_parser.add_render_rule("td_open", _cell)
_parser.add_render_rule("th_open", _cell)


def to_html(source: str, inline: bool = False) -> str:
    source = _OPENING_STARS.sub(rf"\1{_STAND_IN}", _CLOSING_STARS.sub(_STAND_IN, source))
    html: str = _parser.renderInline(source.strip()) if inline else _parser.render(source)
    return html.replace(_STAND_IN, "")
