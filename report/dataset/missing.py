"""Which cells say that a value is missing, and where the same marker is a value."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report.dataset.dataset import FEWEST_ROWS
from report.dataset.polarity import is_yes_or_no
from report.reading.numbers import parse_number
from report.reading.text import fold

DASHES = frozenset({"-", "--", "–", "—", "−"})
TRACES = frozenset({"±", "+-", "+/-", "trace", "tr", "미량"})

_EVERYWHERE = DASHES | {
    "", "na", "n/a", "n.a.", "nan", "null", "<na>", "nat", "\\n", "?", ".",
    "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "결측", "결측치",
}  # fmt: skip
# Among words, these are answers in their own right.
_AMONG_NUMBERS = frozenset({"none", "missing", "unknown", "..", "...", "미상", "모름", "무응답"})
_CURRENCY_DASH = re.compile(r"[$€£¥₩\\][-–—]|[-–—][$€£¥₩원]")
_AS_AMOUNT = re.compile(r"[$€£¥₩\\원]|[1-9]\d{0,2}[,.]\d{3}[,.]\d|^\s*[1-9]\d{0,2},\d{3}\s*$")
_SAMPLE = 20_000


class MissingCodes:
    def __init__(
        self, extra: Iterable[str | int | float], columns: Iterable[pa.ChunkedArray]
    ) -> None:
        texts = [str(code) for code in extra]
        self.listed = frozenset(map(fold, texts))
        self.numbers = [value for text in texts if (value := parse_number(text)) is not None]
        self.among_numbers = _EVERYWHERE | _AMONG_NUMBERS | self.listed
        self._writes_na = any(_lacks_values_as_na(cells[:_SAMPLE]) for cells in columns)
        # The columns in which a dash turned out to be 0.
        self.accounts: set[str] = set()

    def among_words(self, counts: Counter[str], *, target: bool) -> frozenset[str]:
        """The folded codes for a text column that has each cleaned cell so many times."""
        codes = _EVERYWHERE
        if _is_plus_scale(set(map(fold, counts)) - codes - self.listed):
            codes -= DASHES
        if not (target or self._writes_na) and counts["NA"] >= FEWEST_ROWS and _are_codes(counts):
            codes -= {"na"}  # North America, Namibia.
        return codes | self.listed


def is_marker(level: str) -> bool:
    """Whether a level would be a missing value in most other columns."""
    return fold(level) in _EVERYWHERE


def is_accounting_dash(cell: str, others: Collection[str]) -> bool:
    """A spreadsheet's accounting format shows 0 as a dash, with a currency sign or padding."""
    if _CURRENCY_DASH.fullmatch(fold(cell)):
        return True
    if fold(cell) not in DASHES or not cell.endswith(" "):
        return False
    numbers = [other for other in others if any(map(str.isdigit, other))]
    aligned = any(number.endswith("  ") or number.strip() == "0" for number in numbers)
    return not aligned and (cell.endswith("  ") or any(map(_AS_AMOUNT.search, numbers)))


def may_mean_zero(cell: str, values: NDArray[np.float64], others: Collection[str]) -> bool:
    """Whether a marker among these numbers could as well be 0 as missing."""
    if (folded := fold(cell)) != "none" and folded not in DASHES:
        return False
    values = values[np.isfinite(values)]
    # Beside real zeros, a dash and Python's None are something else.
    if not len(values) or (0 in values and (folded in DASHES or cell.strip() == "None")):
        return False
    counts = values.min() in (0, 1) and not (values % 1).any()
    return bool(counts or not (values % 10).any() or any(map(_AS_AMOUNT.search, others)))


def _is_plus_scale(levels: set[str]) -> bool:
    grades = levels - TRACES - _AMONG_NUMBERS
    return "+" in grades or (bool(grades) and all(re.fullmatch(r"\d?\++", g) for g in grades))


def _are_codes(counts: Counter[str]) -> bool:
    """Judged by the well-filled cells, so that a stray remark changes nothing."""
    others = [cell for cell, n in counts.items() if n >= FEWEST_ROWS and not is_marker(cell)]
    codes = sum(re.fullmatch("[A-Z]{2,5}", cell) is not None for cell in others)
    # NO is Norway too, but not among a handful of levels.
    return 2 * codes > len(others) and 3 * sum(map(is_yes_or_no, others)) < len(others)


def _lacks_values_as_na(cells: pa.ChunkedArray) -> bool:
    if cells.type != pa.string() or pc.index(cells, "NA").as_py() < 0:
        return False
    return not _are_codes(Counter((cell or "").strip() for cell in cells[:3000].to_pylist()))
