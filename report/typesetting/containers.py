"""Theorems, proofs, call-outs and captioned tables, as markdown-it's blocks.

Its container plugin cannot nest fences of one length, as Pandoc does. So pandoc.py pairs the
fences, and leaves a mark at the start of each one's line.
"""

import re
from collections.abc import Callable
from html import escape
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from report.typesetting.fragments import CLOSE

OPENING, CLOSING, CAPTION, _FIELD = "\ue003", "\ue004", "\ue005", "\ue006"
REFERENCES = "<!-- references -->"
UNBROKEN_ROWS = 16  # a longer table or listing may break across pages
Render = Callable[[list[Token]], str]


class Head(NamedTuple):
    """What follows a mark, in letters that Markdown leaves alone."""

    place: str
    kind: str
    label: str
    name: str  # such as 정리 1.1
    classes: str = ""

    def written(self) -> str:
        return _FIELD.join(self).encode().hex() + _FIELD

    def tag(self, element: str, style: str) -> str:
        label = f' id="{escape(self.label)}"' if self.label else ""
        classes = " ".join(f"{style} {self.classes}".split())
        return f'<{element}{label} class="{escape(classes)}">'

    def caption(self, text: str) -> str:
        name = f"<b>{escape(self.name)}</b> " if self.name else ""
        return f"<figcaption>{name}{text}</figcaption>" if name or text else ""


class MisplacedError(ValueError):
    """Its message starts with the template and line."""


def containers_plugin(parser: MarkdownIt) -> None:
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("table", "mark", _mark, {"alt": interrupts})


def set_apart(source: str) -> str:
    """A blank line before each mark, which HTML or a Jinja2 tag could have joined to other text."""

    def apart(line: re.Match[str]) -> str:
        if not line[1].strip(" \t>"):
            return f"{line[1].rstrip()}\n{line[1]}"
        return line[1] if re.fullmatch(r"[ \t>]*([-*+]|\d+[.)]) +", line[1]) else f"{line[1]}\n\n"

    marks = OPENING + CLOSING + CAPTION
    return re.sub(f"(?m)^([^\n{marks}]*+)(?=[{marks}])", apart, source)


def _mark(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    if not state.src.startswith((OPENING, CLOSING, CAPTION), start):
        return False
    if not silent:
        head, _, title = state.src[start + 1 : state.eMarks[line]].partition(_FIELD)
        token = state.push(state.src[start], "", 0)
        if token.type != CLOSING:
            token.meta["head"] = Head(*bytes.fromhex(head).decode().split(_FIELD))
            text = state.push("inline", "", 0)
            text.content, text.children = title.strip(), []
        state.line = line + 1
    return True


def fold(tokens: list[Token], render: Render) -> list[Token]:
    """Each container becomes one token of finished HTML."""
    stack: list[list[Token]] = [[]]
    for token in tokens:
        if token.type == OPENING:
            stack.append([token])
        elif token.type != CLOSING:
            stack[-1].append(token)
        elif len(stack) > 1:
            opening, title, *body = stack.pop()
            head = opening.meta["head"]
            left_open: int = sum(inner.nesting for inner in body)
            if token.level != opening.level or left_open:
                raise MisplacedError(f"{head.place}: indent this ::: and its closing one alike")
            stack[-1].append(_finished(_division(head, title, _captioned(body, render), render)))
    if len(stack) > 1:
        raise MisplacedError(f"{stack[-1][0].meta['head'].place}: this ::: is never closed")
    return _captioned(stack[0], render)


def _finished(html: str) -> Token:
    return Token("finished", "", 0, content=html + "\n", block=True)


def _division(head: Head, title: Token, body: list[Token], render: Render) -> str:
    if head.kind == "references":
        return render(body) + REFERENCES
    if not head.kind:
        return f"{head.tag('div', '')}{render(body)}</div>"
    if head.kind in ("figure", "table"):  # the last paragraph is the caption
        has_caption = len(body) > 3 and body[-1].type == "paragraph_close"
        caption = head.caption(render([body[-2]]) if has_caption else "")
        content = render(body[:-3] if has_caption else body)
        content = caption + content if head.kind == "table" else content + caption
        return f"{head.tag('figure', head.kind)}{content}</figure>"
    if body and body[0].type == "heading_open" and not title.content:
        title, body = body[1], body[3:]
    for token in body:
        if token.type in ("heading_open", "heading_close"):  # no section of the chapter
            token.tag = "h3"
    name, words, html = escape(head.name), render([title]), render(body)
    if head.kind.startswith("callout"):
        heading = f'<p class="title">{words or name}</p>'
        return f"{head.tag('div', f'callout {head.kind}')}{heading}{html}</div>"
    remark = f' <span class="title">({words})</span>' if words else ""
    lead = f'<span class="lead"><b>{name}</b>{remark}</span>'
    if html.startswith("<p>"):
        html = f"<p>{lead} {html[3:]}"
    else:
        html = f'<p class="opening">{lead}</p>{html}'
    if head.kind == "proof":
        if html.endswith("</p>\n") and not html.endswith(f"{CLOSE}</p>\n"):
            html = html.removesuffix("</p>\n") + '<span class="qed"></span></p>'
        else:  # after a list or a formula, it gets a line of its own
            html += '<div class="qed"></div>'
    return f"{head.tag('div', f'statement {head.kind}')}{html}</div>"


def _captioned(tokens: list[Token], render: Render) -> list[Token]:
    """A caption takes the table above it, or else the one below."""
    while CAPTION in (types := [token.type for token in tokens]):
        at = types.index(CAPTION)
        head = tokens[at].meta["head"]
        if types[at - 1 : at] == ["table_close"]:
            start, end = at - 1 - types[at - 1 :: -1].index("table_open"), at + 2
            table = render(tokens[start:at])
        elif types[at + 2 : at + 3] == ["table_open"]:
            start, end = at, types.index("table_close", at) + 1
            table = render(tokens[at + 2 : end])
        else:
            raise MisplacedError(f"{head.place}: this caption stands next to no table")
        opening = head.tag("figure", "table" + " long" * (table.count("<tr>") > UNBROKEN_ROWS))
        caption = head.caption(render([tokens[at + 1]]))
        tokens[start:end] = [_finished(f"{opening}{caption}{table}</figure>")]
    return tokens
