"""What a student's own functions must return at a point that no classmate has."""

from dataclasses import replace

import numpy as np

from report.course.classset.key import ITERATES, Probe
from report.studies.design import Design
from report.studies.problem import Problem
from solvers import Objective, Plan, Stopping, solve
from solvers.arrays import Array

# Of the standardised coefficients: a mistake in a penalty shows, and no probability saturates.
PROBE_LENGTH = 1.4
# Three decimals are enough, and any order of summing is far inside this.
VALUE_TOLERANCE, VALUE_RELATIVE_TOLERANCE = 6e-4, 1e-8
# An iterate may be off by this much, or by this share of the first move if that is less.
ITERATE_TOLERANCE, SHARE_OF_A_MOVE = 1e-3, 1e-2


def draw_point(design: Design, rng: np.random.Generator) -> Array:
    """A row for each class. No entry is near 0, where rounding would choose a subgradient."""
    shape = len(design.classes), len(design.terms)
    table = rng.uniform(0.5, 1, shape) * rng.choice([-1, 1], shape)
    table = table[1:] if len(table) == 2 else table
    table[:, 1:] *= PROBE_LENGTH / np.linalg.norm(table[:, 1:])
    working = table @ (design.scaling.from_original() @ design.standard.to_original()).T
    return np.array([[float(f"{value:.3g}") for value in row] for row in working])


def probe_at(problem: Problem, table: Array) -> Probe:
    loss, f = problem.loss, problem.objective
    beta = table.ravel()[-len(problem.start) :]
    point = loss.table(beta).ravel()
    paths = [
        [loss.table(b).ravel() for b in path] for path in first_iterates(f, beta, problem.plan)
    ]
    if len(point) > len(beta):  # a student may let the first class's row move too
        free = replace(problem, loss=problem.design.loss(penalised=True), start=point)
        paths += map(list, first_iterates(free.objective, point, problem.plan))
    value, move = f.value(beta), float(np.abs(paths[0][0] - point).max())
    return Probe(
        first_row=problem.design.X[0].tolist(),
        point=point.tolist(),
        objective=value,
        gradient=f.gradient(beta).tolist(),
        paths=np.array(paths).tolist(),
        tolerance=max(VALUE_TOLERANCE, VALUE_RELATIVE_TOLERANCE * value),
        path_tolerance=min(ITERATE_TOLERANCE, SHARE_OF_A_MOVE * move),
    )


def first_iterates(f: Objective, start: Array, plan: Plan) -> list[Array]:
    """The taught run's, and those of a line search that starts afresh in every iteration.

    The two often agree for some iterations, so to mark one wrong would be a matter of luck.
    """
    paths = [_iterates(f, start, plan, ITERATES)]
    if plan.rule == "backtracking":
        points = [start]
        for _ in range(ITERATES):
            points += list(_iterates(f, points[-1], plan, 1))
        paths.append(np.array(points[1:]))
    return paths


def _iterates(f: Objective, start: Array, plan: Plan, count: int) -> Array:
    """A run that stalls stays where it is."""
    visited = solve(f, start, replace(plan, stopping=Stopping(count))).trace.beta
    return visited[np.minimum(np.arange(1, count + 1), len(visited) - 1)]
