"""A Table from columns that come with their names and types."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from report.errors import InputError
from report.reading.header import column_names
from report.reading.table import Table


def typed_table(file: str, titles: Sequence[str], stored: Sequence[pa.ChunkedArray]) -> Table:
    if not stored:
        raise InputError(f"{file} is empty. It needs named columns and rows of data.")
    columns = dict(zip(column_names(file, titles), stored, strict=True))
    numbers = frozenset(
        name
        for name, cells in columns.items()
        if pa.types.is_floating(cells.type) or pa.types.is_decimal(cells.type)
    )
    columns = {name: _numbers_or_text(cells) for name, cells in columns.items()}
    lines = np.arange(1, len(stored[0]) + 1, dtype=np.int64)
    return Table(file, columns, lines, line_word="row", stored_numbers=numbers)


def _numbers_or_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    try:
        return column.cast(pa.string()).fill_null("")
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # Lists, records and raw bytes.
        cells = ["" if cell is None else str(cell) for cell in column.to_pylist()]
        return pa.chunked_array([cells], pa.string())
