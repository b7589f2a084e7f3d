"""The page's links to the files beside it. Templates offer them; only those written remain."""

import re
from collections.abc import Container
from html import escape, unescape

_LINK = re.compile(r'<a class="file" href="([^"]*)"[^>]*>.*?</a>')


def file_link(path: str, words: str) -> str:
    return f'<a class="file" href="{escape(path)}">{escape(words)}</a>'


def keep_links(page: str, written: Container[str] = ()) -> str:
    """`written` holds paths in the output folder. A page that is shown alone has none."""
    return _LINK.sub(lambda link: link[0] if unescape(link[1]) in written else "", page)
