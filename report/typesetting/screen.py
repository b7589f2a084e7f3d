"""What the page needs in a browser, whichever templates it came from."""

import re
from collections.abc import Iterable

_DARK = re.compile(r"prefers-color-scheme\s*:\s*dark")
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_COLOUR = re.compile(r"[{;]\s*(?:color|background|background-color)\s*:")
_TABLE = re.compile(r"<script\b.*?</script>|<style\b.*?</style>|<(/?)table\b[^>]*>", re.DOTALL)


def in_legible_schemes(page: str, sheets: Iterable[str]) -> str:
    """A sheet with colours for white paper alone keeps the whole page light."""
    rules = (_COMMENT.sub("", sheet) for sheet in sheets)
    if any(_COLOUR.search(sheet) and not _DARK.search(sheet) for sheet in rules):
        return re.sub(rf"\(\s*{_DARK.pattern}\s*\)", "(prefers-color-scheme: never)", page)
    return page


def with_boxed_tables(page: str) -> str:
    """A wide table then scrolls without its caption or the prose around it."""

    def boxed(tag: re.Match[str]) -> str:
        if tag[1] is None:
            return tag[0]
        return f"{tag[0]}</div>" if tag[1] else f'<div class="scroll">{tag[0]}'

    return _TABLE.sub(boxed, page)
