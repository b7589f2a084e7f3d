"""The data, described."""

from pathlib import PurePath

import numpy as np

from report.dataset.dataset import FEWEST_ROWS
from report.facts.data import Condition, DataFacts, Feature, Where
from report.studies.design import Design
from report.studies.experiment import Experiment


def describe_data(experiment: Experiment) -> DataFacts:
    dataset, design = experiment.dataset, experiment.design
    rows, terms, sizes = len(dataset.y), design.terms, np.bincount(dataset.y.astype(int)).tolist()
    where = dataset.where
    filtered = where.failed + where.undecided if where else 0
    facts = DataFacts(
        file=PurePath(experiment.settings.data.file).name,
        sha256=experiment.table_digest,
        rows=rows,
        terms=list(terms),
        target=dataset.target,
        classes=list(dataset.classes),
        class_rows=sizes,
        merged=list(dataset.merged),
        features=_features(experiment),
        formula=dataset.formula,
        where=Where(condition=where.condition, failed=where.failed, undecided=where.undecided)
        if where
        else None,
        imputed=[
            {"name": item.column, "count": int(item.cells.sum()), "commonest": item.commonest}
            for item in dataset.imputed
            if item.cells.any()
        ],
        incomplete_rows=dataset.rows_read - filtered - rows,
        missing=[{"name": name, "count": count} for name, count in dataset.missing if count],
        zeros=[{"name": name, "count": count} for name, count in dataset.zeros if count],
        left_out=[{"name": c.name, "reason": c.reason} for c in dataset.left_out],
        encoded=[
            {"column": e.column, "reference": e.reference, "levels": list(e.levels)}
            for e in dataset.encoded
        ],
        rare_rows=dataset.rare_rows,
        rare=[{"name": r.column, "levels": r.levels} for r in dataset.rare if not r.term],
        pooled=[
            {
                "name": r.column,
                "levels": r.levels,
                "term": r.term,
                "rows": int(dataset.features[:, dataset.names.index(r.term)].sum())
                if r.term in dataset.names
                else r.rows,
            }
            for r in dataset.rare
            if r.term
        ],
        numbered=list(dataset.numbered),
        reading_notes=list(dataset.reading_notes),
        markers=[
            {"name": name, "marker": marker, "meaning": meaning}
            for name, marker, meaning in dataset.markers
        ],
        condition=None if design.dependence else _condition_numbers(design),
        separation=None,
        dependence=None,
    )
    if len(sizes) == 2:
        facts["negative"], facts["positive"] = dataset.classes
        facts["negatives"], facts["positives"] = sizes
        facts["positive_share"] = sizes[1] / rows
    if separation := design.separation:
        facts["separation"] = {
            "complete": separation.complete,
            "columns": [terms[j] for j in separation.columns],
            "rows": separation.separated_rows,
        }
    if dependence := design.dependence:
        facts["dependence"] = {
            "rank": dependence.rank,
            "columns": [terms[j] for j in dependence.columns],
            "wide": len(terms) > rows,
        }
    return facts


def _features(experiment: Experiment) -> list[Feature]:
    dataset, standard = experiment.dataset, experiment.design.standard
    members = (dataset.y == np.arange(len(dataset.classes))[:, None]).astype(float)
    sizes = members.sum(axis=1)
    means = (members @ dataset.features / sizes[:, None]).T.tolist()
    # The mean of a class of one is that row, and so is what the other class's mean leaves over.
    if sizes.min() < FEWEST_ROWS:
        means = [[None] * len(sizes)] * len(means)
    return [
        Feature(name=name, mean=mean, sd=sd, mean_negative=each[0], mean_positive=each[1])
        if len(each) == 2
        else Feature(name=name, mean=mean, sd=sd, class_means=each)
        for name, mean, sd, each in zip(
            dataset.names, standard.centre.tolist(), standard.spread.tolist(), means, strict=True
        )
    ]


def _condition_numbers(design: Design) -> Condition:
    """Of XᵀX. The unscaled one comes from the standardised one, where rounding is mild."""
    X = design.standard_X
    values, vectors = np.linalg.eigh(X.T @ X)
    root = np.sqrt(np.maximum(values, values[-1] * np.finfo(float).eps))[:, None] * vectors.T
    raw = np.linalg.cond(root @ design.standard.from_original()) ** 2
    return Condition(raw=float(raw), scaled=float(np.linalg.cond(root) ** 2))
