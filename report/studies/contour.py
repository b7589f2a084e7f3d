"""A smooth problem over two of its coefficients, and the paths that methods take there."""

import numpy as np

from report.facts.methods import Contour, Walk
from report.studies.excerpts import leading_coefficients
from report.studies.experiment import Experiment
from report.studies.problem import Problem
from solvers import Objective, Plan, Stopping, solve
from solvers.arrays import Array


class _Slice(Objective):
    """An objective in which only two coefficients may move."""

    def __init__(self, whole: Problem, free: list[int]) -> None:
        super().__init__(whole.loss, whole.penalty)
        self.mask = np.isin(np.arange(len(whole.start)), free)

    def gradient(self, beta: Array) -> Array:
        return super().gradient(beta) * self.mask

    def hessian(self, beta: Array) -> Array:
        return super().hessian(beta) * np.outer(self.mask, self.mask)


def contour(
    experiment: Experiment, problem: Problem, walkers: dict[str, tuple[str, str | None]]
) -> Contour:
    optimum, moving = problem.optimum, problem.loss.classes - problem.loss.fixed
    shown = leading_coefficients(experiment, moving, intercept=True)
    # The most strongly coupled pair has the most slanted contours.
    hessian = problem.objective.hessian(optimum)[np.ix_(shown, shown)]
    scale = np.sqrt(np.maximum(np.diag(hessian), 1e-300))
    coupling = np.triu(np.abs(hessian) / np.outer(scale, scale) + 1, 1)
    pair = [shown[j] for j in np.unravel_index(np.argmax(coupling), coupling.shape)]

    reach = 1 / problem.column_size[pair]
    start = optimum.copy()
    start[pair] += reach * [-1.5, 0.5]
    paths = []
    for name, (method, step) in walkers.items():
        size = 0.3 * float(reach.min()) if step == "unit_length" else None
        trace = solve(_Slice(problem, pair), start, Plan(method, step, size, Stopping(12))).trace
        paths.append(Walk(name=name, points=trace.beta[:, pair].tolist()))

    xs = optimum[pair[0]] + reach[0] * np.linspace(-1.8, 0.9, 37)
    ys = optimum[pair[1]] + reach[1] * np.linspace(-0.8, 1.1, 25)

    def height(x: float, y: float) -> float:
        beta = optimum.copy()
        beta[pair] = x, y
        return problem.objective.value(beta)

    return Contour(
        terms=[problem.names[j] for j in pair],
        optimum=optimum[pair].tolist(),
        x=xs.tolist(),
        y=ys.tolist(),
        heights=[[height(x, y) for x in xs] for y in ys],
        paths=paths,
    )
