"""Bins that each hold enough rows to hide any one of them."""

import numpy as np

from report.facts.pictures import Histogram
from solvers.arrays import Array

BINS = 14


def round_edges(values: Array, fewest: int) -> Array:
    """Round numbers that span all but the outliers, so that no edge is a row's value."""
    low, high = _inner_range(values, max(fewest, len(values) // 200))
    rough = (high - low) / BINS or abs(low) / 10 or 1
    power = 10 ** np.floor(np.log10(rough))
    width, shift = next(m * power for m in (1, 2, 5, 10) if m * power >= rough), 0.0
    if np.array_equal(values, values.round()):  # each bin then holds as many whole numbers
        width, shift = max(width, 1), 0.5
    first, last = np.floor((np.array([low, high]) + shift) / width)
    edges: Array = np.arange(first, last + 2) * width - shift
    return edges


def histogram(values: Array, edges: Array, fewest: int) -> Histogram:
    """Outliers count in the end bins, and a bin of too few rows is joined to the next."""
    cells = np.clip(np.searchsorted(edges, values, side="right") - 1, 0, len(edges) - 2)
    low, high = (int(end) for end in _inner_range(cells, fewest))
    counts = np.bincount(cells.clip(low, high) - low)
    starts = _starts(counts, fewest)
    return Histogram(
        edges=edges[[*(low + starts), high + 1]].tolist(),
        counts=np.add.reduceat(counts, starts).tolist(),
    )


def groups(values: Array, fewest: int) -> np.ndarray:
    """The bin of each row, among about ten of equal size. Equal values stay together."""
    cuts = np.unique(np.quantile(values, np.linspace(0, 1, 11)[1:-1], method="lower"))
    cells = np.searchsorted(cuts, values)
    starts = _starts(np.bincount(cells), max(fewest, min(10, len(values) // 4)))
    return np.searchsorted(starts, cells, side="right") - 1


def _inner_range(values: np.ndarray, rank: int) -> tuple[float, float]:
    at = min(rank, (len(values) + 1) // 2) - 1
    low, high = np.partition(values, [at, -1 - at])[[at, -1 - at]]
    return float(low), float(high)


def _starts(counts: np.ndarray, fewest: int) -> np.ndarray:
    """Where each run of cells begins, if every run is to hold `fewest` rows."""
    starts, held, left = [0], 0, int(counts.sum())
    for at, count in enumerate(counts[:-1].tolist()):
        held, left = held + count, left - count
        if min(held, left) >= fewest:
            starts.append(at + 1)
            held = 0
    return np.array(starts)
