"""Whether the L1 problem has one optimum or many."""

import numpy as np

from solvers.arrays import Array
from solvers.existence.cone import find_ray
from solvers.existence.dependence import NOISE, null_space
from solvers.existence.margins import SignedRows
from solvers.losses import LogisticLoss

AT_THE_BOUND = 1e-6  # relative to l1; wide enough for an optimum that is not exact to rounding


def lasso_is_unique(
    X: Array, y: np.ndarray, beta: Array, l1: float, penalise_intercept: bool
) -> bool:
    """Whether `beta`, an optimum of the loss plus l1‖β‖₁, is the only one.

    All optima share Xβ and so the gradient. They are zero where the gradient is inside ±l1 and
    oppose its sign elsewhere. Another optimum is thus a null vector of the columns at the bound
    that moves no zero coefficient to the wrong side.

    With K ≥ 3 classes `beta` holds their rows one after another, and optima that differ only by
    one vector added to every row count as one.
    """
    if len(beta) > X.shape[1]:
        return _classes_are_unique(X, y, beta.reshape(-1, X.shape[1]), l1, penalise_intercept)
    gradient = LogisticLoss(X, y).gradient(beta)
    two_sided, movable = _freedom(beta, gradient, l1, penalise_intercept)
    if not movable.any():
        return True
    null = null_space(X if movable.all() else X[:, movable])
    if not null.size:
        return True
    one_sided = ~two_sided[movable]
    if np.linalg.matrix_rank(null[one_sided], tol=1e-9) < null.shape[1]:
        return False
    return find_ray(SignedRows(null[one_sided], -np.sign(gradient[movable][one_sided]))) is None


def _freedom(
    beta: Array, gradient: Array, l1: float, penalise_intercept: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients that may move either way, and those that may move at all."""
    two_sided = (beta != 0) | (l1 == 0)
    two_sided[..., 0] |= not penalise_intercept
    return two_sided, two_sided | (np.abs(gradient) >= l1 * (1 - AT_THE_BOUND))


def _classes_are_unique(
    X: Array, y: np.ndarray, beta: Array, l1: float, penalise_intercept: bool
) -> bool:
    from scipy.special import softmax

    residuals = softmax(beta @ X.T, axis=0)
    residuals[y.astype(np.intp), np.arange(len(y))] -= 1
    gradient = residuals @ X
    two_sided, movable = _freedom(beta, gradient, l1, penalise_intercept)
    used = np.flatnonzero(movable.any(axis=0))
    if not len(used) or not (null := null_space(X[:, used])).size:
        return True
    involved = null.any(axis=1)
    null, used = np.linalg.qr(null[involved])[0], used[involved]
    # A move keeps the probabilities if its differences between classes are null vectors.
    classes, terms = movable[:, used].nonzero()
    between = (classes[:, None] == classes) - 1 / len(beta)
    seen = np.eye(len(used)) - null @ null.T
    values, vectors = np.linalg.eigh(between * seen[np.ix_(terms, terms)])
    moves = vectors[:, values < 100 * NOISE**2]
    one_sided = ~two_sided[classes, used[terms]]
    if moves.size and one_sided.any():
        signs = -np.sign(gradient[classes, used[terms]])[one_sided]
        bounds = np.where(np.abs(moves[one_sided]) > NOISE, moves[one_sided], 0)
        ray = find_ray(SignedRows(bounds, signs))
        # The moves that are allowed span those that leave the immovable bounds alone.
        _, sizes, directions = np.linalg.svd(bounds if ray is None else bounds[ray.margins == 0])
        moves = moves @ directions[np.count_nonzero(sizes > NOISE) :].T
    return not (np.abs((between * (terms[:, None] == terms)) @ moves) > 1e-5).any()
