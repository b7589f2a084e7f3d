"""The fitted model."""

from typing import TypedDict


class Estimate(TypedDict):
    term: str
    coef: float
    se: float
    low: float
    high: float
    p: float
    odds: float
    odds_low: float
    odds_high: float


class Likelihood(TypedDict):
    deviance: float
    null_deviance: float  # of the intercept alone
    parameters: int
    aic: float
    statistic: float  # of the likelihood-ratio test against the intercept alone
    df: int
    p: float


class Inference(TypedDict):
    likelihood: Likelihood
    rows: list[Estimate]
    strongest: Estimate
    unclear: list[str]


class Validation(TypedDict):
    loss: list[float]
    lam: float
    least: float
    nonzero: int
    at_edge: bool


class CoefficientPath(TypedDict):
    terms: list[str]
    lam: list[float]
    coef: list[list[float]]
    cost: list[float]
    validation: Validation | None


class Cut(TypedDict):
    threshold: float
    sensitivity: float
    specificity: float
    accuracy: float


class Quality(TypedDict):
    penalty: str
    auc: float
    roc: list[list[float]]
    calibration: list[list[float]]
    calibration_miss: float
    confusion: list[list[int]]
    accuracy: float
    majority: float
    sensitivity: float
    specificity: float
    cuts: list[Cut]


class ModelFacts(TypedDict):
    inference: Inference | None
    rows: int
    positives: int
    sampled: bool
    rare_rows: int
    rare_rows_needed: int
    folds: int | None
    fewer_folds: bool
    paths: dict[str, CoefficientPath]
    quality: Quality | None
