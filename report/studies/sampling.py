"""Seeded samples of the rows."""

import numpy as np

from solvers.arrays import Array


def stratified_sample(
    y: Array, rows: int, rng: np.random.Generator, at_least: int = 50
) -> np.ndarray:
    """About `rows` sorted row numbers in the classes' proportions, sparing a rare class."""
    if rows >= len(y):
        return np.arange(len(y))
    chosen = []
    for label in range(int(y.max()) + 1):
        members = np.flatnonzero(y == label)
        count = max(round(len(members) * rows / len(y)), min(len(members), at_least))
        chosen.append(rng.choice(members, count, replace=False))
    return np.sort(np.concatenate(chosen))
