"""scikit-learn's answers to the same objectives. Nothing here calls our solvers."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from solvers.arrays import Array

# In cells of X visited by SAGA.
SAGA_BUDGET = 6e8
LARGE_CELLS = 1e6


@dataclass(frozen=True)
class Statement:
    """A problem restated from its definition, to judge the solvers by."""

    X: Array
    y: Array
    l1: Array  # one strength for each coefficient
    l2: Array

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
        return np.where(beta == 0, at_zero, np.abs(slope + self.l1 * np.sign(beta)))


@dataclass(frozen=True)
class Reference:
    beta: Array
    solver: str
    settled: bool  # False if scikit-learn itself warned that it had not converged


def reference_fit(problem: Statement) -> Reference:
    X, lam = problem.X, problem.l1 + problem.l2
    if problem.l1.any():
        epochs = int(np.clip(SAGA_BUDGET / X.size, 30, 3000))
        tolerance = 1e-11 if X.size < LARGE_CELLS else 1e-7
        model = LogisticRegression(
            solver="saga", l1_ratio=1, max_iter=epochs, tol=tolerance, random_state=0
        )
    else:
        model = LogisticRegression(solver="newton-cholesky", max_iter=100, tol=1e-12)
    # scikit-learn never penalises its own intercept, so a penalised one goes in as a column.
    free = lam[0] == 0
    model.set_params(C=1 / lam.max() if lam.any() else np.inf, fit_intercept=free)
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        model.fit(X[:, 1:] if free else X, problem.y)
    beta = np.r_[model.intercept_, model.coef_[0]] if free else model.coef_[0]
    # ConvergenceWarning is a UserWarning, and SciPy's LinAlgWarning a RuntimeWarning.
    troubled = any(issubclass(c.category, UserWarning | RuntimeWarning) for c in complaints)
    return Reference(beta, model.solver, not troubled)


def default_fit(X: Array, y: Array) -> Array:
    """What scikit-learn gives for X, its column of ones included, with the default penalty."""
    with warnings.catch_warnings(action="ignore"):
        beta: Array = LogisticRegression(fit_intercept=False).fit(X, y).coef_[0]
    return beta
