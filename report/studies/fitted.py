"""The fitted model: inference without a penalty, paths with one, and predictive quality."""

import numpy as np

from report.facts import Findings
from report.facts.fitted import CoefficientPath, ModelFacts, Validation
from report.messages import progress
from report.storage.spreadsheet import csv_text, records_csv
from report.studies import validation
from report.studies.excerpts import leading_coefficients, panels
from report.studies.experiment import Experiment
from report.studies.inference import wald_table
from report.studies.problem import coefficient_names
from report.studies.quality import quality
from report.studies.sampling import stratified_sample
from report.studies.scaling import Scaling
from report.studies.thresholds import sweeps_csv

# Hundreds of fits are made, so a large table is sampled down to about this many cells.
MOST_CELLS = 400_000
FEWEST_ROWS = 2000
# Nested validation needs three folds, and each needs two rows of the rarer class.
FEWEST_FOLDS, RARE_ROWS_A_FOLD = 3, 2
MANY_TERMS = 200


def study(experiment: Experiment) -> Findings[ModelFacts]:
    progress("Cross-validating")
    model, terms = experiment.settings.model, experiment.design.terms
    rng, dataset = np.random.default_rng(model.seed), experiment.dataset
    names = coefficient_names(experiment.design, 0)
    rows = stratified_sample(dataset.y, max(FEWEST_ROWS, MOST_CELLS // len(names)), rng)
    sample = dataset.subset(rows)
    features, y = sample.features_learnt_from, sample.y
    rare = int(np.bincount(y.astype(int)).min())
    count = min(model.folds, rare // RARE_ROWS_A_FOLD)
    folds = validation.make_folds(y, count, rng) if count >= FEWEST_FOLDS else None
    facts = ModelFacts(
        inference=None,
        rows=len(y),
        positives=int(np.count_nonzero(y)),
        sampled=len(y) < len(dataset.y),
        rare_rows=rare,
        rare_rows_needed=FEWEST_FOLDS * RARE_ROWS_A_FOLD,
        folds=None if folds is None else count,
        fewer_folds=count < model.folds,
        paths={},
        quality=None,
    )
    tables = {}
    unpenalised = experiment.first_with("none")
    if unpenalised and unpenalised.status == "solved":
        facts["inference"] = inference = wald_table(experiment, unpenalised)
        tables["inference.csv"] = records_csv(inference["rows"])

    X = Scaling.standard(sample.features).design(sample.features)
    shown = leading_coefficients(experiment, len(names) // len(terms), intercept=False)
    for penalty in _penalties_with_paths(experiment):
        grid = np.geomspace(*validation.GRID_ENDS[penalty], 16 if len(names) < MANY_TERMS else 7)
        along, lams = validation.path(X, y, penalty, grid), grid * len(y)
        coef = along.reshape(len(grid), -1)
        facts["paths"][penalty] = path = CoefficientPath(
            terms=[names[j] for j in shown],
            lam=lams.tolist(),
            coef=coef[:, shown].tolist(),
            cost=validation.row_losses(validation.signals_along(X, along), y).sum(axis=0).tolist(),
            nonzero=[int(np.count_nonzero(point[..., 1:])) for point in along],
            panels=panels(experiment, coef, intercept=False),
            validation=None,
        )
        whole = np.column_stack([lams, coef]).tolist()
        tables[f"path-{penalty}.csv"] = csv_text([["lambda", *names], *whole])
        if folds is None:
            continue
        signals = validation.out_of_fold_signals(features, y, folds, penalty, grid)
        losses = validation.row_losses(signals, y).mean(axis=0)
        best = int(losses.argmin())
        path["validation"] = Validation(
            loss=losses.tolist(),
            lam=float(lams[best]),
            least=float(losses[best]),
            nonzero=path["nonzero"][best],
            at_edge=best in (0, len(grid) - 1),
        )
        if facts["quality"] is None:
            choice = validation.nested_choice(features, y, folds, penalty, grid)
            chosen = signals[np.arange(len(y)), choice[folds]]
            facts["quality"] = quality(chosen, y, penalty, dataset.classes, experiment.fewest)
    if folds is not None and not facts["paths"] and facts["inference"]:
        signals = validation.out_of_fold_signals(features, y, folds, "ridge", np.zeros(1))
        facts["quality"] = quality(signals[:, 0], y, "none", dataset.classes, experiment.fewest)
    tables |= {f"losses-{name}.csv": _losses_csv(path) for name, path in facts["paths"].items()}
    if facts["quality"]:
        tables["thresholds.csv"] = sweeps_csv(facts["quality"]["sweeps"])
    return {"facts": facts, "tables": tables}


def _losses_csv(path: CoefficientPath) -> str:
    columns = {"lambda": path["lam"], "nonzero": path["nonzero"], "training_loss": path["cost"]}
    if path["validation"]:
        columns["validated_loss"] = path["validation"]["loss"]
    return csv_text([list(columns), *zip(*columns.values(), strict=True)])


def _penalties_with_paths(experiment: Experiment) -> list[str]:
    problems = experiment.problems.values()
    used = {"ridge": any(p.l2 for p in problems), "lasso": any(p.l1 for p in problems)}
    return [penalty for penalty, present in used.items() if present]
