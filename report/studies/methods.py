"""The race of the methods, and their paths over two coefficients."""

import numpy as np

from report.spreadsheet import csv_text
from report.studies.experiment import Experiment
from report.studies.findings import Facts, Findings
from report.studies.traces import gap_floor
from solvers import Objective, Plan, Stopping, solve
from solvers.arrays import Array
from solvers.guarantees import guaranteed_gap
from solvers.loss import softplus

PASSES = 40
SMOOTH_RUNNERS = {
    "fixed": ("gradient_descent", "fixed"),
    "unit_length": ("gradient_descent", "unit_length"),
    "minibatch": ("minibatch", None),
    "stochastic": ("stochastic", None),
    "accelerated": ("accelerated", None),
    "newton": ("newton", None),
}
L1_RUNNERS = {name: (name, None) for name in ("subgradient", "ista", "fista")}
WALKERS = ("fixed", "unit_length", "accelerated", "newton")


def study(whole: Experiment) -> Findings:
    whole.announce("Racing the methods")
    experiment = whole.demonstration
    smooth = "A" if experiment.status("A") == "solved" else "B"
    races = [_race(experiment, smooth, SMOOTH_RUNNERS), _race(experiment, "C", L1_RUNNERS)]
    rows = [
        [race["problem"], runner["name"], passes, gap]
        for race in races
        for runner in race["runners"]
        for passes, gap in zip(runner["passes"].tolist(), runner["gaps"].tolist(), strict=True)
    ]
    facts = {
        "rows": len(experiment.y),
        "sampled": experiment is not whole,
        "lam": experiment.lam,
        "passes": PASSES,
        "batch_size": Plan().batch_size,
        "smooth": races[0],
        "l1": races[1],
        "contour": _contour(experiment, smooth),
    }
    return Findings(facts, {"race.csv": csv_text([["problem", "method", "passes", "gap"], *rows])})


def _race(experiment: Experiment, problem: str, entries: Facts) -> Facts:
    f, optimum = experiment.objective(problem), experiment.known_optimum(problem)
    least, seed = f.value(optimum), experiment.settings.model.seed
    floor = gap_floor(least)
    runners = []
    for name, (method, step) in entries.items():
        plan = Plan(method, step, stopping=Stopping(PASSES, gradient=1e-9 * f.rows), seed=seed)
        trace = solve(f, experiment.start, plan).trace
        within = trace.passes <= PASSES + 1e-6
        gaps = np.maximum(trace.cost[within] - least, floor)
        bound = guaranteed_gap(f, plan, trace, optimum)
        runners.append({
            "name": name,
            "step_size": plan.first_step(f),
            "passes": trace.passes[within],
            "iterations": int(within.sum()) - 1,
            "gaps": gaps,
            "gap": gaps.min(),
            "exact": gaps.min() <= floor,
            "bound": bound if bound is not None and len(bound) else None,
        })  # fmt: skip
    ranked = sorted(runners, key=lambda runner: (runner["gap"], runner["passes"][-1]))
    return {
        "problem": problem,
        "runners": runners,
        "by_name": {runner["name"]: runner for runner in runners},
        "first": ranked[0],
        "last": ranked[-1],
    }


class _Slice(Objective):
    """An objective in which only two coefficients may move."""

    def __init__(self, whole: Objective, free: list[int]) -> None:
        super().__init__(whole.loss, whole.penalty)
        self.mask = np.isin(np.arange(len(whole.penalty.lam)), free)

    def gradient(self, beta: Array) -> Array:
        return super().gradient(beta) * self.mask

    def hessian(self, beta: Array) -> Array:
        return super().hessian(beta) * np.outer(self.mask, self.mask)


def _contour(experiment: Experiment, problem: str) -> Facts:
    f, optimum = experiment.objective(problem), experiment.known_optimum(problem)
    # The most strongly coupled pair has the most slanted contours.
    shown = experiment.leading
    hessian = f.hessian(optimum)[np.ix_(shown, shown)]
    scale = np.sqrt(np.maximum(np.diag(hessian), 1e-300))
    coupling = np.triu(np.abs(hessian) / np.outer(scale, scale) + 1, 1)
    pair = [shown[j] for j in np.unravel_index(np.argmax(coupling), coupling.shape)]

    reach = 1 / experiment.column_size[pair]
    start = optimum.copy()
    start[pair] += reach * [-1.5, 0.5]
    paths = []
    for name in WALKERS:
        method, step = SMOOTH_RUNNERS[name]
        size = 0.3 * float(reach.min()) if step == "unit_length" else None
        trace = solve(_Slice(f, pair), start, Plan(method, step, size, Stopping(12))).trace
        paths.append({"name": name, "points": trace.beta[:, pair]})

    xs = optimum[pair[0]] + reach[0] * np.linspace(-1.8, 0.9, 37)
    ys = optimum[pair[1]] + reach[1] * np.linspace(-0.8, 1.1, 25)
    rest = optimum.copy()
    rest[pair] = 0
    offset, (u, v) = experiment.X @ rest, experiment.X[:, pair].T
    lam = f.penalty.curvature()[pair]
    heights = [
        softplus(f.loss.flip * (offset + y * v + np.outer(xs, u))).sum(axis=1)
        + (lam[0] * xs**2 + lam[1] * y**2) / 2
        for y in ys
    ]
    return {
        "terms": [experiment.terms[j] for j in pair],
        "optimum": optimum[pair],
        "x": xs,
        "y": ys,
        "heights": np.array(heights),
        "paths": paths,
    }
