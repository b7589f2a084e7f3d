"""The confusion matrix as the threshold moves, in steps that give no row away."""

import numpy as np

from report.facts.fitted import Sweep
from report.storage.spreadsheet import csv_text
from solvers.arrays import Array

# Round numbers, so that none is a row's probability. A rare class needs the fine ones.
_CANDIDATES = np.r_[0:10, 10:990:10, 990:1001] / 1000


def sweep(name: str, positive: np.ndarray, probability: Array, fewest: int) -> Sweep:
    """From one threshold to the next, at least `fewest` rows change sides."""
    missed, cleared = (
        np.searchsorted(np.sort(probability[rows]), _CANDIDATES, side="right")
        for rows in (positive, ~positive)
    )
    kept = _spaced(missed + cleared, len(positive), fewest)
    missed, cleared = missed[kept], cleared[kept]
    positives, negatives = positive.sum(), (~positive).sum()
    return Sweep(
        name=name,
        threshold=_CANDIDATES[kept].tolist(),
        true_positives=(positives - missed).tolist(),
        false_negatives=missed.tolist(),
        false_positives=(negatives - cleared).tolist(),
        true_negatives=cleared.tolist(),
        sensitivity=((positives - missed) / positives).tolist(),
        specificity=(cleared / negatives).tolist(),
        accuracy=((positives - missed + cleared) / len(positive)).tolist(),
    )


def _spaced(below: np.ndarray, rows: int, fewest: int) -> list[int]:
    """Outwards from 0.5, which the text reports. Nor are too few rows left beyond a threshold."""
    beyond = np.minimum(below, rows - below)
    allowed = np.flatnonzero((beyond == 0) | (beyond >= fewest))
    middle = allowed[np.abs(_CANDIDATES[allowed] - 0.5).argmin()]
    kept = [middle]
    for side in allowed[allowed < middle][::-1], allowed[allowed > middle]:
        last = below[middle]
        for at in side:
            if abs(below[at] - last) >= fewest:
                kept.append(at)
                last = below[at]
    return sorted(kept)


def sweeps_csv(sweeps: list[Sweep]) -> str:
    rows: list[list[object]] = []
    for one in sweeps:
        columns = {key: values for key, values in one.items() if isinstance(values, list)}
        rows += ([one["name"], *row] for row in zip(*columns.values(), strict=True))
    return csv_text([["class", *columns], *rows])
