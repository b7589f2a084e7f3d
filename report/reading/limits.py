"""How large a table may be. Each limit is checked before the memory is spent."""

from report.errors import InputError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 16_384
MAX_TERMS = 2_000
MAX_CLASSES = 20
MAX_CELLS = 250_000_000
MAX_FILE_BYTES = 4 * 2**30
MAX_UNPACKED_BYTES = 2**30
# A sheet is loaded as one dense block, empty cells included.
MAX_SHEET_CELLS = 25_000_000


def check_limit(file: str, amount: int, limit: int, what: str, fix: str = "") -> None:
    if amount > limit:
        fix = fix or "Use a sample of the rows, or fewer columns."
        raise InputError(f"{file}: {amount:,} {what} is over the limit of {limit:,}. {fix}")


def check_shape(file: str, rows: int, columns: int) -> None:
    check_limit(file, rows, MAX_ROWS, "rows")
    check_limit(file, columns, MAX_COLUMNS, "columns")
    check_limit(file, rows * columns, MAX_CELLS, "cells")
