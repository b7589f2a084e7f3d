"""Runs a taught method: records its trace and decides when it stops."""

from dataclasses import dataclass
from importlib import import_module
from inspect import signature

import numpy as np

from solvers.arrays import Array
from solvers.catalogue import METHODS
from solvers.methods import Iterates
from solvers.objective import Objective
from solvers.result import Result, Trace
from solvers.steps import STEP_RULES
from solvers.stopping import Reason, Stopping

# Past this the squares in a norm or a penalty would overflow.
DIVERGED = 1e100


@dataclass(frozen=True)
class Plan:
    method: str = "gradient_descent"
    step: str | None = None  # None: the method's default rule
    step_size: float | None = None  # None: the rule's default size
    stopping: Stopping = Stopping()  # noqa: RUF009 (frozen)
    batch_size: int = 32
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ValueError(f"unknown method '{self.method}'")
        if self.rule not in METHODS[self.method].steps:
            raise ValueError(f"{self.method} does not take the step rule '{self.rule}'")

    @property
    def rule(self) -> str:
        return self.step or METHODS[self.method].steps[0]

    @property
    def batch(self) -> int | None:
        return {"stochastic": 1, "minibatch": self.batch_size}.get(self.method)

    def first_step(self, f: Objective) -> float:
        if self.step_size is not None:
            return self.step_size
        if self.method == "newton":
            return 1.0
        if self.batch:
            # The noise of a batch's gradient grows like √(rows / batch).
            return float(np.sqrt(min(1, self.batch / f.rows))) / f.lipschitz
        return STEP_RULES[self.rule][1](f.lipschitz)


def solve(f: Objective, start: Array, plan: Plan) -> Result:
    """Minimise f from `start` with a taught method."""
    if METHODS[plan.method].needs_gradient and not f.penalty.smooth:
        raise ValueError(f"{plan.method} needs a gradient, and the penalty has none at 0")
    name, t = METHODS[plan.method].function, plan.first_step(f)
    method = getattr(import_module(f"solvers.methods.{name}"), name)
    offered = {
        "f": f.value, "gradient": f.gradient, "hessian": f.hessian, "prox": f.penalty.prox,
        "loss_gradient": f.loss_gradient, "batch_gradient": f.batch_gradient,
        "beta": start, "t": t, "t0": t, "step": STEP_RULES[plan.rule][0],
        "n": f.rows, "size": plan.batch, "seed": plan.seed, "iterations": plan.stopping.iterations,
    }  # fmt: skip
    iterates = method(*(offered[parameter] for parameter in signature(method).parameters))
    with np.errstate(over="ignore", invalid="ignore"):
        return _follow(f, start, t, iterates, plan.stopping)


def _follow(f: Objective, beta: Array, t: float, iterates: Iterates, stop: Stopping) -> Result:
    points: list[Array] = []
    rows: list[tuple[float, float, float, float]] = []
    passes, cost = 0.0, np.inf
    reason: Reason | None = None
    while reason is None:
        before, cost, optimality = cost, f.value(beta), f.optimality(beta)
        points.append(beta)
        rows.append((cost, t, optimality, passes))
        if reason := stop.reason(len(rows) - 1, optimality, abs(before - cost), cost / f.rows):
            break
        f.passes = 0  # what the lines above spent is not the method's work
        try:
            beta, t = next(iterates)
        except FloatingPointError as stall:
            reason, t = "stalled", stall.args[0]
        else:
            passes += f.passes
            if not np.abs(beta).max() < DIVERGED:
                reason = "diverged"
            elif all(np.array_equal(beta, point) for point in points[-2:]):
                # Two points, because momentum can rest for one iteration and move on.
                reason = "stalled"
    return Result(Trace(np.array(points), *np.array(rows).T), reason, t)
