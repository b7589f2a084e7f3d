"""Students' ids: which column holds them, which are safe, and how a spreadsheet mangles them."""

import re
from collections import defaultdict
from collections.abc import Iterable

from report.errors import InputError
from report.reading import Table
from report.reading.text import fold, quote_some

ID_COLUMNS = ("id", "학번", "studentid", "student_id")
LONGEST_ID = 64
_SAFE = re.compile(r"\w([\w .@+'-]*[\w-])?")
# Windows' devices, with any extension, and the files that stand beside the keys' folders.
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|answers\.csv|(table|questions)\.json")


def find_column(table: Table, titles: tuple[str, ...]) -> str | None:
    """The column with the earliest of `titles`, whatever its case and spacing."""
    by_key = {fold(name): name for name in reversed(table.names)}
    return next((by_key[title] for title in titles if title in by_key), None)


def id_column(table: Table) -> str:
    if column := find_column(table, ID_COLUMNS):
        return column
    raise InputError(
        f"{table.file} has no column named 'id' or '학번', only {quote_some(table.names)}."
    )


def objection(student_id: str) -> str | None:
    """Why the id cannot name a folder on every system, if it cannot."""
    if len(student_id) > LONGEST_ID:
        return f"is longer than {LONGEST_ID} characters"
    if not _SAFE.fullmatch(student_id):
        return (
            "is unsafe as a folder name. Use letters and digits, "
            "with only spaces or - _ . @ + ' between them"
        )
    return "is a reserved file name" if _RESERVED.fullmatch(fold(student_id)) else None


class Register:
    """Finds the student that a written id means."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._exact = {fold(known): known for known in ids}
        self._loose: dict[str, list[str]] = defaultdict(list)
        for key, known in self._exact.items():
            self._loose[_as_number(key)].append(known)

    def find(self, written: str) -> str | None:
        # '007 and ="007" are how people make a spreadsheet keep the zeros.
        key = re.sub(r"""^'|^="(.*)"$""", r"\1", fold(written))
        alike = self._loose.get(_as_number(key), [])
        return self._exact.get(key) or (alike[0] if len(alike) == 1 else None)


def _as_number(key: str) -> str:
    """What is left of 007 once a spreadsheet or pandas has taken it for a number."""
    digits = re.fullmatch(r"0*(\d+)(\.0+)?", key)
    return digits[1] if digits else key
