"""Summaries of the data. The report gets published, so no row goes into them."""

from dataclasses import asdict
from pathlib import PurePath

import numpy as np

from report.dataset.model import FEWEST_ROWS
from report.studies.experiment import Experiment
from report.studies.findings import Facts


def describe_data(experiment: Experiment) -> Facts:
    dataset, y, terms = experiment.dataset, experiment.y, experiment.terms
    features, positives = dataset.features, int(y.sum())
    columns: Facts = {
        "name": dataset.names,
        "mean": experiment.standard.centre,
        "sd": experiment.standard.spread,
        "mean_negative": (1 - y) @ features / (len(y) - positives),
        "mean_positive": y @ features / positives,
    }
    # The mean of a class of one is that row, and so is what the other class's mean leaves over.
    if min(positives, len(y) - positives) < FEWEST_ROWS:
        columns["mean_negative"] = columns["mean_positive"] = (None,) * len(dataset.names)
    separation, dependence = experiment.separation, experiment.dependence
    return {
        "file": PurePath(experiment.settings.data.file).name,
        "sha256": experiment.table_digest,
        "rows": len(y),
        "terms": terms,
        "target": dataset.target,
        "positive": dataset.positive,
        "negative": dataset.negative,
        "positives": positives,
        "negatives": len(y) - positives,
        "positive_share": positives / len(y),
        "features": [
            dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
        ],
        "incomplete_rows": dataset.rows_read - len(y),
        "missing": [{"name": name, "count": count} for name, count in dataset.missing if count],
        "zeros": [{"name": name, "count": count} for name, count in dataset.zeros if count],
        "left_out": [asdict(column) for column in dataset.left_out],
        "encoded": [asdict(column) for column in dataset.encoded],
        "rare_rows": dataset.rare_rows,
        "rare": [{"name": r.column, "levels": r.levels} for r in dataset.rare if not r.term],
        "pooled": [
            {
                "name": r.column,
                "levels": r.levels,
                "term": r.term,
                "rows": int(features[:, dataset.names.index(r.term)].sum()),
            }
            for r in dataset.rare
            if r.term
        ],
        "numbered": dataset.numbered,
        "markers": [
            {"name": name, "marker": marker, "meaning": meaning}
            for name, marker, meaning in dataset.markers
        ],
        "condition": None if dependence else _condition_numbers(experiment),
        "separation": separation
        and {
            "complete": separation.complete,
            "columns": [terms[j] for j in separation.columns],
            "rows": separation.separated_rows,
        },
        "dependence": dependence
        and {
            "rank": dependence.rank,
            "columns": [terms[j] for j in dependence.columns],
            "wide": len(terms) > len(y),
        },
    }


def _condition_numbers(experiment: Experiment) -> Facts:
    """Of XᵀX. The unscaled one comes from the standardised one, where rounding is mild."""
    X = experiment.standard_X
    values, vectors = np.linalg.eigh(X.T @ X)
    root = np.sqrt(np.maximum(values, values[-1] * np.finfo(float).eps))[:, None] * vectors.T
    return {
        "raw": np.linalg.cond(root @ experiment.standard.from_original()) ** 2,
        "scaled": np.linalg.cond(root) ** 2,
    }
