"""A smooth problem over two of its coefficients, and the paths that methods take there."""

import numpy as np

from report.facts.methods import Contour, Walk
from report.studies.problem import Problem
from solvers import Objective, Plan, Stopping, solve
from solvers.arrays import Array
from solvers.losses.logistic import softplus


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
    problem: Problem, shown: list[int], walkers: dict[str, tuple[str, str | None]]
) -> Contour:
    design, optimum = problem.design, problem.optimum
    # The most strongly coupled pair has the most slanted contours.
    hessian = problem.objective.hessian(optimum)[np.ix_(shown, shown)]
    scale = np.sqrt(np.maximum(np.diag(hessian), 1e-300))
    coupling = np.triu(np.abs(hessian) / np.outer(scale, scale) + 1, 1)
    pair = [shown[j] for j in np.unravel_index(np.argmax(coupling), coupling.shape)]

    reach = 1 / design.column_size[pair]
    start = optimum.copy()
    start[pair] += reach * [-1.5, 0.5]
    paths = []
    for name, (method, step) in walkers.items():
        size = 0.3 * float(reach.min()) if step == "unit_length" else None
        trace = solve(_Slice(problem, pair), start, Plan(method, step, size, Stopping(12))).trace
        paths.append(Walk(name=name, points=trace.beta[:, pair].tolist()))

    xs = optimum[pair[0]] + reach[0] * np.linspace(-1.8, 0.9, 37)
    ys = optimum[pair[1]] + reach[1] * np.linspace(-0.8, 1.1, 25)
    rest = optimum.copy()
    rest[pair] = 0
    offset, (u, v) = design.X @ rest, design.X[:, pair].T
    lam = problem.l2 * problem.penalisable[pair]
    heights = [
        softplus((1 - 2 * design.y) * (offset + y * v + np.outer(xs, u))).sum(axis=1)
        + (lam[0] * xs**2 + lam[1] * y**2) / 2
        for y in ys
    ]
    return Contour(
        terms=[design.terms[j] for j in pair],
        optimum=optimum[pair].tolist(),
        x=xs.tolist(),
        y=ys.tolist(),
        heights=np.array(heights).tolist(),
        paths=paths,
    )
