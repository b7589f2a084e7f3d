"""Standard errors, intervals and tests of the maximum likelihood estimate."""

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri

from report.facts.fitted import Estimate, Inference, Likelihood
from report.studies.excerpts import listed_cells
from report.studies.experiment import Experiment
from report.studies.problem import Problem


def wald_table(experiment: Experiment, problem: Problem) -> Inference:
    """Standard errors from the inverse Hessian, which is inverted in standardised units."""
    design, terms = problem.design, problem.design.terms
    coef = design.scaling.in_original(problem.optimum.reshape(-1, len(terms)))
    standardised = (coef @ design.standard.from_original().T).ravel()
    values, vectors = np.linalg.eigh(problem.loss.on(design.standard_X).hessian(standardised))
    values = np.maximum(values, values[-1] * np.finfo(float).eps)
    back = design.standard.to_original() @ vectors.reshape(*coef.shape, -1)
    errors = np.sqrt((back**2 / values).sum(axis=-1))
    rows = list(map(_estimate, terms * len(coef), coef.ravel().tolist(), errors.ravel().tolist()))
    if len(design.classes) > 2:
        for at, row in enumerate(rows):
            row["label"] = design.classes[1 + at // len(terms)]
    slopes = {
        name: row
        for at, (name, row) in enumerate(zip(problem.names, rows, strict=True))
        if at % len(terms)
    }
    listed = {(cell["label"], cell["term"]) for cell in listed_cells(experiment, problem)}
    return Inference(
        likelihood=_likelihood(problem),
        rows=rows,
        strongest=max(slopes.values(), key=lambda row: abs(row["coef"] / row["se"])),
        unclear=[name for name, row in slopes.items() if row["low"] <= 0 <= row["high"]],
        listed=[row for row in rows if (row.get("label"), row["term"]) in listed],
    )


def _likelihood(problem: Problem) -> Likelihood:
    counts = np.unique(problem.design.y, return_counts=True)[1]
    deviance, null = 2 * problem.least, -2 * float(counts @ np.log(counts / counts.sum()))
    parameters = len(problem.optimum)
    statistic, df = max(0.0, null - deviance), parameters - (len(counts) - 1)
    return Likelihood(
        deviance=deviance,
        null_deviance=null,
        parameters=parameters,
        aic=deviance + 2 * parameters,
        statistic=statistic,
        df=df,
        p=float(chdtrc(df, statistic)),
    )


def _estimate(term: str, coef: float, se: float) -> Estimate:
    low, high = coef - float(ndtri(0.975)) * se, coef + float(ndtri(0.975)) * se
    with np.errstate(over="ignore"):
        odds, odds_low, odds_high = np.exp([coef, low, high]).tolist()
    return Estimate(
        term=term, coef=coef, se=se, low=low, high=high, p=float(2 * ndtr(-abs(coef / se))),
        odds=odds, odds_low=odds_low, odds_high=odds_high,
    )  # fmt: skip
