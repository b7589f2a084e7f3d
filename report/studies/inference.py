"""Standard errors, intervals and tests of the maximum likelihood estimate."""

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri

from report.facts.fitted import Estimate, Inference, Likelihood
from report.studies.problem import Problem
from solvers.losses.logistic import logistic_hessian


def wald_table(problem: Problem) -> Inference:
    """Standard errors from the inverse Hessian, which is inverted in standardised units."""
    design = problem.design
    coef = design.scaling.to_original() @ problem.optimum
    hessian = logistic_hessian(design.standard.from_original() @ coef, design.standard_X)
    values, vectors = np.linalg.eigh(hessian)
    values = np.maximum(values, values[-1] * np.finfo(float).eps)
    errors = np.sqrt(((design.standard.to_original() @ vectors) ** 2 / values).sum(axis=1))
    rows = list(map(_estimate, design.terms, coef.tolist(), errors.tolist()))
    return Inference(
        likelihood=_likelihood(problem),
        rows=rows,
        strongest=max(rows[1:], key=lambda row: abs(row["coef"] / row["se"])),
        unclear=[row["term"] for row in rows[1:] if row["low"] <= 0 <= row["high"]],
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
