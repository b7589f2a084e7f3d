"""The printed page as cells, so that whatever a chapter can hold reaches the notebook."""

import re
from collections.abc import Callable, Iterator
from html import escape
from itertools import groupby
from textwrap import indent
from urllib.parse import quote

from report.typesetting.fragments import CLOSE, OPEN, TOKEN
from report.typesetting.notebook.cells import Cell
from report.typesetting.notebook.escaping import as_paragraph, as_text, portable_tex, without_bars
from report.typesetting.notebook.tree import Node, parse

_LEFT_OUT = {"head", "nav", "script", "style"}
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_WRAPPERS = {"html", "body", "main", "header", "footer", "section", "article", "aside", "div"}
_BLOCKS = {
    *_HEADINGS, *_WRAPPERS, "p", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "pre", "table",
    "hr", "figure", "figcaption", "details", "summary",
}  # fmt: skip
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*"}
_KEPT_AS_HTML = {"sub", "sup", "u", "s", "del", "ins", "kbd", "mark", "q", "small"}
_RULES = {"left": ":--", "center": ":-:", "right": "--:"}
_PICTURE = "<img "
_TEXT_PIXELS = 640  # Jupyter drops a width in per cent


class Prose:
    def __init__(
        self,
        formulas: dict[str, tuple[str, str]],
        runs: Callable[[str], bool],
    ) -> None:
        """`formulas` has the macros and the TeX of each, by its address."""
        self._formulas, self._runs = formulas, runs
        self._notes: list[str] = []
        self._images: list[str] = []
        self._in_table = False

    def cells(self, page: str) -> list[Cell]:
        """A cell for each section, listing and picture. Footnotes follow their paragraph.

        Pictures have no address until `with_images`.
        """
        cells: list[Cell] = []
        for cell in self._pieces(parse(page)):
            last = cells[-1] if cells else None
            apart = cell.kind == "code" or cell.source.startswith(("#", _PICTURE))
            if last and last.kind == "markdown" and not (apart or last.source.startswith(_PICTURE)):
                cells[-1] = Cell("markdown", f"{last.source}\n\n{cell.source}")
            else:
                cells.append(cell)
        return cells

    def with_images(self, cell: Cell, figure: Callable[[str], str]) -> Cell:
        """`figure` gives the data address of one of our own."""

        def address(token: re.Match[str]) -> str:
            written = self._images[int(token[1])]
            return escape(figure(written) if written.startswith("art:") else written)

        return cell._replace(source=TOKEN.sub(address, cell.source))

    def _pieces(self, parent: Node) -> Iterator[Cell]:
        for node in _blocks_of(parent):
            if node.tag in {*_WRAPPERS, "figure"} and not _is_quoted(node):
                yield from self._pieces(node)
            elif node.tag == "pre" and parent.has_class("listing") and self._runs(node.text):
                yield Cell("code", node.text)
            elif markdown := self._block(node):
                yield Cell("markdown", markdown)
                while self._notes:
                    yield Cell("markdown", _quoted(self._notes.pop(0)))

    def _blocks(self, parent: Node) -> str:
        return "\n\n".join(filter(None, map(self._block, _blocks_of(parent))))

    def _block(self, node: Node) -> str:
        if node.tag in _HEADINGS:
            return f"{'#' * int(node.tag[1])} {self._line(node)}"
        if _is_quoted(node):
            return _quoted(self._blocks(node))
        match node.tag:
            case "p" if node.has_class("title") or node.has_class("references-title"):
                return _emphasised("strong", self._line(node))
            case "p" if not any(node.find(*_BLOCKS)):
                return as_paragraph(re.sub(r" *\n\s*", "\n\n", self._inside(node)))
            case "ul" | "ol":
                return self._list(node)
            case "table":
                return self._table(node)
            case "pre":
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", node.text))])
                language = "".join(c.attributes.get("class", "") for c in node.find("code"))
                language = re.sub(r"^language-|\W", "", language)
                return f"{fence}{language}\n{node.text.rstrip()}\n{fence}"
            case "hr":
                return "***"
        return self._blocks(node)

    def _list(self, node: Node) -> str:
        start, items = node.attributes.get("start", ""), []
        for number, item in enumerate(node.find("li"), int(start) if start.isdecimal() else 1):
            mark = f"{number}. " if node.tag == "ol" else "- "
            items.append(mark + indent(self._blocks(item), " " * len(mark)).lstrip())
        return "\n".join(items)

    def _table(self, node: Node) -> str:
        rows = [cells for row in node.find("tr") if (cells := list(row.find("th", "td")))]
        if not rows:
            return ""
        self._in_table = True
        lines = [[self._line(cell) for cell in row] for row in rows]
        self._in_table = False
        rules = [_RULES.get(cell.attributes.get("class", ""), "---") for cell in rows[0]]
        lines.insert(1, rules + ["---"] * (max(map(len, rows)) - len(rules)))
        lines[0] += [""] * (len(lines[1]) - len(lines[0]))
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def _line(self, node: Node) -> str:
        return " ".join(self._inside(node).split())

    def _inside(self, node: Node) -> str:
        # Two formulas side by side would open a displayed one.
        parts = list(filter(None, map(self._inline, node.children)))
        return "".join(
            " " * (before.endswith("$") and part.startswith("$")) + part
            for before, part in zip(["", *parts], parts, strict=False)
        )

    def _inline(self, node: Node | str) -> str:
        if isinstance(node, str):
            return as_text(node)
        if node.tag in _LEFT_OUT:
            return ""
        if node.has_class("equation"):
            tags = re.findall(r"\((.*?)\)(?=\(|$)", node.text)
            tag = rf" \tag{{{', '.join(tags)}}}" if tags else ""
            return f"\n$${self._tex(next(node.find('img')))}{tag}$$\n"
        if node.has_class("footnote"):
            self._notes.append(self._line(node))
            return ""
        if node.has_class("qed"):
            return " ∎"
        if node.tag == "img":
            return self._image(node)
        if node.tag == "br":
            return "<br>"
        if node.tag == "code":
            plain = re.fullmatch(r"[^`|\n]+", node.text)
            return f"`{node.text}`" if plain else f"<code>{as_text(node.text)}</code>"
        inside, address = self._inside(node), node.attributes.get("href", "#")
        if node.tag in _EMPHASIS:
            return _emphasised(node.tag, inside)
        if node.tag in _KEPT_AS_HTML:
            return f"<{node.tag}>{inside}</{node.tag}>"
        if not address.startswith("#"):  # no link within a notebook works in every viewer
            return f"[{inside}]({quote(address, safe='%/:?#&=@+,;')})"
        return inside + " " * node.attributes.get("class", "").startswith("as-")

    def _image(self, node: Node) -> str:
        address = node.attributes.get("src", "")
        if address in self._formulas:
            return f"${tex}$" if (tex := self._tex(node)) else ""
        self._images.append(address)
        size = ' height="48"' * node.has_class("logo")
        if width := re.search(r"width:(\d*\.?\d+)(%|px)", node.attributes.get("style", "")):
            pixels = float(width[1]) * (_TEXT_PIXELS / 100 if width[2] == "%" else 1)
            size = f' width="{pixels:.0f}"'
        alt = re.sub(
            r"[$|\\`\n]", lambda c: f"&#{ord(c[0])};", escape(node.attributes.get("alt", ""))
        )
        return f'{_PICTURE}alt="{alt}"{size} src="{OPEN}{len(self._images) - 1}{CLOSE}">'

    def _tex(self, image: Node) -> str:
        tex = portable_tex(*self._formulas[image.attributes["src"]])
        return without_bars(tex).strip() if self._in_table else tex


def _blocks_of(parent: Node) -> Iterator[Node]:
    """What stands between its blocks becomes paragraphs."""
    shown = (c for c in parent.children if isinstance(c, str) or c.tag not in _LEFT_OUT)
    for is_block, run in groupby(shown, _is_block):
        if is_block:
            yield from (node for node in run if isinstance(node, Node))
        else:
            yield Node("p", children=list(run))


def _is_block(node: Node | str) -> bool:
    return isinstance(node, Node) and (node.tag in _BLOCKS or any(node.find(*_BLOCKS)))


def _is_quoted(node: Node) -> bool:
    return node.tag == "blockquote" or node.has_class("statement") or node.has_class("callout")


def _quoted(markdown: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in markdown.split("\n"))


def _emphasised(tag: str, inside: str) -> str:
    """Stars next to punctuation are not always read as emphasis."""
    if inside[:1].isalnum() and inside[-1:].isalnum() and "\n" not in inside:
        return f"{_EMPHASIS[tag]}{inside}{_EMPHASIS[tag]}"
    return f"<{tag}>{inside}</{tag}>"
