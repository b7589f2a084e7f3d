"""The cone {d: Ad ≥ 0}, and a direction in it that makes as many rows positive as can be.

By Gordan's theorem, either some d makes every row positive or a convex combination of rows is
zero. Non-negative least squares finds whichever holds, to rounding. The rows of a zero combination
are zero on the whole cone, so the search goes on in their null space, which is smaller.
"""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array
from solvers.existence.margins import Margins

TIE = 1e-11  # a row this close to a subspace lies in it; A's entries are of order one
LEAST_WIDTH = 1e-12  # of a margin that rounding cannot fake
CLEAR = 0.05  # a margin that counts as positive, where the working rows have at least 1


@dataclass(frozen=True, eq=False)
class Ray:
    direction: Array
    margins: Array  # A·direction, with an exact zero in each tied row

    @property
    def strict(self) -> bool:
        return bool(self.margins.all())


def find_ray(
    A: Margins,
    columns: np.ndarray | None = None,
    *,
    strict: bool = False,
    hardest: np.ndarray | None = None,
) -> Ray | None:
    """A direction with Ad ≥ 0 and Ad ≠ 0 (or Ad > 0 if `strict`).

    The direction uses only `columns`. Each round solves for a few working rows, at first those
    named by `hardest`, and then takes in the rows that the answer serves worst.
    """
    rows, width = A.shape
    columns = np.arange(width) if columns is None else columns
    room = working_size(len(columns))
    random = np.random.default_rng(0)
    working = random.choice(rows, min(rows, room), replace=False) if hardest is None else hardest
    working = working[:room]
    basis = np.eye(len(columns))
    direction, probes = np.zeros(width), np.zeros((2, width))
    while True:
        direction[columns], basis, support = _solve_working_rows(
            A.part(working, columns), basis, strict
        )
        has_ties = basis.shape[1] < len(columns)
        if not basis.size or (strict and has_ties):
            return None
        margins = A.along(direction)
        wanting = margins < CLEAR
        if not strict:
            # A row is tied if it is orthogonal to the basis, which random vectors in it reveal.
            probes[:, columns] = random.standard_normal((2, basis.shape[1])) @ basis.T
            tied = wanting & (np.abs([A.along(probe) for probe in probes]).max(axis=0) < 10 * TIE)
            wanting &= ~tied
            margins[tied] = np.inf
        wanting[working] = False
        if not wanting.any():
            margins[np.isinf(margins) | (margins < CLEAR)] = 0
            return Ray(direction, margins) if margins.any() else None
        # Keeping the support makes every round's margin narrower than the last, so rounds end.
        worst = _lowest(margins, room)
        newcomer = np.flatnonzero(wanting)[margins[wanting].argmin()]
        working = np.unique(np.r_[working[support], worst[np.isfinite(margins[worst])], newcomer])


def working_size(width: int) -> int:
    """Enough rows that a sample of overlapping classes overlaps too."""
    return 3 * width + 150


def _lowest(values: Array, count: int) -> np.ndarray:
    return np.argpartition(values, count)[:count] if count < len(values) else np.arange(len(values))


def _solve_working_rows(A: Array, basis: Array, strict: bool) -> tuple[Array, Array, np.ndarray]:
    """The shortest d with Ad ≥ 1 on all untied rows, the basis that is left, and d's support."""
    from scipy.optimize import nnls

    size = basis.shape[1]
    while basis.size and not (strict and basis.shape[1] < size):
        projected = A @ basis
        live = np.flatnonzero(np.linalg.norm(projected, axis=1) > TIE)
        if not len(live):
            break
        projected = projected[live]
        system = np.vstack([projected.T, np.ones(len(live))])
        target = np.zeros(len(system))
        target[-1] = 1
        weights, distance = nnls(system, target, maxiter=100 * sum(system.shape))
        if distance > LEAST_WIDTH:
            # The residual points the same way, but loses its digits when the margin is narrow.
            support = weights > 0
            shortest = np.linalg.lstsq(projected[support], np.ones(support.sum()), rcond=1e-15)[0]
            if (projected @ shortest).min() > CLEAR:
                return basis @ shortest, basis, live[support]
        # A row's margin is at most distance / weight, so only the heavy rows are surely tied.
        _, values, vectors = np.linalg.svd(projected[weights > 1e-3 * weights.max()])
        basis = basis @ vectors[max(1, np.count_nonzero(values > TIE)) :].T
    return np.zeros(len(basis)), basis, np.empty(0, dtype=np.intp)
