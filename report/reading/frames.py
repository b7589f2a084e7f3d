"""A pandas DataFrame, as a file that reads like any other table."""

from pathlib import Path

import pandas as pd

from report.errors import InputError
from report.reading.header import column_names


def save_frame(frame: object, file: Path) -> Path:
    """Without its index. A column of mixed objects becomes text, as it would in a CSV file."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"Give a pandas DataFrame, or the path of a table or a lab, not {type(frame).__name__}."
        )
    titles = [" ".join(map(str, t)) if isinstance(t, tuple) else str(t) for t in frame.columns]
    plain = frame.set_axis(column_names(file.name, titles), axis="columns")
    mixed = [name for name, column in plain.items() if not _is_storable(column)]
    plain.astype(dict.fromkeys(mixed, "string")).to_parquet(file, index=False)
    return file


def _is_storable(column: pd.Series) -> bool:
    plain = column.dtype.kind in "biufMm" and not isinstance(column.dtype, pd.SparseDtype)
    return plain or isinstance(column.dtype, pd.StringDtype)
