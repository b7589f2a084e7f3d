"""Numbers as people write them: 1,234.5 or 1.234,5, with a sign, a currency or a unit."""

import math
import re
import unicodedata
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report.reading.text import clean

Mark = Literal[".", ","]

_CURRENCY = r"[$€£¥₩\\]"  # CP949 stores ₩ as a backslash.
_UNIT = r"%|[$€£¥₩]|[천만억]? ?원|[mk]?g|[mck]?m|m[lL]|lbs?|°[CF]|세|살|명|점|개|회|시간|분|초"
_DECORATED = re.compile(
    rf"([+-]?)(?:({_CURRENCY}) ?)?([+-]?[0-9.,][0-9.,' eE+-]*?) ?({_UNIT})?", re.ASCII
)
_SIGNS = str.maketrans("−–’", "--'")


def _digits_pattern(mark: Mark, groupers: str) -> str:
    thousands = rf"[1-9][0-9]{{0,2}}(?:[{groupers}][0-9]{{3}})+"
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "." else ""
    whole = f"(?:[0-9]+|{thousands}{lakhs})"
    return rf"[+-]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?"


_GROUPER: dict[Mark, str] = {".": ",", ",": "."}
_DIGITS = {mark: re.compile(_digits_pattern(mark, f"{by}' ")) for mark, by in _GROUPER.items()}


def parse_quantity(text: str, decimal: Mark = ".") -> tuple[float, str] | None:
    """The number in a cell and its unit ("" without one), or None if it holds no number."""
    text = clean(text)
    if not text.isascii():
        # NFKC would turn 10² into 102.
        if any(unicodedata.category(char) == "No" for char in text):
            return None
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-") and ("." in text or "," in text):  # As ledgers print it; 3- is a grade.
        text = "-" + text[:-1]
    if len(text) > 400 or not (match := _DECORATED.fullmatch(text)):
        return None
    sign, currency, digits, unit = match.groups("")
    if not _DIGITS[decimal].fullmatch(sign + digits):
        return None
    for grouper in (_GROUPER[decimal], "'", " "):
        digits = digits.replace(grouper, "")
    value = float(sign + digits.replace(",", "."))
    return (value, currency + unit.replace(" ", "")) if math.isfinite(value) else None


def parse_number(text: str, decimal: Mark = ".") -> float | None:
    """The finite number in a cell, as written (12% is 12), or None."""
    quantity = parse_quantity(text, decimal)
    return None if quantity is None else quantity[0]


def is_number(text: str) -> bool:
    return parse_quantity(text, ".") is not None or parse_quantity(text, ",") is not None


def parse_plain(cells: pa.ChunkedArray, decimal: Mark) -> NDArray[np.float64]:
    """`parse_number` for a whole column at once. NaN marks each cell that needs a closer look."""
    if decimal == ".":
        try:
            # A failing cast is slow, so the first cells go ahead.
            cells[:100].cast(pa.float64())
            return as_floats(cells.cast(pa.float64()))
        except pa.ArrowInvalid:
            pass
    cells = pc.ascii_trim_whitespace(cells)
    plain = pc.match_substring_regex(cells, f"^{_digits_pattern(decimal, _GROUPER[decimal])}$")
    digits = pc.replace_substring(pc.if_else(plain, cells, None), _GROUPER[decimal], "")
    if decimal == ",":
        digits = pc.replace_substring(digits, ",", ".")
    return as_floats(digits.cast(pa.float64()))


def as_floats(column: pa.ChunkedArray) -> NDArray[np.float64]:
    """A writable copy of a numeric column, with NaN for null."""
    return np.array(column.to_numpy(), dtype=np.float64)
