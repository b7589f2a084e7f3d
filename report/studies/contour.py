"""A smooth problem over two of its coefficients, and the paths that methods take there."""

import numpy as np

from report.facts.methods import Contour, Walk
from report.studies.excerpts import leading_coefficients
from report.studies.experiment import Experiment
from report.studies.problem import Problem
from solvers import Objective, Plan, Stopping, solve
from solvers.arrays import Array


class Slice(Objective):
    """An objective in which only two coefficients may move. The others stay at the optimum."""

    def __init__(self, experiment: Experiment, problem: Problem) -> None:
        super().__init__(problem.loss, problem.penalty)
        self.problem, moving = problem, problem.loss.classes - problem.loss.fixed
        shown = leading_coefficients(experiment, moving, intercept=True)
        # The most strongly coupled pair has the most slanted contours.
        whole = problem.objective.hessian(problem.optimum)
        hessian = whole[np.ix_(shown, shown)]
        scale = np.sqrt(np.maximum(np.diag(hessian), 1e-300))
        coupling = np.triu(np.abs(hessian) / np.outer(scale, scale) + 1, 1)
        self.pair = [shown[j] for j in np.unravel_index(np.argmax(coupling), coupling.shape)]
        self.mask = np.isin(np.arange(len(problem.start)), self.pair)
        self.terms = [problem.names[j] for j in self.pair]
        self.optimum = problem.optimum[self.pair]
        self.curvature = whole[np.ix_(self.pair, self.pair)]
        self.reach = 1 / problem.column_size[self.pair]
        self.start = self.optimum + self.reach * [-1.5, 0.5]

    def at(self, point: Array) -> Array:
        """All coefficients, given the two."""
        beta = self.problem.optimum.copy()
        beta[self.pair] = point
        return beta

    def gradient(self, beta: Array) -> Array:
        return super().gradient(beta) * self.mask

    def hessian(self, beta: Array) -> Array:
        return super().hessian(beta) * np.outer(self.mask, self.mask)


def contour(plane: Slice, walkers: dict[str, tuple[str, str | None]]) -> Contour:
    paths = []
    for name, (method, step) in walkers.items():
        size = 0.3 * float(plane.reach.min()) if step == "unit_length" else None
        trace = solve(plane, plane.at(plane.start), Plan(method, step, size, Stopping(12))).trace
        paths.append(Walk(name=name, points=trace.beta[:, plane.pair].tolist()))

    xs = plane.optimum[0] + plane.reach[0] * np.linspace(-1.8, 0.9, 37)
    ys = plane.optimum[1] + plane.reach[1] * np.linspace(-0.8, 1.1, 25)
    return Contour(
        terms=plane.terms,
        optimum=plane.optimum.tolist(),
        x=xs.tolist(),
        y=ys.tolist(),
        heights=[[plane.value(plane.at(np.array([x, y]))) for x in xs] for y in ys],
        paths=paths,
    )
