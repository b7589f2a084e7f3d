"""Seeded data for the benchmark of `fit`: a plain kind, and the kinds that trouble solvers."""

import numpy as np

from solvers.arrays import Array

HARD_KINDS = (
    "correlated",
    "collinear",
    "sorted",
    "rare-indicators",
    "heavy-tails",
    "unscaled",
    "rare-positives",
    "near-separation",
)


def make_data(kind: str, rows: int, width: int, seed: int, classes: int = 2) -> tuple[Array, Array]:
    """Half the columns matter. The plain kind is independent standard normal columns."""
    random = np.random.default_rng([seed, rows, width])
    X = random.standard_normal((rows, width))
    coef = random.standard_normal(width) * (np.arange(width) % 2 == 0)
    coef *= (30 if kind == "near-separation" else 1.5) / np.linalg.norm(coef)
    if kind == "correlated":
        for column in range(1, width):
            X[:, column] = 0.9 * X[:, column - 1] + np.sqrt(1 - 0.9**2) * X[:, column]
    if kind == "collinear":  # a tenth of the columns are totals of the two before
        for column in range(2, width, 10):
            X[:, column] = X[:, column - 2] + X[:, column - 1]
    if kind == "heavy-tails":
        X = random.standard_t(2, (rows, width))
    if kind == "rare-indicators":
        for column in range(0, width, 4):
            X[:, column] = 0
            X[random.choice(rows, 30, replace=False), column] = 1
    if classes > 2:
        y = _class_labels(kind, X, classes, np.linalg.norm(coef), random)
    else:
        latent = X @ coef + random.logistic(size=rows)
        y = (latent > (np.quantile(latent, 0.99) if kind == "rare-positives" else 0.3)).astype(
            float
        )
    if kind == "sorted":
        order = np.lexsort((X[:, 0], y))
        X, y = X[order], y[order]
    if kind == "unscaled":
        X = (X + random.uniform(-20, 20, width)) * np.logspace(-2, 6, width)
    return X, y


def _class_labels(
    kind: str, X: Array, classes: int, strength: np.floating, random: np.random.Generator
) -> Array:
    """Draws from a softmax model in which two classes differ about as much as they do above."""
    coef = random.standard_normal((classes, X.shape[1])) * (np.arange(X.shape[1]) % 2 == 0)
    coef *= strength / np.sqrt(2) / np.linalg.norm(coef, axis=1, keepdims=True)
    latent = X @ coef.T + random.gumbel(size=(len(X), classes))
    if kind == "rare-positives":
        latent[:, -1] -= np.quantile(latent[:, -1] - latent[:, :-1].max(axis=1), 0.99)
    labels: Array = latent.argmax(axis=1).astype(float)
    return labels
