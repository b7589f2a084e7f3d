"""Pictures of the data, and of the fit against the data."""

import numpy as np

from report.facts import Findings
from report.facts.pictures import (
    Correlations,
    Curves,
    Distribution,
    Distributions,
    Pair,
    PicturesFacts,
    Shares,
)
from report.studies.binning import groups, histogram, round_edges
from report.studies.experiment import Experiment
from report.studies.stepping import conditioning, line_search
from solvers.arrays import Array
from solvers.losses.softmax import softmax

FEATURES_WITH_A_CURVE = 2


def study(experiment: Experiment) -> Findings[PicturesFacts]:
    fewest = experiment.fewest
    facts = PicturesFacts(
        fewest=fewest,
        distributions=_distributions(experiment, fewest),
        correlations=_correlations(experiment),
        curves=_curves(experiment, fewest),
        reversed=_reversed(experiment),
        conditioning=conditioning(experiment),
        search=line_search(experiment),
    )
    return {"facts": facts, "tables": {}}


def _distributions(experiment: Experiment, fewest: int) -> Distributions:
    dataset, features = experiment.dataset, []
    members = dataset.y == np.arange(len(dataset.classes))[:, None]
    for j in experiment.leading[1:]:
        values = np.ascontiguousarray(dataset.features[:, j - 1])
        edges = round_edges(values, fewest)
        each = [histogram(values[rows], edges, fewest) for rows in members]
        features.append(Distribution(term=dataset.names[j - 1], by_class=each))
    return Distributions(classes=list(dataset.classes), features=features)


def _correlations(experiment: Experiment) -> Correlations | None:
    design, shown = experiment.design, experiment.leading[1:]
    if len(shown) < 2:
        return None
    X, names = design.standard_X[:, shown], [design.terms[j] for j in shown]
    matrix = np.clip(X.T @ X / len(X), -1, 1)
    j, k = np.unravel_index(np.argmax(np.triu(np.abs(matrix) + 1, 1)), matrix.shape)
    strongest = Pair(terms=[names[j], names[k]], r=float(matrix[j, k]))
    return Correlations(terms=names, matrix=matrix.tolist(), strongest=strongest)


def _curves(experiment: Experiment, fewest: int) -> Curves | None:
    problem = next((p for p in experiment.problems.values() if p.status == "solved"), None)
    if problem is None:
        return None
    dataset, classes = experiment.dataset, experiment.design.classes
    signals = problem.loss.table(problem.optimum) @ problem.design.X.T
    binary = signals.ndim == 1
    chances = softmax(np.array([0 * signals, signals]) if binary else signals)

    def shares(term: str | None, x: Array, label: int) -> Shares:
        bins = groups(x, fewest)
        rows = np.bincount(bins)
        centres, observed, fitted = (
            (np.bincount(bins, values) / rows).tolist()
            for values in (x, dataset.y == label, chances[label])
        )
        return Shares(
            term=term,
            label=None if binary else classes[label],
            x=centres,
            rows=rows.tolist(),
            observed=observed,
            fitted=fitted,
        )

    if binary:
        heaviest = experiment.heaviest(1 + FEATURES_WITH_A_CURVE)[1:]
        each = [shares(dataset.names[j - 1], dataset.features[:, j - 1], 1) for j in heaviest]
        return Curves(problem=problem.name, by_odds=[shares(None, signals, 1)], by_feature=each)
    inside = chances.clip(1e-12, 1 - 1e-12)
    each = [shares(None, x, c) for c, x in enumerate(np.log(inside / (1 - inside)))]
    return Curves(problem=problem.name, by_odds=each, by_feature=[])


def _reversed(experiment: Experiment) -> list[Pair]:
    """Features whose sign in the MLE is not that of their correlation with the label.

    Each is paired with the feature that lends it the most of that correlation.
    """
    design, mle = experiment.design, experiment.first_with("none")
    if len(design.classes) > 2 or not mle or mle.status != "solved":
        return []
    X, y, found = design.standard_X, design.y, []
    beta = design.standard.from_original() @ design.scaling.in_original(mle.optimum)
    alone = (y - y.mean()) @ X / (len(y) * y.std())
    for j in experiment.leading[1:]:
        if alone[j] * beta[j] < -1e-9:
            r = X[:, j] @ X / len(y)
            k = 1 + int(np.argmax((r * beta * np.sign(alone[j]))[1:]))
            found.append(Pair(terms=[design.terms[j], design.terms[k]], r=float(r[k])))
    return found
