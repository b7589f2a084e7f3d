"""What the pictures of the data and of single ideas show. Bins keep rows from being read off."""

from typing import TypedDict


class Histogram(TypedDict):
    edges: list[float]
    counts: list[int]


class Distribution(TypedDict):
    term: str
    by_class: list[Histogram]


class Distributions(TypedDict):
    classes: list[str]
    features: list[Distribution]


class Pair(TypedDict):
    terms: list[str]
    r: float


class Correlations(TypedDict):
    terms: list[str]
    matrix: list[list[float]]
    strongest: Pair


class Shares(TypedDict):
    term: str | None  # None if x is the log-odds
    label: str | None  # the class, if there are more than two
    x: list[float]
    rows: list[int]
    observed: list[float]
    fitted: list[float]


class Curves(TypedDict):
    problem: str
    by_odds: list[Shares]
    by_feature: list[Shares]


class Descent(TypedDict):
    step: float
    ratio: float  # L / μ
    gaps: list[float]


class Conditioning(TypedDict):
    penalised: bool
    sampled: bool
    iterations: int
    raw: Descent
    standard: Descent


class Search(TypedDict):
    problem: str
    t: list[float]
    values: list[float]
    armijo: list[float]
    tried: list[list[float]]
    trials: int
    accepted: float
    limit: float  # 2 / L


class PicturesFacts(TypedDict):
    fewest: int
    distributions: Distributions
    correlations: Correlations | None
    curves: Curves | None
    reversed: list[Pair]
    conditioning: Conditioning | None
    search: Search | None
