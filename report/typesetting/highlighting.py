"""Code in colour."""

from functools import cache
from html import escape
from itertools import groupby
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, String
from pygments.util import ClassNotFound

_CLASSES: tuple[tuple[Any, str], ...] = (
    (Comment, "comment"), (String, "string"), (Keyword, "keyword"), (Number, "number"),
    (Name.Function, "name"),
)  # fmt: skip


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
