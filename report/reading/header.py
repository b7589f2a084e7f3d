"""Which row names the columns, below any titles and export details."""

from collections.abc import Sequence
from statistics import median_high, mode

from report.errors import InputError, to_paste
from report.reading.limits import check_shape
from report.reading.numbers import is_number
from report.reading.text import clean, quote

# A row's line number and its cells.
Record = tuple[int, list[str]]

HEAD_ROWS = 60
_GAPS = frozenset({"", "na", "n/a", "nan", "null", "?", ".", "-"})


def find_header(
    file: str, line_word: str, head: Sequence[Record], declared: bool | None = None
) -> tuple[Record, tuple[str, ...]]:
    """The header among the first non-empty rows, and a note if it is guessed that there is none.

    The header is cleaned, and without its trailing blanks. A table without one gets a row of
    blanks, on the line above its data. `declared` is the `header` setting.
    """
    check_shape(file, 0, max((len(cells) for _, cells in head), default=0))
    rows = [[clean(cell) for cell in cells] for _, cells in head]
    if not any(map(any, rows)):
        raise InputError(f"{file} is empty. It needs a row of column names and rows of data.")
    at = _header_position(rows)
    if declared or (declared is None and not _is_data(rows[at], rows[at + 1 :])):
        names = rows[at]
        while not names[-1]:
            names = names[:-1]
        return (head[at][0], names), ()
    width = mode(map(len, rows[at:]))
    # A first row with many gaps was passed over like a title.
    while at and len(rows[at - 1]) == width and _fits_in(rows[at - 1], rows[at:]):
        at -= 1
    note = (
        f"No header: {line_word} {head[at][0]} looks like data, so the columns are #1 to #{width}. "
        f"If it names them, add {to_paste('data.header', 'true')}"
    )
    return (head[at][0] - 1, [""] * width), (note,) if declared is None else ()


def is_description(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row under the header is a second one: words above every column of numbers."""
    numeric = [cell for at, cell in enumerate(row) if _holds_numbers(at, row, below)]
    words = [cell for cell in row if _is_word(cell)]
    if any(map(is_number, row)) or _recurring(row, below) or len(words) < 2:
        return False
    # One word, or the same one throughout, may be a typo or an "absent".
    described = set(filter(_is_word, numeric))
    return len(described) > 1 or (len(described) == len(numeric) == 1 and words == row)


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
    if _heads_numbers(row, below):
        return False
    return not any(map(_is_word, cells)) or _recurring(row, below) > 0


def _is_word(cell: str) -> bool:
    return cell.casefold() not in _GAPS and not is_number(cell)


def _holds_numbers(at: int, row: list[str], below: list[list[str]]) -> bool:
    under = [cell for cell in _column(at, row, below) if cell.casefold() not in _GAPS][:5]
    return bool(under) and all(map(is_number, under))


def _heads_numbers(row: list[str], below: list[list[str]]) -> bool:
    return any(_is_word(cell) and _holds_numbers(at, row, below) for at, cell in enumerate(row))


def _fits_in(row: list[str], below: list[list[str]]) -> bool:
    return all(not _is_word(cell) or cell in _column(at, row, below) for at, cell in enumerate(row))
