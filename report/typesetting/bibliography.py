"""Reads a .bib file with pybtex, and describes its works. Imported only by a chapter that cites."""

import codecs
import re
from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple
from unicodedata import normalize

import latexcodec  # noqa: F401 (registers the codec)
from pybtex.database import parse_string
from pybtex.exceptions import PybtexError

_CONTAINERS = ("journal", "journaltitle", "booktitle")
_PUBLISHERS = ("publisher", "school", "institution", "organization", "howpublished")


class Work(NamedTuple):
    names: str  # as a citation gives them
    authors: str
    year: str
    details: str  # HTML


def read_entries(text: str, file: str) -> dict[str, Any]:
    try:
        return dict(parse_string(re.sub(r"(?m)^[ \t]*%.*", "", text), "bibtex").entries)
    except PybtexError as error:
        raise ValueError(f"{file}: {error}") from None


def describe(entry: Any, words: dict[str, str], html: Callable[[str, bool], str]) -> Work:
    """`html` is given a text, and whether it is a formula."""

    def field(*names: str) -> str:
        return next(filter(None, map(entry.fields.get, names)), "")

    people = entry.persons.get("author") or entry.persons.get("editor") or []
    surnames, full = zip(*map(_name, people), strict=True) if people else ((), ())
    surnames = surnames or (_plain(field(*_PUBLISHERS, "title")) or entry.key,)
    script = "hangul" if re.match("[가-힣]", surnames[0]) else "latin"
    if len(surnames) > 2 or surnames[-1] == "others":
        names = words[f"many_{script}"].replace("{}", surnames[0])
    else:
        names = words[f"and_{script}"].join(surnames)
    authors = ", ".join(full).replace(", others", words[f"many_{script}"].replace("{}", ""))
    issue = field("volume") + (f"({field('number')})" if field("number") else "")
    source = [field(*_CONTAINERS), issue, re.sub(r"\s*-+\s*", "–", field("pages"))]
    edition = field("edition")
    sentences = [
        field("title"),
        words["edition"].replace("{}", edition) if edition.isdecimal() else edition,
        ", ".join(filter(None, source)),
        field(*_PUBLISHERS),
        field("note"),
    ]
    details = " ".join(
        text if text.rstrip("}").endswith((".", "?", "!")) else f"{text}."
        for text in filter(None, sentences)
    )
    pieces = re.split(r"(?<!\\)\$(.+?)\$", details)
    shown = "".join(html(p if i % 2 else _plain(p), bool(i % 2)) for i, p in enumerate(pieces))
    address = re.sub(r"^(?=10\.)", "https://doi.org/", field("doi", "url")).replace("\\", "")
    if address.startswith(("https://", "http://")):
        shown += f' <a href="{escape(address)}">{html(address, False)}</a>'
    year = _plain(field("year")) or field("date")[:4] or words["undated"]
    return Work(names, authors or names, year, shown)


def _name(person: Any) -> tuple[str, str]:
    """As a citation and as the list give it. A Korean name is always whole."""
    last = _plain(" ".join(person.prelast_names + person.last_names))
    given = [_plain(name) for name in person.first_names + person.middle_names]
    if re.match("[가-힣]", last):
        whole = "".join([*given, last] if len(last) > len("".join(given)) else [last, *given])
        return whole, whole
    initials = " ".join(f"{name[0]}." for name in given if name)
    return last, f"{last}, {initials}" if initials else last


def _plain(tex: str) -> str:
    # The decoder drops spaces at the edges, and takes % for a comment.
    start, core, end = re.split(r"(?s)(\S(?:.*\S)?)", tex) if tex.strip() else (tex, "", "")
    core = codecs.decode(re.sub(r"(?<!\\)%", r"\\%", core).encode(), "latex+utf8")
    core = re.sub(r"\\(?:text\w+|emph|url|em|it|bf)\b\s*|[{}]|\\(?=\W|[A-Z])", "", core)
    return start + normalize("NFC", core) + end
