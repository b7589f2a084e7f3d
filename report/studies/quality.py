"""How well out-of-fold predictions match the labels."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

from report.dataset.dataset import FEWEST_ROWS
from report.facts.fitted import ClassQuality, Cut, Quality
from report.studies.thresholds import sweep
from solvers.arrays import Array
from solvers.losses.logistic import sigmoid
from solvers.losses.softmax import softmax

ROC_POINTS = 200
THRESHOLDS = 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9


def quality(
    signal: Array, y: Array, penalty: str, classes: Sequence[str] = "01", fewest: int = FEWEST_ROWS
) -> Quality:
    """`signal` has the linear predictor of each row, or with more classes a row of them."""
    binary, count = signal.ndim == 1, len(classes)
    probability = sigmoid(signal) if binary else softmax(signal.T)
    called = signal > 0 if binary else signal.argmax(axis=1)
    confusion = np.bincount((count * y + called).astype(int), minlength=count**2).reshape(count, -1)
    recalls = (confusion.diagonal() / confusion.sum(axis=1)).tolist()
    # With more classes, what is calibrated is the confidence in the class that is called.
    stated, happened = (probability, y) if binary else (probability.max(axis=0), called == y)
    order = np.argsort(signal if binary else stated, kind="stable")
    bins = np.array_split(order, int(np.clip(len(y) // 20, 2, 10)))
    predicted, observed = np.array([[stated[b].mean(), happened[b].mean()] for b in bins]).T
    each = [
        ClassQuality(name=classes[label], auc=auc, roc=roc, sensitivity=recalls[label])
        for label in range(binary, count)
        for auc, roc in [_roc(y == label, signal if binary else probability[label])]
    ]
    facts = Quality(
        penalty=penalty,
        auc=float(np.mean([one["auc"] for one in each])),
        calibration=[predicted.tolist(), observed.tolist()],
        calibration_miss=float(np.abs(predicted - observed).max()),
        confusion=confusion.tolist(),
        accuracy=float(np.trace(confusion) / len(y)),
        majority=float(confusion.sum(axis=1).max() / len(y)),
        fewest=fewest,
        sweeps=[
            sweep(classes[label], y == label, probability if binary else probability[label], fewest)
            for label in range(binary, count)
        ],
    )
    if binary:
        facts["roc"] = each[0]["roc"]
        facts["specificity"], facts["sensitivity"] = recalls
        facts["cuts"] = [_cut(probability > cut, y == 1, cut) for cut in THRESHOLDS]
    else:
        facts["classes"] = each
    return facts


def _roc(positive: np.ndarray, score: Array) -> tuple[float, list[list[float]]]:
    false_rate, true_rate, _ = roc_curve(positive, score)
    kept = np.unique(np.linspace(0, len(true_rate) - 1, ROC_POINTS).round().astype(int))
    curve = [false_rate[kept].tolist(), true_rate[kept].tolist()]
    return float(roc_auc_score(positive, score)), curve


def _cut(called: np.ndarray, positive: np.ndarray, threshold: float) -> Cut:
    right = called == positive
    return Cut(
        threshold=threshold,
        sensitivity=float(right[positive].mean()),
        specificity=float(right[~positive].mean()),
        accuracy=float(right.mean()),
    )
