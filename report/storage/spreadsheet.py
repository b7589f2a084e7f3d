"""CSV that opens properly in any spreadsheet, Korean Excel included."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

Cell = TypeVar("Cell")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Starts with a byte order mark, without which Excel guesses a legacy encoding."""
    text = io.StringIO("\ufeff")
    text.seek(1)
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()


def records_csv(records: Sequence[Mapping[str, object]]) -> str:
    return csv_text([list(records[0]), *(list(record.values()) for record in records)])


def inert(cell: Cell) -> Cell | str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell
