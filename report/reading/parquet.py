"""Parquet files."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from report.errors import InputError
from report.reading.header import column_names
from report.reading.limits import MAX_FILE_BYTES, check_limit, check_shape
from report.reading.table import Table


def read_parquet(path: Path) -> Table:
    try:
        with pa.OSFile(str(path)) as source:
            file = parquet.ParquetFile(source)
            shape = file.metadata
            check_shape(path.name, shape.num_rows, shape.num_columns)
            size = sum(shape.row_group(at).total_byte_size for at in range(shape.num_row_groups))
            check_limit(path.name, size, MAX_FILE_BYTES, "bytes unpacked")
            stored = file.read()
        stored.validate(full=True)
        names = column_names(path.name, stored.column_names)
        index = (stored.schema.pandas_metadata or {}).get("index_columns", [])
        columns = dict(zip(names, map(_numbers_or_text, stored.columns), strict=True))
    except (pa.ArrowException, OSError, ValueError):
        raise InputError(f"{path.name} is a damaged Parquet file. Export it again.") from None
    if not columns:
        raise InputError(f"{path.name} is empty. It needs named columns and rows of data.")
    # pandas stores its index last, where the target is expected.
    columns = dict(sorted(columns.items(), key=lambda item: item[0] not in index))
    kinds = zip(names, stored.schema.types, strict=True)
    numbers = (
        name for name, kind in kinds if pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    )
    lines = np.arange(1, stored.num_rows + 1, dtype=np.int64)
    return Table(path.name, columns, lines, line_word="row", stored_numbers=frozenset(numbers))


def _numbers_or_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    try:
        return column.cast(pa.string()).fill_null("")
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # Lists, records and raw bytes.
        cells = ["" if cell is None else str(cell) for cell in column.to_pylist()]
        return pa.chunked_array([cells], pa.string())
