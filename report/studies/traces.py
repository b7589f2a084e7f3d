"""A trace as the report shows it (shortened) and as tables/ holds it (whole)."""

import numpy as np

from report.facts.core import TraceFacts
from report.storage.spreadsheet import csv_text
from report.studies.excerpts import leading_coefficients, panels
from report.studies.experiment import Experiment
from report.studies.problem import Problem
from solvers import Result

EVERY_ITERATION_UP_TO = 40
LATER_POINTS = 60


def trace_file(problem: Problem, stem: str = "trace") -> str:
    return f"{stem}-{problem.posed.chapter}.csv"


def trace_facts(
    experiment: Experiment, problem: Problem, run: Result, head: int, stem: str = "trace"
) -> TraceFacts:
    """Points for the figure, and rows for a table that starts with `head` iterations."""
    trace, last, loss, width = run.trace, run.iterations, problem.loss, len(problem.design.terms)
    shown = leading_coefficients(experiment, loss.classes - loss.fixed, intercept=True)
    later = np.geomspace(EVERY_ITERATION_UP_TO, max(last, EVERY_ITERATION_UP_TO), LATER_POINTS)
    points = np.unique(np.minimum(np.r_[:EVERY_ITERATION_UP_TO, later.round().astype(int)], last))
    points = np.union1d(points, [run.best, min(100, last)])
    listed = sorted({*range(min(head, last + 1)), *(k for k in (100,) if k < last), run.best, last})
    return {
        "csv": trace_file(problem, stem),
        "indices": shown,
        "terms": [problem.names[j] for j in shown],
        "subscripts": [
            f"{j // width + loss.fixed},{j % width}" if loss.classes > 2 else str(j) for j in shown
        ],
        "panels": panels(experiment, trace.beta[points], intercept=True),
        "best": run.best,
        "optimum": _optimum(experiment, problem, run, shown) if problem.has_optimum else None,
        "k": points.tolist(),
        "cost": trace.cost[points].tolist(),
        "gap": problem.visible_gaps(trace.cost[points]).tolist() if problem.has_optimum else None,
        "step": trace.step[points].tolist(),
        "coef": trace.beta[points][:, shown].tolist(),
        "rows": [
            {
                "k": k,
                "after_gap": k > 0 and k - 1 not in listed,
                "cost": float(trace.cost[k]),
                "step": float(trace.step[k]),
                "coef": trace.beta[k, shown].tolist(),
            }
            for k in listed
        ],
    }


def _optimum(
    experiment: Experiment, problem: Problem, run: Result, shown: list[int]
) -> list[list[float]]:
    optimum = problem.optimum.copy()
    if not problem.loss.fixed and not problem.penalty.on_intercept:
        # All classes' intercepts can shift together, and a run keeps the shift that it began with.
        intercepts = slice(None, None, len(problem.design.terms))
        optimum[intercepts] += np.mean(run.beta[intercepts] - optimum[intercepts])
    each = panels(experiment, optimum[None], intercept=True)
    return [panel["coef"][0] for panel in each] or [optimum[shown].tolist()]


def optimum_csvs(traces: dict[tuple[str, str], TraceFacts]) -> dict[str, str]:
    """What the runs, by problem and kind, are measured against."""
    gaps: list[list[object]] = [["problem", "run", "iteration", "gap"]]
    optima: list[list[object]] = [["problem", "run", "class", "term", "coef"]]
    for key, trace in traces.items():
        if trace["gap"] and trace["optimum"]:
            gaps += ([*key, k, gap] for k, gap in zip(trace["k"], trace["gap"], strict=True))
            groups = [(p["name"], p["terms"]) for p in trace["panels"]] or [("", trace["terms"])]
            for (name, terms), optimum in zip(groups, trace["optimum"], strict=True):
                optima += ([*key, name, *cell] for cell in zip(terms, optimum, strict=True))
    return {"gaps.csv": csv_text(gaps), "optima.csv": csv_text(optima)}


def trace_csv(terms: list[str], run: Result) -> str:
    trace = run.trace
    numbers = np.column_stack([trace.cost, trace.step, trace.optimality, trace.beta]).tolist()
    header = ["iteration", "cost", "step", "optimality", *terms]
    return csv_text([header, *([k, *row] for k, row in enumerate(numbers))])
