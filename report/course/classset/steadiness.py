"""Ends a taught run before rounding errors can steer it.

On ill-conditioned data a method can be chaotic: two correct programs that round differently
drift apart and never meet again. No tolerance could mark that, so the worksheet asks for less.
"""

from dataclasses import replace

import msgspec
import numpy as np

from report.course.classset.tolerances import coef_tolerance
from report.errors import InputError
from report.settings import ProblemSettings
from report.studies.problem import Problem

# A relative change of the step that stands for rounding, and is far larger.
NUDGE = 1e-12
# How far the nudge may move the answer, and any point of a shortened run, in tolerances.
SAME_END, SAME_PATH = 1e-2, 1e-3


def steadied(problem: Problem) -> ProblemSettings:
    """The problem's settings, with a lower cap on the iterations if they need one."""
    chosen, f, plan = problem.posed.taught, problem.objective, problem.plan
    nudged = replace(plan, step_size=plan.first_step(f) * (1 + NUDGE))
    run, twin = problem.run, problem.solve(nudged)
    tolerance = coef_tolerance(problem)
    last = run.iterations
    if (np.abs(run.beta - twin.beta) > SAME_END * tolerance).any():
        both = min(run.iterations, twin.iterations) + 1
        apart = np.abs(run.trace.beta[:both] - twin.trace.beta[:both]) > SAME_PATH * tolerance
        last = int(np.argmax(np.r_[apart.any(axis=1), True])) - 1
    if run.reason == "diverged" or np.argmin(run.trace.cost[: last + 1]) == 0:
        raise InputError(
            f"{plan.method} makes no progress on problem {problem.name}, so its result cannot be "
            f"marked. Lower `step_size` or tighten `stop` under [solver.{problem.name}]."
        )
    if last == run.iterations:
        return chosen
    stop = msgspec.structs.replace(chosen.stop, iterations=last)
    return msgspec.structs.replace(chosen, stop=stop)
