"""The classroom recipe and its mistakes."""

from typing import TypedDict

from report.facts.core import TraceFacts


class Ending(TypedDict):
    iterations: int
    stop_reason: str
    cost: float
    optimality: float
    last_step: float
    gap: float | None
    zeros: int


class RecipeRun(Ending):
    threshold: float
    trace: TraceFacts


class LongRun(Ending):
    curve: list[float]


class Stall(TypedDict):
    """The recipe run on with a tight threshold, beside its remedy."""

    problem: str
    smooth: bool  # if so the curves are gradient norms, and otherwise gaps
    least: float
    wrong: LongRun
    right: LongRun


class Mismatch(Stall):
    wrong_error: float
    right_error: float
    exposed: bool


class Kink(Stall):
    true_zeros: int


class DefaultPenalty(TypedDict):
    default: float
    unpenalised: float


class Overflow(TypedDict):
    largest: float
    limit: float
    rows: int
    true_value: float


class PitfallsFacts(TypedDict):
    rows: int
    sampled: bool
    lam: float
    tight: float
    recipe: dict[str, RecipeRun]
    mismatch: Mismatch | None
    kink: Kink | None
    default_penalty: DefaultPenalty | None
    overflow: Overflow
