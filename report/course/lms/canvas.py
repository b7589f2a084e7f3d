"""Canvas."""

import io
import json
import re
from collections.abc import Callable, Sequence

from report.course.lms.listing import Listing, Person, Upload, by_title, full_name, is_address
from report.course.lms.packing import pack
from report.errors import InputError
from report.reading.sheet import Sheet
from report.reading.text import clean, fold, quote, quote_some
from report.storage.spreadsheet import csv_text

_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")
_UPLOAD = re.compile(r"(.*?)_(?:LATE_)?(\d+)_(?:(\d+)_|(?=text\.html|link\.html))(.+)", re.DOTALL)
_ANONYMOUS = re.compile(r"(LATE_)?anon_[A-Za-z0-9]{5}_")


class Gradebook(Listing):
    system = "Canvas"

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.people, self._points = sheet, [], [""] * len(sheet.rows[0])
        for at, row in sheet.body.items():
            cell = {title: clean(row[column]) for title, column in sheet.titles.items()}
            number, own, login = cell["id"], cell.get("sisuserid", ""), cell.get("sisloginid", "")
            name = cell.get("student") or full_name(cell.get("firstname", ""), clean(row[0]))
            if not number:
                self._points = row if fold(row[0]) == "pointspossible" else self._points
            elif own or not _is_test_student(name, login):
                email = login if is_address(login) else ""
                self.people.append(
                    Person(at, number, name, own or number, [own, login, number], email)
                )

    @staticmethod
    def fits(sheet: Sheet) -> bool:
        titles = sheet.titles
        known = "section" in titles or "sisloginid" in titles or "sisuserid" in titles
        return known and "id" in titles and by_title(titles, "student", "lastname") == 0

    @staticmethod
    def upload(name: str, is_folder: bool) -> Upload | None:
        match = None if is_folder else _UPLOAD.fullmatch(name)
        return Upload(match[1], match[2], match[4], match[3] or "") if match else None

    @staticmethod
    def is_blind(names: Sequence[str]) -> bool:
        # Someone who is called Anon has a number of five digits, so it takes a letter too.
        hidden = [match[0][-6:-1] for name in names if (match := _ANONYMOUS.match(name))]
        return 2 * len(hidden) > len(names) and not "".join(hidden).isdecimal()

    def mark_column(self, wanted: str | None) -> int:
        titles = map(clean, self.sheet.rows[0])
        every = {
            at: match for at, title in enumerate(titles) if (match := _ASSIGNMENT.fullmatch(title))
        }
        if not every:
            raise InputError(f"{self.sheet.file} has no assignment. Publish it, and export again.")
        found = [
            at
            for at, match in every.items()
            if wanted is None or fold(wanted) in map(fold, match.group(0, 1, 2))
        ]
        if len(found) != 1:
            trouble = "several assignments" if found else f"no assignment {quote(wanted or '')}"
            choices = quote_some((every[at][0] for at in found or every), 40)
            raise InputError(f"{self.sheet.file} has {trouble}. Pick with --column: {choices}.")
        return self._with_points(found[0])

    def maximum(self, person: Person, column: int) -> str:
        return self._points[column]

    def students_columns(self) -> range:
        return range(self.sheet.titles["id"])

    def feedback_file(
        self, person: Person, uploads: Sequence[Upload], text: str
    ) -> tuple[str, bytes] | None:
        """It is shown under the name of an attachment, so it has to be of that type."""
        for suffix, written in _KINDS.items():
            for upload in uploads:
                if upload.attachment and upload.file.lower().endswith(suffix):
                    name = f"feedback_{person.number}_{upload.attachment}_feedback{suffix}"
                    return name, written(text)
        return None


def _is_test_student(name: str, login: str) -> bool:
    """Its login is a digest, which gives it away in any language."""
    return fold(name) in ("student,test", "teststudent") or bool(
        re.fullmatch("[0-9a-f]{40}", login)
    )


def _notebook(text: str) -> bytes:
    source = "".join(f"    {line}\n" for line in text.splitlines())  # indented, so it stays text
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}, "source": source}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [cell]}
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def _table(text: str) -> bytes:
    return csv_text([line] for line in text.splitlines() if line).encode()


def _archive(text: str) -> bytes:
    pack(packed := io.BytesIO(), [("feedback.txt", _plain(text))])
    return packed.getvalue()


def _plain(text: str) -> bytes:
    return text.encode("utf-8-sig")


_KINDS: dict[str, Callable[[str], bytes]] = {
    ".ipynb": _notebook,
    ".txt": _plain,
    ".csv": _table,
    ".tsv": _table,
    ".zip": _archive,
    ".py": _plain,
}
