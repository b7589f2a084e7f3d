"""Whether 1,234 and 1.234 hold a decimal mark or a thousands separator, column by column."""

from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from report.errors import InputError, to_paste
from report.reading.numbers import Mark, parse_number
from report.reading.table import Table
from report.reading.text import quote

_SAMPLE = 60


@dataclass
class _Votes:
    """How many cells make sense only with a point, only with a comma, or differently with each."""

    point: int = 0
    comma: int = 0
    either: int = 0
    example: str = ""

    @property
    def leader(self) -> Mark | None:
        return None if self.point == self.comma else "." if self.point > self.comma else ","


class DecimalMarks:
    """Settles each column by its own cells, then by the setting, other columns and the format."""

    def __init__(self, table: Table, setting: Mark | None = None) -> None:
        self._table, self._setting = table, setting
        self._votes = {
            name: _count(cells)
            for name, cells in table.columns.items()
            if cells.type == pa.string() and name not in table.stored_numbers
        }

    def of(self, name: str) -> Mark:
        votes = self._votes.get(name)
        if votes is None:
            return "."
        # One 7,99 among many like 8,752 is a typo, not evidence.
        if votes.leader and max(votes.point, votes.comma) > votes.either:
            return votes.leader
        if not votes.either:
            return votes.leader or self._setting or self._agreed or "."
        mark = self._setting or self._agreed or self._table.usual_decimal or votes.leader
        if mark is None or (not self._setting and self._looks_grouped(name, mark)):
            row = pc.index(self._table.columns[name], votes.example).as_py()
            raise InputError(
                f"{self._table.where(row, name)}: {quote(votes.example)} may have a decimal mark "
                'or a thousands separator. Set decimal = "." or "," under [data] in lab.toml, '
                f"or add {to_paste('data.decimal', '.')} or {to_paste('data.decimal', ',')}"
            )
        return mark

    def _looks_grouped(self, name: str, mark: Mark) -> bool:
        """Beside a bare 941, cells like 8.752 and 1.015 are more likely thousands."""
        votes = self._votes[name]
        if votes.leader or votes.either < 5 or mark not in votes.example:
            return False
        cells = self._table.columns[name][: 20 * _SAMPLE].to_pylist()
        sizes = [(mark in cell, abs(parse_number(cell, mark) or 0)) for cell in cells]
        largest = max((size for marked, size in sizes if marked), default=1000)
        return any(size >= max(100, 2 * largest) for marked, size in sizes if not marked)

    @cached_property
    def _agreed(self) -> Mark | None:
        clear = [v for v in self._votes.values() if max(v.point, v.comma) > v.either]
        return _Votes(sum(v.point for v in clear), sum(v.comma for v in clear)).leader


def _count(cells: pa.ChunkedArray) -> _Votes:
    marked = _marked(cells[: 20 * _SAMPLE])
    if not len(marked) and len(cells) > 20 * _SAMPLE:
        marked = _marked(cells)
    votes = _Votes()
    for cell in marked[:: max(1, len(marked) // _SAMPLE)].to_pylist():
        with_point, with_comma = parse_number(cell, "."), parse_number(cell, ",")
        if with_point is None or with_comma is None:
            votes.point += with_point is not None
            votes.comma += with_comma is not None
        elif with_point != with_comma:
            votes.either += 1
            votes.example = votes.example or cell
    return votes


def _marked(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return cells.filter(pc.or_(pc.match_substring(cells, "."), pc.match_substring(cells, ",")))
