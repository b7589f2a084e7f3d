"""Which row names the columns, below any titles and export details."""

from collections.abc import Sequence
from statistics import median_high

from report.errors import InputError
from report.reading.limits import check_shape
from report.reading.numbers import is_number
from report.reading.text import clean, quote, quote_some

# A row's line number and its cells.
Record = tuple[int, list[str]]

HEAD_ROWS = 60


def find_header(file: str, line_word: str, head: Sequence[Record]) -> Record:
    """The header among the first non-empty rows, cleaned and without its trailing blanks."""
    check_shape(file, 0, max((len(cells) for _, cells in head), default=0))
    rows = [[clean(cell) for cell in cells] for _, cells in head]
    if not any(map(any, rows)):
        raise InputError(f"{file} is empty. It needs a row of column names and rows of data.")
    at = _header_position(rows)
    line, names = head[at][0], rows[at]
    while not names[-1]:
        names = names[:-1]
    if _is_data(rows[at], rows[at + 1 :]):
        raise InputError(
            f"{file}, {line_word} {line}: {quote_some(names, 4)} look like data, not column "
            "names. Add a first row that names each column."
        )
    return line, names


def column_names(place: str, header: Sequence[str]) -> list[str]:
    """Unique names, with #1, #2, … by position for columns that have none."""
    positions: dict[str, int] = {}
    for position, cell in enumerate(header, 1):
        name = clean(cell) or f"#{position}"
        if positions.setdefault(name, position) != position:
            raise InputError(
                f"{place}: columns {positions[name]} and {position} are both named "
                f"{quote(name)}. Rename one of them."
            )
    return list(positions)


def _header_position(rows: list[list[str]]) -> int:
    filled = [sum(map(bool, row)) for row in rows]
    typical = median_high(count for count in filled if count)
    least = max(min(2, max(filled)), typical // 2 + 1)
    if typical == 1 and filled[0] == 1 and not any(map(_names_columns, rows[:5])):
        least = 1
    best = next(at for at, count in enumerate(filled) if count >= least)
    # Export details, comments and group names can be wide too, but a fuller row follows them.
    for at in range(best + 1, min(len(rows) - 1, best + 30)):
        outgrown = filled[at] > filled[best] or rows[best][0].startswith("# ")
        if outgrown and filled[at] >= typical:
            if not _names_columns(rows[at]) or _recurring(rows[at], rows[at + 1 :]) > 1:
                break
            if not _recurring(rows[at], rows[at + 1 :]) or any(map(is_number, rows[at + 1])):
                best = at
    return best


def _names_columns(row: list[str]) -> bool:
    return sum(map(bool, row)) > 1 and not any(map(is_number, row))


def _column(at: int, row: list[str], below: list[list[str]]) -> list[str]:
    """The filled cells under `row[at]`, apart from those in repeats of the row."""
    return [other[at] for other in below if other != row and at < len(other) and other[at]]


def _recurring(row: list[str], below: list[list[str]]) -> int:
    return sum(cell in _column(at, row, below) for at, cell in enumerate(row))


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    cells = [cell for cell in row if cell]
    if not any(map(is_number, cells)):
        # A single match is usual: a column named "pass" holds "pass" and "fail".
        return _recurring(row, below) > max(1, len(cells) // 2)
    if cells[:3] == ["0", "1", "2"]:  # pandas numbers the columns of a bare array.
        return False
    for at, cell in enumerate(row):
        under = _column(at, row, below)[:5]
        named = cell and not is_number(cell) and cell.casefold() not in {"na", "nan", "?"}
        if named and under and all(map(is_number, under)):
            return False
    return all(map(is_number, cells)) or _recurring(row, below) > 0
