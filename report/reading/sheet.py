"""A CSV file cell for cell, for when it must be written back as it came."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from report.errors import InputError
from report.reading.delimited import encoding_of
from report.reading.limits import check_limit
from report.reading.text import fold

MAX_SHEET_BYTES = 100 * 2**20


@dataclass(frozen=True)
class Sheet:
    file: str
    rows: list[list[str]]  # the header first. Only blank ones are shorter than it.
    encoding: str
    separator: str
    line_end: str

    @cached_property
    def titles(self) -> dict[str, int]:
        """Where each folded heading first stands."""
        return {fold(title): at for at, title in reversed(list(enumerate(self.rows[0])))}

    @cached_property
    def body(self) -> dict[int, list[str]]:
        return {at: row for at, row in enumerate(self.rows) if at and any(row)}

    def encode(self, rows: Iterable[Sequence[str]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.line_end).writerows(rows)
        return text.getvalue().encode(self.encoding)


def read_sheet(path: Path) -> Sheet:
    if not path.is_file():
        raise InputError(f"{path} is not a file.")
    check_limit(path.name, path.stat().st_size, MAX_SHEET_BYTES, "bytes", "Is it the right file?")
    content = path.read_bytes()
    if content.startswith(b"PK\x03\x04"):
        raise InputError(f"{path.name} is a workbook or a zip. Give the CSV file.")
    encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else encoding_of(path)
    usual = csv.field_size_limit(MAX_SHEET_BYTES)  # a cell may hold an essay
    try:
        text = content.decode(encoding)
        header = io.StringIO(text, newline="").readline()
        separator = max(",;\t", key=lambda mark: len(next(csv.reader([header], delimiter=mark))))
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))
    except (UnicodeError, csv.Error):
        rows = []
    finally:
        csv.field_size_limit(usual)
    if not rows or not rows[0]:
        raise InputError(f"{path.name} is not a CSV file. Save it as CSV UTF-8.")
    rows = [row and row + [""] * (len(rows[0]) - len(row)) for row in rows]
    return Sheet(path.name, rows, encoding, separator, "\r\n" if "\r" in header else "\n")
