"""Summaries of the data. The report gets published, so no row goes into them."""

from typing import NotRequired, TypedDict


class Feature(TypedDict):
    name: str
    mean: float
    sd: float
    mean_negative: NotRequired[float | None]
    mean_positive: NotRequired[float | None]
    class_means: NotRequired[list[float | None]]  # in their place, with more than two classes


class Count(TypedDict):
    name: str
    count: int


class Omission(TypedDict):
    name: str
    reason: str


class Indicators(TypedDict):
    column: str
    reference: str
    levels: list[str]


class Rare(TypedDict):
    name: str
    levels: int


class Pool(Rare):
    term: str
    rows: int


class Marker(TypedDict):
    name: str
    marker: str
    meaning: str


class Where(TypedDict):
    condition: str
    failed: int
    undecided: int


class Filled(Count):
    commonest: bool


class Condition(TypedDict):
    raw: float
    scaled: float


class SeparationFacts(TypedDict):
    complete: bool
    columns: list[str]
    rows: int


class DependenceFacts(TypedDict):
    rank: int
    columns: list[str]
    wide: bool


class DataFacts(TypedDict):
    file: str
    sha256: str
    rows: int
    terms: list[str]
    target: str
    classes: list[str]
    class_rows: list[int]
    merged: list[str]
    # With two classes:
    positive: NotRequired[str]
    negative: NotRequired[str]
    positives: NotRequired[int]
    negatives: NotRequired[int]
    positive_share: NotRequired[float]
    features: list[Feature]
    formula: str
    where: Where | None
    imputed: list[Filled]
    incomplete_rows: int
    missing: list[Count]
    zeros: list[Count]
    left_out: list[Omission]
    encoded: list[Indicators]
    rare_rows: int
    rare: list[Rare]
    pooled: list[Pool]
    numbered: list[str]
    markers: list[Marker]
    reading_notes: list[str]
    condition: Condition | None
    separation: SeparationFacts | None
    dependence: DependenceFacts | None
