"""The race of the methods."""

from typing import TypedDict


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


class MethodsFacts(TypedDict):
    rows: int
    sampled: bool
    lam: float
    passes: int
    batch_size: int
    smooth: Race | None
    l1: Race | None
    contour: Contour | None
