"""The lab as it is set. Apart from `lam_max`, none of this gives an answer away."""

from typing import NotRequired, TypedDict


class Statement(TypedDict):
    """What a problem minimises."""

    key: str
    chapter: str
    penalty: str
    label: str  # of the penalty, in a table
    tex: str  # the term that the penalty adds
    smooth: bool
    l1: float
    l2: float
    lam: float | None  # the strength, if there is just one


class Stop(TypedDict):
    iterations: int
    gradient: float | None
    change: float | None
    error: float | None
    combine: str


class PlanFacts(TypedDict):
    name: str
    step: str
    step_size: float
    batch_size: int | None
    stop: Stop


class Setup(TypedDict):
    lam: float
    lam_chosen: bool
    lam_max: NotRequired[float]
    penalise_intercept: bool
    scaling: str
    start: str
    seed: int
    problems: dict[str, Statement]
    by_penalty: dict[str, str]  # the first problem that has each
    classes: int
    penalised: bool  # whether any problem is
    methods: dict[str, PlanFacts]
    lipschitz: float
    shrink: float
    sufficient: float
    versions: dict[str, str]
