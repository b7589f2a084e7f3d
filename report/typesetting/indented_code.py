"""Tells indented code from text that a template indents for the sake of its own layout."""

import re
from itertools import accumulate

from markdown_it import MarkdownIt

from report.typesetting.code_spans import as_typed

_CANDIDATE = re.compile(r"\n[> \t]*\n[> ]*(?:    | *\t)")
_TEMPLATE_TEXT = re.compile(r"\A\s*(?:\$\$|\\\[|\\begin|[|<]|:::|!\[)|\{%\s|\{\{\s")


def indented_code(source: str) -> dict[int, tuple[int, str]]:
    """By where each piece starts: where it ends, and the same as fenced code on as many lines."""
    if not _CANDIDATE.search(source):
        return {}
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt().use(footnote_plugin, move_to_end=False).disable("inline")
    lines = source.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    pieces = {}
    for token in parser.parse(source):
        if token.type != "code_block" or not token.map or _TEMPLATE_TEXT.search(token.content):
            continue
        first, last = token.map
        before = next((line for line in reversed(lines[:first]) if line.strip("> \t")), "{%")
        if before.lstrip().startswith("{%") or _indent(before) >= _indent(lines[first]):
            continue
        code = token.content.removesuffix("\n").split("\n")
        margin = lines[first].removesuffix(code[0]).expandtabs(4)[:-4]
        fence = "~" * (3 + token.content.count("~"))  # indented by one, as its lines are
        # A line end that a Jinja2 string spells out does not count as a line of the template.
        opening = f"{{{{ '{margin} {fence}\\n{margin} '|safe }}}}"
        body = as_typed(f"\n{margin} ".join(code))
        closing = f"{{{{ '\\n{margin}{fence}'|safe }}}}"
        pieces[starts[first]] = starts[last] - 1, opening + body + closing
    return pieces


def _indent(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip("> "))
