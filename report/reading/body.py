"""The rows under the header, without empty rows, repeated headers, totals and footnotes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report.errors import InputError
from report.reading.header import HEAD_ROWS, Record, column_names
from report.reading.limits import check_shape
from report.reading.numbers import is_number
from report.reading.summaries import is_summary, names_a_statistic
from report.reading.text import clean, quote

_BATCH_CELLS = 200_000
_FOOTER_ROWS = 12
_PADDING = " \t\r\n\x1a\xa0\u200b\u3000\ufeff"
_NOTE = re.compile(r"```|[*※] ?\D|# |(source|notes?|출처|자료|주) ?[:)]|\(\d+ rows", re.IGNORECASE)


@dataclass
class Body:
    columns: list[pa.ChunkedArray]
    lines: NDArray[np.int64]
    # The number of cells on each line that has too few. Only a footnote may.
    short: dict[int, int] = field(default_factory=dict)


def take_head(records: Iterator[Record]) -> list[Record]:
    return list(islice((record for record in records if "".join(record[1]).strip()), HEAD_ROWS))


def collect(file: str, line_word: str, header: Record, records: Iterable[Record]) -> Body:
    """Gather the records below the header into columns."""
    header_line, width = header[0], len(header[1])
    below = (record for record in records if record[0] > header_line)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    lines: list[int] = []
    short = {}
    while batch := list(islice(below, _BATCH_CELLS // width)):
        for line, cells in batch:
            if len(cells) < width:
                short[line] = len(cells)
                cells += [""] * (width - len(cells))
            elif len(cells) > width and (extra := clean(" ".join(cells[width:]))):
                raise InputError(
                    f"{file}, {line_word} {line}: {quote(extra)} lies beyond the {width} named "
                    "columns. Name its column, delete it, or quote a value that holds a separator."
                )
            lines.append(line)
        check_shape(file, len(lines), width)
        transposed = zip(*(cells for _, cells in batch), strict=False)
        for chunk, column in zip(chunks, transposed, strict=False):
            chunk.append(pa.array(column, pa.string()))
    columns = [pa.chunked_array(chunk, pa.string()) for chunk in chunks]
    return Body(columns, np.array(lines, dtype=np.int64), short)


def tidy(
    file: str, line_word: str, header: Record, body: Body
) -> tuple[dict[str, pa.ChunkedArray], NDArray[np.int64]]:
    """The data rows by column name, and their line numbers."""
    header_line, titles = header
    names = column_names(f"{file}, {line_word} {header_line}", titles)
    keep = np.ones(len(body.lines), dtype=bool)
    keep[_rows_equal_to([""] * len(titles), body)] = False
    if not all(map(is_number, titles)):  # A header like 0, 1, 2 may equal a real row.
        keep[_rows_equal_to(titles, body)] = False
    _drop_footer(body, keep)
    lines = body.lines[keep]
    if body.short and len(short := np.intersect1d(lines, list(body.short))):
        raise InputError(
            f"{file}, {line_word} {short[0]}: only {body.short[int(short[0])]} of the "
            f"{len(names)} columns are there. Add the missing separators, or delete the line."
        )
    columns = {}
    for name, title in zip(names, titles, strict=True):
        cells = body.columns.pop(0)  # One at a time, so that no second table is held.
        cells = cells[: len(lines)] if keep[: len(lines)].all() else cells.filter(keep)
        if title or pc.any(pc.not_equal(pc.utf8_trim(cells, _PADDING), "")).as_py():
            columns[name] = cells
    return columns, lines


def _rows_equal_to(wanted: list[str], body: Body) -> NDArray[np.intp]:
    rows = np.arange(len(body.lines))
    for cells, text in zip(reversed(body.columns), reversed(wanted), strict=True):
        if not len(rows):
            break
        candidates = cells if len(rows) == len(cells) else cells.take(rows)
        trimmed = pc.utf8_lower(pc.utf8_trim(candidates, _PADDING))
        rows = rows[np.asarray(pc.equal(trimmed, text.lower()))]
    return rows


def _drop_footer(body: Body, keep: NDArray[np.bool_]) -> None:
    last = np.flatnonzero(keep)[-_FOOTER_ROWS:]
    data_rows, footer = keep.copy(), []
    for row in last[:0:-1]:
        cells = [clean(column[row].as_py()) for column in body.columns]
        statistic = _is_labelled_as_statistic(body, row, cells)
        if not (statistic or _is_note(cells, keep[last[0] : row])):
            break
        data_rows[row] = False
        footer.append((row, cells, statistic))
    for row, cells, statistic in footer:
        if statistic and not is_summary(cells, body.columns, data_rows):
            return
        keep[row] = False


def _is_labelled_as_statistic(body: Body, row: int, cells: list[str]) -> bool:
    for cell, column in zip(cells, body.columns, strict=True):
        if cell:
            # "Average" may be a grade like any other.
            return names_a_statistic(cell) and pc.index(column, column[row]).as_py() == row
    return False


def _is_note(cells: list[str], kept_above: NDArray[np.bool_]) -> bool:
    if len(filled := [cell for cell in cells if cell]) != 1:
        return not filled
    set_apart = len(cells) > 2 and not kept_above.all() and " " in filled[0]
    return not is_number(filled[0]) and (set_apart or _NOTE.match(filled[0]) is not None)
