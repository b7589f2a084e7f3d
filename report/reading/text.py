"""Cell text made fit to show and to compare."""

import re
import unicodedata
from collections.abc import Iterable

_INVISIBLE = frozenset({"Cc", "Cf", "Cs"})


def clean(text: str) -> str:
    """One line in NFC, without control or zero-width characters or stray spaces."""
    text = " ".join(text.split())
    if not text.isprintable():
        visible = (char for char in text if unicodedata.category(char) not in _INVISIBLE)
        text = " ".join("".join(visible).split())
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """A key under which spellings that differ only in case, width or spaces are equal."""
    return unicodedata.normalize("NFKC", clean(text)).casefold().replace(" ", "")


def name_words(name: str) -> str:
    """patientID and "Patient_Id (new)" both give "patient id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"(?<=.)\(.*\)$", "", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def quote(text: str) -> str:
    """A value as an error message shows it."""
    text = clean(text)
    return f"'{text}'" if len(text) <= 40 else f"'{text[:39]}…'"


def quote_some(texts: Iterable[str], most: int = 6) -> str:
    listed = list(texts)
    return ", ".join(map(quote, listed[:most])) + (", …" if len(listed) > most else "")
