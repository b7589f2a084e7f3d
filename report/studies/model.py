"""The fitted model: inference for A, the paths of B and C, and predictive quality."""

import numpy as np
from scipy.special import ndtr, ndtri
from sklearn.metrics import roc_auc_score, roc_curve

from report.spreadsheet import csv_text, records_csv
from report.studies import validation
from report.studies.design import Scaling, stratified_sample
from report.studies.experiment import Experiment
from report.studies.findings import Facts, Findings
from solvers import LogisticLoss
from solvers.arrays import Array
from solvers.loss import sigmoid

# Hundreds of fits are made, so a large table is sampled down to about this many cells.
MOST_CELLS = 400_000
FEWEST_ROWS = 2000
# Nested validation needs three folds, and each needs two rows of the rarer class.
FEWEST_FOLDS, RARE_ROWS_A_FOLD = 3, 2
MANY_TERMS = 200
ROC_POINTS = 200


def study(experiment: Experiment) -> Findings:
    experiment.announce("Cross-validating")
    model, terms = experiment.settings.model, len(experiment.terms)
    rng = np.random.default_rng(model.seed)
    rows = stratified_sample(experiment.y, max(FEWEST_ROWS, MOST_CELLS // terms), rng)
    features, y = experiment.dataset.features[rows], experiment.y[rows]
    rare = int(min(y.sum(), len(y) - y.sum()))
    count = min(model.folds, rare // RARE_ROWS_A_FOLD)
    folds = validation.make_folds(y, count, rng) if count >= FEWEST_FOLDS else None

    inference = wald_table(experiment) if experiment.status("A") == "solved" else None
    facts: Facts = {
        "inference": inference,
        "rows": len(y),
        "positives": int(y.sum()),
        "sampled": len(y) < len(experiment.y),
        "rare_rows": rare,
        "rare_rows_needed": FEWEST_FOLDS * RARE_ROWS_A_FOLD,
        "folds": None if folds is None else count,
        "fewer_folds": count < model.folds,
        "paths": {},
        "quality": None,
    }
    tables = {}
    if inference:
        tables["inference.csv"] = records_csv(inference["rows"])
    X = Scaling.standard(features).design(features)
    for penalty, (strongest, weakest) in validation.GRID_ENDS.items():
        grid = np.geomspace(strongest, weakest, 16 if terms < MANY_TERMS else 7)
        coef, lams = validation.path(X, y, penalty, grid), grid * len(y)
        shown = experiment.leading[1:]
        facts["paths"][penalty] = curve = {
            "terms": [experiment.terms[j] for j in shown],
            "lam": lams,
            "coef": coef[:, shown],
            "cost": validation.row_losses(X @ coef.T, y).sum(axis=0),
            "validation": None,
        }
        header = ["lambda", *experiment.terms]
        tables[f"path-{penalty}.csv"] = csv_text([header, *np.column_stack([lams, coef]).tolist()])
        if folds is None:
            continue
        signals = validation.out_of_fold_signals(features, y, folds, penalty, grid)
        losses = validation.row_losses(signals, y).mean(axis=0)
        best = int(losses.argmin())
        curve["validation"] = {
            "loss": losses,
            "lam": lams[best],
            "least": losses[best],
            "nonzero": np.count_nonzero(coef[best, 1:]),
            "at_edge": best in (0, len(grid) - 1),
        }
        if penalty == "ridge":
            choice = validation.nested_choice(features, y, folds, penalty, grid)
            facts["quality"] = quality(signals[np.arange(len(y)), choice[folds]], y)
    return Findings(facts, tables)


def wald_table(experiment: Experiment) -> Facts:
    """Standard errors from the inverse Hessian, which is inverted in standardised units."""
    coef = experiment.scaling.to_original() @ experiment.known_optimum("A")
    standard, back = experiment.standard, experiment.standard.to_original()
    standardised = standard.from_original() @ coef
    hessian = LogisticLoss(experiment.standard_X, experiment.y).hessian(standardised)
    values, vectors = np.linalg.eigh(hessian)
    values = np.maximum(values, values[-1] * np.finfo(float).eps)
    error = np.sqrt(((back @ vectors) ** 2 / values).sum(axis=1))
    low, high = coef - ndtri(0.975) * error, coef + ndtri(0.975) * error
    with np.errstate(over="ignore"):
        columns = {
            "coef": coef, "se": error, "low": low, "high": high,
            "p": 2 * ndtr(-np.abs(coef / error)),
            "odds": np.exp(coef), "odds_low": np.exp(low), "odds_high": np.exp(high),
        }  # fmt: skip
    rows = [
        {"term": term} | {name: float(column[j]) for name, column in columns.items()}
        for j, term in enumerate(experiment.terms)
    ]
    return {
        "rows": rows,
        "strongest": rows[1 + int(np.abs(coef / error)[1:].argmax())],
        "unclear": [
            t
            for t, a, b in zip(experiment.terms[1:], low[1:], high[1:], strict=True)
            if a <= 0 <= b
        ],
    }


def quality(signal: Array, y: Array) -> Facts:
    probability, share = sigmoid(signal), y.mean()
    false_rate, true_rate, _ = roc_curve(y, signal)
    kept = np.unique(np.linspace(0, len(true_rate) - 1, ROC_POINTS).round().astype(int))
    bins = np.array_split(np.argsort(signal, kind="stable"), int(np.clip(len(y) // 20, 2, 10)))
    predicted, observed = np.array([[probability[b].mean(), y[b].mean()] for b in bins]).T
    confusion = np.bincount((2 * y + (signal > 0)).astype(int), minlength=4).reshape(2, 2)
    return {
        "auc": roc_auc_score(y, signal),
        "roc": [false_rate[kept], true_rate[kept]],
        "calibration": [predicted, observed],
        "calibration_miss": np.abs(predicted - observed).max(),
        "confusion": confusion,
        "accuracy": np.trace(confusion) / len(y),
        "majority": max(share, 1 - share),
        "sensitivity": confusion[1, 1] / y.sum(),
        "specificity": confusion[0, 0] / (1 - y).sum(),
    }
