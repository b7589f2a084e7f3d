"""The race of the methods."""

from typing import Literal, TypedDict


class Runner(TypedDict):
    name: str
    step_size: float
    passes: list[float]
    iterations: int
    gaps: list[float]
    gap: float
    exact: bool
    bound: list[float] | None


class Race(TypedDict):
    problem: str
    runners: list[Runner]
    by_name: dict[str, Runner]
    first: Runner
    last: Runner


class Walk(TypedDict):
    name: str
    points: list[list[float]]


class Contour(TypedDict):
    terms: list[str]
    optimum: list[float]
    x: list[float]
    y: list[float]
    heights: list[list[float]]
    paths: list[Walk]


class StepRun(TypedDict):
    step: float
    multiple: float  # of 1 / L
    zone: Literal["short", "safe", "unproven", "unstable"]
    points: list[list[float]]
    gaps: list[float]


class Steps(TypedDict):
    """Gradient descent over the two coefficients of the contours, with one step after another."""

    terms: list[str]
    optimum: list[float]
    reach: list[float]  # a move in each coefficient that changes the predictor about as much
    rings: list[list[list[float]]]  # closed contours, from the inside out
    runs: list[StepRun]


class MethodsFacts(TypedDict):
    rows: int
    sampled: bool
    lam: float
    passes: int
    batch_size: int
    smooth: Race | None
    l1: Race | None
    contour: Contour | None
    steps: Steps | None
