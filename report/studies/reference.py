"""scikit-learn's answers to the same objectives. Nothing here calls our solvers."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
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

    @property
    def classes(self) -> int:
        return int(self.y.max()) + 1

    def signals(self, beta: Array, X: Array | None = None) -> Array:
        """A row for each class. If β has none for the first, that is the reference, at 0."""
        moving = beta.reshape(-1, len(self.used)) @ (self.X if X is None else X).T
        return np.vstack([np.zeros((self.classes - len(moving), len(self.y))), moving])

    def value(self, beta: Array) -> float:
        signals = self.signals(beta)
        signals -= signals[self.y.astype(int), np.arange(len(self.y))]
        loss = np.logaddexp.reduce(signals).sum()
        return float(loss + self.l1 @ np.abs(beta) + self.l2 @ beta**2 / 2)

    def probability(self, beta: Array) -> Array:
        result: Array = softmax(self.signals(beta), axis=0)
        return result

    def violation(self, beta: Array) -> Array:
        """By how much each coefficient misses its optimality condition."""
        errors = self.probability(beta) - (self.y == np.arange(self.classes)[:, None])
        moving = len(beta) // len(self.used)
        slope = (errors[-moving:] @ self.X).ravel() + self.l2 * beta
        at_zero = np.maximum(np.abs(slope) - self.l1, 0) * np.tile(self.used, moving)
        misses: Array = np.where(beta == 0, at_zero, np.abs(slope + self.l1 * np.sign(beta)))
        return misses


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
    elif problem.l2.any() or problem.classes > 2:
        # SAGA alone takes both penalties, or more than two classes.
        passes = int(np.clip(WORK_BUDGET / len(X) / len(lam) / 4, 10, 20_000))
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
        coef = model.fit(features, problem.y).coef_
    table = np.zeros((len(coef), len(problem.used)))
    table[:, problem.used] = np.c_[model.intercept_ - coef @ centre, coef] if free else coef
    if table.size > len(lam):  # the first class is the reference
        table = table[1:] - table[0]
    return Reference(table.ravel(), model.solver)


def default_fit(X: Array, y: Array) -> Array:
    """What scikit-learn gives for X, its column of ones included, with the default penalty."""
    with warnings.catch_warnings(action="ignore"):
        table: Array = LogisticRegression(fit_intercept=False).fit(X, y).coef_
    return table[0] if len(table) == 1 else table
