"""Whether the L1 problem has one optimum or many."""

import numpy as np

from solvers.arrays import Array
from solvers.existence.cone import find_ray
from solvers.existence.dependence import null_space
from solvers.losses import LogisticLoss

AT_THE_BOUND = 1e-6  # relative to l1; wide enough for an optimum that is not exact to rounding


def lasso_is_unique(X: Array, y: Array, beta: Array, l1: float, penalise_intercept: bool) -> bool:
    """Whether `beta`, an optimum of the loss plus l1‖β‖₁, is the only one.

    All optima share Xβ and so the gradient. They are zero where the gradient is inside ±l1 and
    oppose its sign elsewhere. Another optimum is thus a null vector of the columns at the bound
    that moves no zero coefficient to the wrong side.
    """
    gradient = LogisticLoss(X, y).gradient(beta)
    two_sided = (beta != 0) | (l1 == 0)
    two_sided[0] |= not penalise_intercept
    movable = two_sided | (np.abs(gradient) >= l1 * (1 - AT_THE_BOUND))
    if not movable.any():
        return True
    null = null_space(X if movable.all() else X[:, movable])
    if not null.size:
        return True
    one_sided = ~two_sided[movable]
    if np.linalg.matrix_rank(null[one_sided], tol=1e-9) < null.shape[1]:
        return False
    return find_ray(null[one_sided], -np.sign(gradient[movable][one_sided])) is None
