"""Highlighted source of the functions that ran, read from their files."""

import ast
import re
import textwrap
from functools import cache
from html import escape
from itertools import groupby
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, String
from pygments.util import ClassNotFound

from report.locations import SOLVERS

_CLASSES: tuple[tuple[Any, str], ...] = (
    (Comment, "comment"), (String, "string"), (Keyword, "keyword"), (Number, "number"),
    (Name.Function, "name"),
)  # fmt: skip


def source_of(address: str) -> str:
    """`address` names a function or method under solvers/, as 'loss:LogisticLoss.value'."""
    module, _, qualified = address.partition(":")
    file = SOLVERS / f"{module.replace('.', '/')}.py"
    if not re.fullmatch(r"\w+(\.\w+)*", module) or not file.is_file():
        raise ValueError(f"solvers has no module '{module}'")
    source = file.read_text(encoding="utf-8")
    node: ast.Module | ast.ClassDef | ast.FunctionDef = ast.parse(source)
    for name in qualified.split("."):
        inner = [
            n for n in node.body if isinstance(n, ast.ClassDef | ast.FunctionDef) and n.name == name
        ]
        if not inner:
            raise ValueError(f"solvers.{module} has no '{qualified}'")
        node = inner[0]
    assert not isinstance(node, ast.Module)
    lines = source.splitlines()[node.lineno - 1 : node.end_lineno]
    # The chapter explains the code in the reader's language, so the docstring is left out.
    if ast.get_docstring(node):
        first, last = node.body[0].lineno, node.body[0].end_lineno or 0
        del lines[first - node.lineno : last - node.lineno + 1]
    return textwrap.dedent("\n".join(lines))


@cache
def highlight(code: str, language: str) -> str:
    """Few colours, and one element for each run of a colour, which keeps layout quick."""
    try:
        tokens = get_lexer_by_name(language).get_tokens(code)
    except ClassNotFound:
        return escape(code)
    runs = groupby(
        tokens, lambda token: next((c for kind, c in _CLASSES if token[0] in kind), None)
    )
    pieces = [(name, escape("".join(text for _, text in run))) for name, run in runs]
    return "".join(
        f'<span class="{name}">{text}</span>' if name else text for name, text in pieces
    ).rstrip()
