"""How well out-of-fold predictions match the labels."""

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

from report.facts.fitted import Cut, Quality
from solvers.arrays import Array
from solvers.losses.logistic import sigmoid

ROC_POINTS = 200
THRESHOLDS = 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9


def quality(signal: Array, y: Array, penalty: str) -> Quality:
    probability, share = sigmoid(signal), float(y.mean())
    false_rate, true_rate, _ = roc_curve(y, signal)
    kept = np.unique(np.linspace(0, len(true_rate) - 1, ROC_POINTS).round().astype(int))
    bins = np.array_split(np.argsort(signal, kind="stable"), int(np.clip(len(y) // 20, 2, 10)))
    predicted, observed = np.array([[probability[b].mean(), y[b].mean()] for b in bins]).T
    confusion = np.bincount((2 * y + (signal > 0)).astype(int), minlength=4).reshape(2, 2)
    return Quality(
        penalty=penalty,
        auc=float(roc_auc_score(y, signal)),
        roc=[false_rate[kept].tolist(), true_rate[kept].tolist()],
        calibration=[predicted.tolist(), observed.tolist()],
        calibration_miss=float(np.abs(predicted - observed).max()),
        confusion=confusion.tolist(),
        accuracy=float(np.trace(confusion) / len(y)),
        majority=max(share, 1 - share),
        sensitivity=float(confusion[1, 1] / y.sum()),
        specificity=float(confusion[0, 0] / (1 - y).sum()),
        cuts=[_cut(probability > threshold, y == 1, threshold) for threshold in THRESHOLDS],
    )


def _cut(called: np.ndarray, positive: np.ndarray, threshold: float) -> Cut:
    right = called == positive
    return Cut(
        threshold=threshold,
        sensitivity=float(right[positive].mean()),
        specificity=float(right[~positive].mean()),
        accuracy=float(right.mean()),
    )
