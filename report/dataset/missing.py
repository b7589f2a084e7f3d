"""Which cells say that a value is missing."""

import re
from collections.abc import Collection, Iterable

from report.reading.numbers import parse_number
from report.reading.text import fold

_EVERYWHERE = frozenset({
    "", "na", "n/a", "n.a.", "nan", "null", "<na>", "nat", "\\n", "?", ".", "-", "--", "–", "—",
    "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "결측", "결측치",
})  # fmt: skip
# Among words, these are answers in their own right.
_AMONG_NUMBERS = frozenset({"none", "missing", "unknown", "..", "...", "미상", "모름", "무응답"})


class MissingCodes:
    def __init__(self, extra: Iterable[str | int | float]) -> None:
        texts = [str(code) for code in extra]
        self._extra = frozenset(map(fold, texts))
        self.numbers = [value for text in texts if (value := parse_number(text)) is not None]
        self.among_numbers = _EVERYWHERE | _AMONG_NUMBERS | self._extra

    def among_words(self, spellings: Collection[str]) -> frozenset[str]:
        """The folded codes for a text column with these distinct cells."""
        codes = _EVERYWHERE
        if any(text.strip() == "+" for text in spellings):
            codes -= {"-"}
        filled = {text.strip() for text in spellings} - {""}
        if len(filled) > 3 and all(re.fullmatch("[A-Z]{2}", text) for text in filled):
            codes -= {"na"}  # North America, Namibia.
        return codes | self._extra
