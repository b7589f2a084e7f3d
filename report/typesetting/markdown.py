"""Markdown to HTML."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.token import Token

from report.typesetting.containers import containers_plugin, fold, set_apart
from report.typesetting.fragments import CLOSE, OPEN, TOKEN
from report.typesetting.highlighting import highlight

# CommonMark leaves `**강조(x)**는` unemphasised, because punctuation precedes the stars and a
# letter follows. A stand-in letter between punctuation and stars mends that.
_STAND_IN = "\ue002"
_CLOSING_STARS = re.compile(
    rf"(?<=[^\w\s*\\{CLOSE}])(?=\*+[가-힣])"
    # Before other letters only after a phrase, since (a+b)**2 is a power.
    rf"|(?:(?<=[^\W\d][:.!?：])|(?<=\d[:!?：])|(?<=[가-힣][^\w\s*\\]))(?=\*\*[\w{OPEN}])"
)
_OPENING_STARS = re.compile(rf"(?<=[가-힣])(\*+)(?=[^\w\s*{OPEN}])")
_INLINE_TAGS = (
    "a abbr b br cite code del em i img ins kbd mark pre q s small span strong sub sup u var"
)
_REAL_TAG = re.compile(
    rf"""</?(?:{"|".join([*block_names, *_INLINE_TAGS.split(), "script", "style"])})"""
    r"""(?:\s+[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|\w+)|\s+(?:open|hidden))*\s*/?>""",
    re.IGNORECASE,
)


class ExtraCellsError(ValueError):
    def __init__(self, row: str) -> None:
        self.start = row.partition(OPEN)[0]  # as the template spells it
        shown = TOKEN.sub("…", row)[:60]
        super().__init__(rf"the row '{shown}' has more cells than its header. In a cell, write \|")


def _cell(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """A class instead of a style attribute, which WeasyPrint would parse for every cell."""
    alignment = str(tokens[index].attrGet("style") or "").removeprefix("text-align:")
    return f'<{tokens[index].tag} class="{alignment}">' if alignment else f"<{tokens[index].tag}>"


def _highlighted(code: str, language: str, attributes: str) -> str:
    # A lexer would take the digits of a token for a number.
    return "" if OPEN in code else highlight(code, language.strip("{.,}"))


def _html(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Comments are not published, and what only looks like a tag, as in x<y and z>0, is text."""
    html = re.sub(r"<!--.*?-->", "", tokens[index].content, flags=re.DOTALL)
    return re.sub(
        r"<[^<>]*>|<[!?]",
        lambda tag: tag[0] if _REAL_TAG.fullmatch(tag[0]) else escape(tag[0]),
        html,
    )


def _check_rows(tokens: Sequence[Token], lines: list[str]) -> None:
    """Markdown drops the cells of a row that go past its header."""
    columns = 0
    for token in tokens:
        if token.type == "tr_open" and token.map:
            row = lines[token.map[0]].lstrip("> ").strip()
            cells = len(re.split(r"(?<!\\)\|", row.removeprefix("|").removesuffix("|")))
            if cells > (columns := columns or cells):
                raise ExtraCellsError(row)
        elif token.type == "table_close":
            columns = 0


@cache
def _parser(footnotes: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"highlight": _highlighted, "xhtmlOut": False})
    # What is indented code has been fenced already, before formulas were looked for.
    parser.enable("table").disable("code").use(containers_plugin)
    if footnotes:
        from mdit_py_plugins.footnote import footnote_plugin

        parser.use(footnote_plugin, inline=False, move_to_end=False).disable("footnote_ref")
    parser.add_render_rule("finished", lambda _, tokens, index, *rest: tokens[index].content)
    parser.add_render_rule("html_inline", _html)
    parser.add_render_rule("html_block", _html)
    parser.add_render_rule("td_open", _cell)
    parser.add_render_rule("th_open", _cell)
    return parser


def to_html(source: str, inline: bool = False, notes: dict[str, str] | None = None) -> str:
    """The texts of footnotes go to `notes`."""
    html, found = _converted(source, inline, notes is not None and "[^" in source)
    if notes is not None:
        notes.update(found)
    return html


# Values stand in it as tokens, so most of a source recurs in the next preview or student's key.
@lru_cache(256)
def _converted(source: str, inline: bool, footnotes: bool) -> tuple[str, dict[str, str]]:
    source = _OPENING_STARS.sub(rf"\1{_STAND_IN}", _CLOSING_STARS.sub(_STAND_IN, source))
    source = set_apart(source)
    parser, notes = _parser(footnotes), {}
    tokens = parser.parseInline(source.strip()) if inline else parser.parse(source)
    _check_rows(tokens, source.split("\n"))

    def render(tokens: list[Token]) -> str:
        html: str = parser.renderer.render(tokens, parser.options, {})
        return html.replace(_STAND_IN, "")

    stack: list[list[Token]] = [[]]
    for token in tokens:
        if token.type == "footnote_reference_open":
            stack.append([token])
        elif token.type == "footnote_reference_close":
            opening, *note = stack.pop()
            notes[opening.meta["label"]] = render(fold(note, render))
        else:
            stack[-1].append(token)
    return render(fold(stack[0], render)), notes


def plain_text(caption: str) -> str:
    return re.sub(r"<[^>]*>", "", to_html(caption, inline=True))
