"""Parquet files."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from report.errors import InputError
from report.reading.limits import MAX_FILE_BYTES, check_limit, check_shape
from report.reading.table import Table
from report.reading.typed import typed_table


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
        index = (stored.schema.pandas_metadata or {}).get("index_columns", [])
        table = typed_table(path.name, stored.column_names, stored.columns)
    except (pa.ArrowException, OSError, ValueError):
        raise InputError(f"{path.name} is a damaged Parquet file. Export it again.") from None
    # pandas stores its index last, where the target is expected.
    columns = dict(sorted(table.columns.items(), key=lambda item: item[0] not in index))
    return replace(table, columns=columns)
