"""The fitted model."""

from typing import NotRequired, TypedDict

from report.facts.core import Panel


class Estimate(TypedDict):
    label: NotRequired[str]  # its class, if there are more than two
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
    listed: list[Estimate]  # those that a table has room for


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
    nonzero: list[int]
    panels: list[Panel]
    validation: Validation | None


class Cut(TypedDict):
    threshold: float
    sensitivity: float
    specificity: float
    accuracy: float


class Sweep(TypedDict):
    """One class against the rest, at rising thresholds."""

    name: str
    threshold: list[float]
    true_positives: list[int]
    false_negatives: list[int]
    false_positives: list[int]
    true_negatives: list[int]
    sensitivity: list[float]
    specificity: list[float]
    accuracy: list[float]


class ClassQuality(TypedDict):
    name: str
    auc: float
    roc: list[list[float]]
    sensitivity: float


class Quality(TypedDict):
    penalty: str
    auc: float
    calibration: list[list[float]]
    calibration_miss: float
    confusion: list[list[int]]
    accuracy: float
    majority: float
    fewest: int  # rows that change sides between two thresholds of a sweep
    sweeps: list[Sweep]
    # With two classes:
    roc: NotRequired[list[list[float]]]
    sensitivity: NotRequired[float]
    specificity: NotRequired[float]
    cuts: NotRequired[list[Cut]]
    # With more, each against the rest:
    classes: NotRequired[list[ClassQuality]]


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
