"""The race of the methods."""

from report.facts import Findings
from report.facts.methods import MethodsFacts, Race, Runner
from report.messages import progress
from report.storage.spreadsheet import csv_text
from report.studies.contour import Slice, contour
from report.studies.experiment import Experiment
from report.studies.problem import Problem
from report.studies.step_sizes import step_sizes, steps_csv
from solvers import Plan, Stopping
from solvers.guarantees import guaranteed_gap

PASSES = 40
# By name, each runner's method and step rule.
Entries = dict[str, tuple[str, str | None]]
SMOOTH_RUNNERS: Entries = {
    "fixed": ("gradient_descent", "fixed"),
    "unit_length": ("gradient_descent", "unit_length"),
    "minibatch": ("minibatch", None),
    "stochastic": ("stochastic", None),
    "accelerated": ("accelerated", None),
    "newton": ("newton", None),
}
L1_RUNNERS: Entries = {name: (name, None) for name in ("subgradient", "ista", "fista")}
WALKERS = {name: SMOOTH_RUNNERS[name] for name in ("fixed", "unit_length", "accelerated", "newton")}


def study(whole: Experiment) -> Findings[MethodsFacts]:
    progress("Racing the methods")
    experiment = whole.demonstration
    problems = experiment.problems.values()
    smooth = next((p for p in problems if p.penalty.smooth and p.status == "solved"), None)
    kinked = next((p for p in problems if not p.penalty.smooth), None)
    plane = Slice(experiment, smooth) if smooth else None
    facts = MethodsFacts(
        rows=len(experiment.design.y),
        sampled=experiment is not whole,
        lam=experiment.lam,
        passes=PASSES,
        batch_size=Plan().batch_size,
        smooth=_race(smooth, SMOOTH_RUNNERS) if smooth else None,
        l1=_race(kinked, L1_RUNNERS) if kinked else None,
        contour=contour(plane, WALKERS) if plane else None,
        steps=step_sizes(plane) if plane else None,
    )
    rows = [
        [race["problem"], runner["name"], passes, gap]
        for race in filter(None, (facts["smooth"], facts["l1"]))
        for runner in race["runners"]
        for passes, gap in zip(runner["passes"], runner["gaps"], strict=True)
    ]
    tables = {"race.csv": csv_text([["problem", "method", "passes", "gap"], *rows])}
    if facts["steps"]:
        tables["steps.csv"] = steps_csv(facts["steps"])
    return {"facts": facts, "tables": tables}


def _race(problem: Problem, entries: Entries) -> Race:
    runners = [_runner(problem, name, *entry) for name, entry in entries.items()]
    ranked = sorted(runners, key=lambda runner: (runner["gap"], runner["passes"][-1]))
    return Race(
        problem=problem.name,
        runners=runners,
        by_name={runner["name"]: runner for runner in runners},
        first=ranked[0],
        last=ranked[-1],
    )


def _runner(problem: Problem, name: str, method: str, step: str | None) -> Runner:
    f = problem.objective
    plan = Plan(method, step, stopping=Stopping(PASSES, gradient=1e-9 * f.rows), seed=problem.seed)
    trace = problem.solve(plan).trace
    within = trace.passes <= PASSES + 1e-6
    gaps = problem.visible_gaps(trace.cost[within])
    bound = guaranteed_gap(f, plan, trace, problem.optimum)
    return Runner(
        name=name,
        step_size=plan.first_step(f),
        passes=trace.passes[within].tolist(),
        iterations=int(within.sum()) - 1,
        gaps=gaps.tolist(),
        gap=float(gaps.min()),
        exact=bool(gaps.min() <= problem.gap_floor),
        bound=bound.tolist() if bound is not None and len(bound) else None,
    )
