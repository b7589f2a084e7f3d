"""What a function of the instructor's returned, as plain values that can leave the worker."""

from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from report.facts.returned import Cell, OwnTable, Returned
from report.figures.own import draw_own
from report.instructor.module import UnusableError

MAX_ROWS, MAX_COLUMNS = 1000, 30


def described(value: object) -> str:
    return "nothing" if value is None else f"a value of type {type(value).__name__}"


def plain(name: str, value: Any) -> Returned:
    if isinstance(value, str | Real | Decimal | np.bool_):
        return _cell(value)
    if isinstance(value, pd.DataFrame | pd.Series):
        return _table(name, pd.DataFrame(value))
    # Axes and seaborn's grids stand for their figure.
    if isinstance(figure := getattr(value, "figure", None), Figure):
        return draw_own(figure)
    raise UnusableError(
        f"{name}() returned {described(value)}. "
        "Return a number, text, a DataFrame or a matplotlib figure."
    )


def _cell(value: object) -> Cell:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    # Through bytes, so that no subclass can pass for markup.
    return str(value).encode(errors="replace").decode()


def _table(name: str, frame: pd.DataFrame) -> OwnTable:
    rows, columns = frame.shape
    if rows > MAX_ROWS or not 0 < columns <= MAX_COLUMNS:
        raise UnusableError(
            f"{name}() returned {rows:,} rows and {columns:,} columns. "
            f"A table takes up to {MAX_ROWS:,} rows, and 1 to {MAX_COLUMNS} columns."
        )
    index = frame.index
    titled = [(_title(title), column) for title, column in frame.items()]
    # Row numbers say nothing.
    if index.name is not None or not pd.api.types.is_integer_dtype(index):
        levels = [index.get_level_values(at).to_series() for at in range(index.nlevels)]
        titled[:0] = [(_title(level.name), level) for level in levels]
    return OwnTable([title for title, _ in titled], [_cells(column) for _, column in titled])


def _title(title: object) -> str:
    parts = title if isinstance(title, tuple) else (title,)
    return " ".join(str(_cell(part)) for part in parts if part is not None).strip()


def _cells(column: pd.Series) -> list[Cell | None]:
    values = column.astype(str) if column.dtype.kind == "M" else column  # dates without 00:00:00
    return [None if gap else _cell(v) for v, gap in zip(values, column.isna(), strict=True)]
