"""Rows with a cell far beyond its column's spread, such as a fill value.

Such a row can swamp the Hessian long after its loss has vanished, so that steps look final when
they are not. All it does by then is to bar one side of a hyperplane, which a nearer row does too.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from solvers.arrays import Array
from solvers.optimum.basis import OUTLYING, Balanced, probe
from solvers.optimum.factors import is_definite
from solvers.optimum.newton import FINEST_TOL, NEARLY_DEPENDENT
from solvers.optimum.softmax.solve import LARGEST_HESSIAN
from solvers.optimum.tall import Solution
from solvers.penalties import Penalty

ROUNDING = 2.0**-52
FIRM = 7  # the log-odds between the likeliest class and the least likely
RESOLVED = 1e11  # spreads up to which Newton finds where a vanishing row settles
SWAMPING = 1e13  # times the curvature of the other rows
# A row is left out, then drawn in to these distances, until it no longer changes the optimum.
REACHES = np.array([0, RESOLVED, 1e18, np.inf])
MOST_FITS = 8


def despite_outliers(
    solve: Callable[[Array, np.ndarray, float], Solution],
    X: Array,
    y: np.ndarray,
    penalty: Penalty,
    doubtful: Solution,
    tol: float,
) -> Solution:
    """The doubtful solution if no row is to blame, and otherwise a proved or an unconverged one."""
    centre, spread = _bulk(X)
    if (np.maximum(X.max(axis=0) - centre, centre - X.min(axis=0)) <= OUTLYING * spread).all():
        return doubtful
    distances = (np.abs(X - centre) / spread).max(axis=1)
    far = np.flatnonzero(distances > OUTLYING)
    crowded = np.median(probe(distances)) > OUTLYING
    distances, offsets, steps = distances[far], X[far] - centre, doubtful.steps
    # Steps without a Hessian resolve less, and a majority of far rows would set the centre.
    resolves = doubtful.beta.ndim == 1 or doubtful.beta.size <= LARGEST_HESSIAN
    resolves &= not crowded

    def holds(found: Solution, shares: Array) -> bool:
        """Whether it is the optimum, with the far rows at these shares of their distances."""
        if not (found.converged and found.doubtful and shares.any()):
            return found.converged
        rows = offsets * shares[:, None]
        margins = _margins(centre + rows, y[far], found.beta)
        # A row on which every class has a chance hides nothing, unless it ties columns together.
        firm = (np.ptp(margins, axis=1) < FIRM) & (not penalty.absent)
        rows /= spread
        rows = rows[:, np.abs(rows).max(axis=0) >= min(np.abs(rows).max(), OUTLYING**0.5)]
        gram = rows[firm].T @ rows[firm] / len(X) + np.eye(rows.shape[1])
        reaches = (np.abs(rows[~firm]) / np.sqrt(gram.diagonal())).max(axis=1)
        mild = _losses(margins[~firm]).dot(reaches**2) <= SWAMPING * len(X)
        mild &= reaches.max(initial=0) <= 2 * RESOLVED
        return bool(resolves and mild and is_definite(gram, NEARLY_DEPENDENT))

    if holds(doubtful, np.ones(len(far))):
        return doubtful
    if penalty.absent and Balanced(X).is_separated(y):
        return replace(doubtful, converged=False)
    stages = np.zeros(len(far), np.intp)
    for _ in range(MOST_FITS):
        shares = np.minimum(REACHES[stages] / distances, 1)
        if not (moved := shares < 1).any():
            break
        nearer, kept = X.copy(), np.delete(np.arange(len(X)), far[shares == 0])
        nearer[far[moved]] = (centre + offsets * shares[:, None])[moved]
        failed = stages == stages[moved].min()
        if np.array_equal(np.unique(y[kept]), np.unique(y)):
            found = solve(nearer[kept], y[kept], max(tol / 2, FINEST_TOL))
            steps += found.steps
            if holds(found, shares):
                losses = _losses(_margins(nearer[far], y[far], found.beta)) * (shares > 0)
                actual = _losses(_margins(X[far], y[far], found.beta))
                # Moving a row back scales its dual variable down, which costs at most its entropy.
                middle = np.abs(found.beta[0] + centre @ found.beta[1:]).max()
                gaps = moved * (actual + losses * (2 * middle - np.log(losses + 1e-300)))
                if gaps.sum() <= (allowed := tol * found.objective / 2):
                    objective = found.objective + float((actual - losses)[moved].sum())
                    return replace(found, objective=objective, steps=steps)
                failed = ~(gaps <= allowed / len(far))
        stages += failed & moved
    return replace(doubtful, converged=False, steps=steps)


def _bulk(X: Array) -> tuple[Array, Array]:
    """Each column's centre and spread. A fill value counts once, however many cells hold it."""
    some = probe(X)
    centre = _lower_middle(some)
    spread = np.abs(_lower_middle(np.where(some == centre, np.inf, some - centre)))
    if (flat := ((some != centre).sum(axis=0) < 3) | (np.abs(some).min(axis=0) == 0)).any():
        # A few rows can miss all but the zeros and the fill values of a sparse column.
        columns = X[:, flat]
        least = columns[np.abs(columns).argmin(axis=0), np.arange(columns.shape[1])]
        sizes = np.abs(columns - least)
        smallest = sizes.min(axis=0, where=sizes > 0, initial=np.inf)
        missed = (spread[flat] > OUTLYING * smallest) | (spread[flat] == np.inf)
        centre[flat] = np.where(missed, least, centre[flat])
        spread[flat] = np.where(missed, smallest, spread[flat])
    return centre, spread


def _lower_middle(values: Array) -> Array:
    """In each column, the median by size of the distinct values."""
    ordered = np.take_along_axis(values, np.abs(values).argsort(axis=0), axis=0)
    ranks = np.cumsum(np.diff(np.abs(ordered), axis=0, prepend=-1) > 0, axis=0)
    middle: Array = ordered[(ranks >= ranks[-1] // 2).argmax(axis=0), np.arange(values.shape[1])]
    return middle


def _margins(X: Array, y: np.ndarray, beta: Array) -> Array:
    """Each class's score less that of the row's own, at the worst that rounding allows."""
    beta = beta if beta.ndim == 2 else np.c_[np.zeros(len(beta)), beta]
    scores, own = beta[0] + X @ beta[1:], (np.arange(len(y)), y.astype(np.intp))
    slack = ROUNDING * (np.abs(X) @ np.abs(beta[1:]))
    margins: Array = scores + slack - (scores - slack)[own][:, None]
    margins[own] = 0
    return margins


def _losses(margins: Array) -> Array:
    return np.asarray(np.logaddexp.reduce(margins, axis=1))
