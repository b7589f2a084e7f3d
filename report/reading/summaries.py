"""Rows of totals and other statistics below a table."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report.reading.numbers import Mark, is_number, parse_number, parse_plain
from report.reading.text import fold

_CERTAIN = re.compile(
    r"(grand|sub)?totals?|sum|mean|average|avg|median|m(ax|in)imum|variance|st(d|andard)?\.?dev\S*"
    r"|(합|총|소)?계|총합|평균값?|중[앙간위][값수]|최[대댓소솟고저][값점치]?|최빈값|표준[편오]차|분산"
)
# These may be a person, a state or a quarter, so the numbers must bear them out.
_DOUBTFUL: dict[str, Callable[[NDArray[np.float64]], Any]] = {
    "max": np.max,
    "min": np.min,
    **dict.fromkeys(("sd", "s.d", "std"), lambda values: values.std(ddof=1)),
    "var": lambda values: values.var(ddof=1),
    **dict.fromkeys(("n", "count", "개수", "인원"), len),
    **dict.fromkeys(("q1", "25%"), lambda values: np.quantile(values, 0.25)),
    **dict.fromkeys(("q2", "50%"), np.median),
    **dict.fromkeys(("q3", "75%"), lambda values: np.quantile(values, 0.75)),
}
_MARKS: tuple[Mark, ...] = (".", ",")


def names_a_statistic(label: str) -> bool:
    return _key(label) in _DOUBTFUL or _CERTAIN.fullmatch(_key(label)) is not None


def is_summary(
    cells: Sequence[str], columns: Sequence[pa.ChunkedArray], data_rows: NDArray[np.bool_]
) -> bool:
    """Whether a row whose first filled cell names a statistic is that statistic of the data."""
    (label, _), *rest = (pair for pair in zip(cells, columns, strict=True) if pair[0])
    if _key(label) not in _DOUBTFUL:
        return True
    witnesses = 0
    for cell, column in rest:
        if not is_number(cell):
            if cell[0].isalpha() and fold(cell) not in {"na", "n/a", "nan"}:
                return False
            continue
        readings = [
            (stated, values[np.isfinite(values)])
            for mark in _MARKS
            if (stated := parse_number(cell, mark)) is not None
            for values in [parse_plain(column.filter(data_rows), mark)]
        ]
        stated, values = max(readings, key=lambda reading: len(reading[1]))
        if len(values) < 2:
            continue
        if not _agrees(_key(label), stated, values):
            return False
        # The last row of a sorted column, such as a roster's ids, bounds it anyway.
        steps = np.diff(values)
        witnesses += bool((steps > 0).any() and (steps < 0).any())
    return witnesses >= 2


def _key(label: str) -> str:
    return re.sub(r"(\(.*\))?[.:]*$", "", fold(label))


def _agrees(statistic: str, stated: float, values: NDArray[np.float64]) -> bool:
    actual = float(_DOUBTFUL[statistic](values))
    if statistic in ("max", "min"):
        beyond = stated - actual if statistic == "max" else actual - stated
        return bool(beyond >= -0.01 * np.ptp(values))
    # Room for rounding, and for the other conventions of a deviation or a quartile.
    return abs(stated - actual) <= 0.06 * max(abs(actual), 1)
