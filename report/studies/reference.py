"""scikit-learn's answers to the same objectives. Nothing here calls our solvers."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from solvers.arrays import Array

# liblinear holds 32 bytes for each cell of X, so past this many cells SAGA takes over.
LIBLINEAR_CELLS = 25e6
# In cells of X times iterations.
WORK_BUDGET = 2e8


@dataclass(frozen=True)
class Restatement:
    """A problem restated from its definition, to judge the solvers by."""

    X: Array
    y: Array
    l1: Array  # one strength for each coefficient
    l2: Array
    used: np.ndarray  # False for a column whose coefficient is held at 0

    def value(self, beta: Array) -> float:
        loss = np.logaddexp(0, (1 - 2 * self.y) * (self.X @ beta)).sum()
        return float(loss + self.l1 @ np.abs(beta) + self.l2 @ beta**2 / 2)

    def probability(self, beta: Array) -> Array:
        result: Array = expit(self.X @ beta)
        return result

    def violation(self, beta: Array) -> Array:
        """By how much each coefficient misses its optimality condition."""
        slope = self.X.T @ (self.probability(beta) - self.y) + self.l2 * beta
        at_zero = np.maximum(np.abs(slope) - self.l1, 0)
        return np.where(beta == 0, at_zero * self.used, np.abs(slope + self.l1 * np.sign(beta)))


@dataclass(frozen=True)
class Reference:
    beta: Array
    solver: str


def reference_fit(problem: Restatement) -> Reference:
    X = problem.X if problem.used.all() else problem.X[:, problem.used]
    lam = problem.l1 + problem.l2
    # scikit-learn leaves its own intercept free, so a penalised one goes in as a column.
    free = bool(lam[0] == 0)
    features, centre = X[:, free:], np.zeros(X.shape[1] - 1)
    if not problem.l1.any():
        options: dict[str, object] = {"solver": "newton-cholesky", "tol": 1e-12}
    elif problem.l2.any():
        # SAGA alone takes both penalties.
        passes = int(np.clip(WORK_BUDGET / X.size, 25, 2000))
        share = problem.l1.max() / lam.max()
        options = {"solver": "saga", "l1_ratio": share, "tol": 1e-10, "max_iter": passes}
    elif X.size < LIBLINEAR_CELLS:
        iterations = int(np.clip(WORK_BUDGET / X.size, 15, 50))
        options = {"solver": "liblinear", "l1_ratio": 1, "tol": 1e-11, "max_iter": iterations}
        if free:
            # liblinear does penalise it, but next to nothing on a column this large.
            options["intercept_scaling"] = 1e5 * np.sqrt(np.einsum("ij,ij->j", X, X).max() / len(X))
            centre = features.mean(axis=0)
            features = features - centre
    else:
        options = {"solver": "saga", "l1_ratio": 1, "tol": 1e-7, "max_iter": 25}
    strength = 1 / lam.max() if lam.any() else np.inf
    model = LogisticRegression(C=strength, fit_intercept=free, random_state=0, **options)
    # Its warnings say too little: it can stop early without one. The checks judge its answer.
    with warnings.catch_warnings(action="ignore"):
        coef = model.fit(features, problem.y).coef_[0]
    beta = np.zeros(len(lam))
    beta[problem.used] = np.r_[model.intercept_ - centre @ coef, coef] if free else coef
    return Reference(beta, model.solver)


def default_fit(X: Array, y: Array) -> Array:
    """What scikit-learn gives for X, its column of ones included, with the default penalty."""
    with warnings.catch_warnings(action="ignore"):
        beta: Array = LogisticRegression(fit_intercept=False).fit(X, y).coef_[0]
    return beta
