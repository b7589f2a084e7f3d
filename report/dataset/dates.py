"""Columns of dates and times, which are no measurements."""

import re
from collections.abc import Sequence

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"((오전|오후) ?)?\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|[a-z]{3}|[+-]\d\d:?(\d\d)?)?"
_DAY = "|".join([
    r"\d{4}([-/]|\. ?)\d\d?([-/]|\. ?)\d\d?\.?",
    r"\d\d?([-/]|\. ?)\d\d?([-/]|\. ?)(\d{4}|\d\d)",
    r"(19|20)\d\d[-/](0?[1-9]|1[0-2])|(19|20)\d\d[- :]?(q[1-4]|m\d\d?)",
    r"\d{2,4}년 ?\d\d?월( ?\d\d?일)?|\d\d?월 ?\d\d?일",
    rf"\d\d?(st|nd|rd|th)?[ -]?{_MONTH}(,?[ -]?\d{{2,4}})?",
    rf"{_MONTH}[ -]\d{{1,4}}(st|nd|rd|th)?(,? \d{{4}})?",
])  # fmt: skip
_WRITTEN = re.compile(rf"([a-z]+day,? )?({_DAY})( ?\(.\))?(,?[ t]{_TIME})?|{_TIME}", re.IGNORECASE)
_COMPACT = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{4}|\d{6})?")
_DATE_NAME = re.compile(r"\b(date|datetime|timestamp|dob)\b|(날짜|일자|일시|년월일?|연월일?)$")
# 240131, 2024.01, or a spreadsheet's count of days.
_DATE_NUMBER = re.compile(r"\d{5,}(\.\d+)?|\d{4}\.\d\d?")


def are_written_dates(sample: Sequence[str]) -> bool:
    return _mostly(_WRITTEN, sample)


def are_numeric_dates(name_words: str, sample: Sequence[str]) -> bool:
    if _DATE_NAME.search(name_words) and _mostly(_DATE_NUMBER, sample):
        return True
    return bool(sample) and all(map(_COMPACT.fullmatch, sample))


def _mostly(pattern: re.Pattern[str], sample: Sequence[str]) -> bool:
    return 2 * sum(pattern.fullmatch(cell) is not None for cell in sample) > len(sample)
