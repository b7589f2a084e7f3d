"""Turns the solver settings into plans, with budgets that count work and never seconds."""

import math

from report.settings import MethodSettings
from solvers import Plan, Stopping

# In cells of X visited, for one method on one problem.
WORK_BUDGET = 2e9
# What the interpreter spends on one batch, in the same unit.
BATCH_OVERHEAD = 20_000
# In coefficients recorded, since the whole trace is written out.
TRACE_BUDGET = 200_000
MOST_ITERATIONS = 2000
# These have no test that they are done, so they use up what they get, and get half.
MOST_ITERATIONS_WITHOUT_TEST = {"subgradient": 500, "minibatch": 200, "stochastic": 50}


def gradient_tolerance(rows: int) -> float:
    """About 1e-7 a row: any tighter, and backtracking would compare rounding errors."""
    return float(f"1e{round(math.log10(rows)) - 7}")


def usual_iterations(method: str) -> int:
    """The default cap on a table small enough for the budgets not to matter."""
    return MOST_ITERATIONS_WITHOUT_TEST.get(method, MOST_ITERATIONS)


def make_plan(shape: tuple[int, ...], method: str, chosen: MethodSettings, seed: int) -> Plan:
    rows, terms = shape
    work = float(rows * terms)
    if batch := Plan(method, batch_size=chosen.batch_size).batch:
        work += rows / batch * BATCH_OVERHEAD
    if method == "newton":
        work *= 1 + terms / 20
    most = usual_iterations(method)
    affordable = WORK_BUDGET / work / (2 if method in MOST_ITERATIONS_WITHOUT_TEST else 1)
    budget = max(3 if batch else 20, int(min(most, affordable, TRACE_BUDGET / terms)))

    stop = chosen.stop
    unset = stop.gradient is None and stop.change is None and stop.error is None
    gradient = gradient_tolerance(rows) if unset else stop.gradient
    return Plan(
        method,
        chosen.step,
        chosen.step_size,
        Stopping(stop.iterations or budget, gradient, stop.change, stop.error, stop.combine),
        chosen.batch_size,
        seed,
    )
