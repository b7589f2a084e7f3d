"""The problems' answers and their checks."""

from typing import Literal, NotRequired, TypedDict

from report.facts.data import DataFacts
from report.facts.setup import PlanFacts, Setup

Status = Literal["solved", "separated", "not_unique"]
# In the order of the terms. With more than two classes, one such list for each.
Coefficients = list[float | list[float]]


class Check(TypedDict):
    name: str
    problem: str
    kind: str
    value: float
    tolerance: float
    passed: bool


class Panel(TypedDict):
    """One class's coefficients along a run or a path. Two classes need none."""

    name: str
    terms: list[str]
    coef: list[list[float]]


class Cell(TypedDict):
    """A coefficient that a table lists."""

    label: str | None  # its class, if there are more than two
    term: str
    at: list[int]  # its place in `Coefficients`


class TraceRow(TypedDict):
    k: int
    after_gap: bool
    cost: float
    step: float
    coef: list[float]


class TraceFacts(TypedDict):
    indices: list[int]
    subscripts: list[str]
    terms: list[str]
    k: list[int]
    cost: list[float]
    gap: list[float] | None
    step: list[float]
    coef: list[list[float]]
    rows: list[TraceRow]
    csv: str  # the file in tables/ that has every row
    panels: list[Panel]
    best: int
    optimum: list[list[float]] | None  # for the terms of each panel, or else once for `terms`


class RunFacts(PlanFacts):
    iterations: int
    stop_reason: str
    cap_lowered: bool
    converged: bool
    coef: Coefficients
    best_iteration: int
    first_objective: float
    objective: float
    optimality: float
    last_step: float
    gap: float | None
    distance: float | None
    norm: float
    rises: int
    zeros: list[str]


class Optimum(TypedDict):
    coef: Coefficients
    loss: float
    loss_gradient: Coefficients
    norm: float
    zeros: list[str]
    condition: float | None


class Comparison(TypedDict):
    solver: str
    coef: Coefficients
    objective: float
    difference: float
    settled: bool


class Answer(TypedDict):
    """What results.json keeps of a problem."""

    status: Status
    columns: list[str]
    objective: float | None
    coef: NotRequired[Coefficients]
    coef_raw: NotRequired[Coefficients]
    method: RunFacts
    proximal: NotRequired[RunFacts]
    sklearn: NotRequired[Comparison]


class ProblemFacts(Answer):
    key: str
    optimum: Optimum | None
    trace: TraceFacts
    proximal_trace: NotRequired[TraceFacts]
    cells: list[Cell]
    unlisted: int
    verified: bool
    grown: NotRequired[list[str]]


class CoreFacts(TypedDict):
    data: DataFacts
    setup: Setup
    problems: dict[str, ProblemFacts]
    checks: list[Check]


class Results(TypedDict):
    """results.json"""

    format: int
    data: DataFacts
    setup: Setup
    problems: dict[str, Answer]
    checks: list[Check]
