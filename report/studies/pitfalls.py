"""Runs the classroom recipe, and measures each of its mistakes beside the remedy."""

import numpy as np

from report.studies import checks
from report.studies.classroom import (
    MOST_ITERATIONS,
    THRESHOLDS,
    recipe_objective,
    recipe_start,
    run_recipe,
)
from report.studies.experiment import Experiment
from report.studies.findings import Facts, Findings
from report.studies.plans import gradient_tolerance
from report.studies.reference import default_fit, reference_fit
from report.studies.traces import gap_floor, trace_csv, trace_facts
from solvers import Plan, Result, Stopping, solve

TABLE_HEAD = 10


def study(whole: Experiment) -> Findings:
    whole.announce("Running the classroom recipe")
    experiment = whole.demonstration
    runs = {key: run_recipe(experiment, key, threshold) for key, threshold in THRESHOLDS.items()}
    tight = gradient_tolerance(len(experiment.y))
    true_zeros = len(experiment.zero_terms(experiment.known_optimum("C")))
    facts = {
        "rows": len(experiment.y),
        "sampled": experiment is not whole,
        "lam": experiment.lam,
        "tight": tight,
        "recipe": {
            key: _ending(experiment, key, run)
            | {"threshold": THRESHOLDS[key], "trace": trace_facts(experiment, run, TABLE_HEAD)}
            for key, run in runs.items()
        },
        "mismatch": _run_on(experiment, "B", "gradient_descent", tight) | _errors(experiment),
        "kink": _run_on(experiment, "C", "subgradient", tight) | {"true_zeros": true_zeros},
        "default_penalty": _default_penalty(experiment),
        "overflow": _overflow(experiment),
    }
    tables = {
        f"classroom-{key.lower()}.csv": trace_csv(experiment, run) for key, run in runs.items()
    }
    return Findings(facts, tables)


def _ending(experiment: Experiment, problem: str, run: Result) -> Facts:
    """Where a run ended, judged by the true objective."""
    return {
        "iterations": run.iterations,
        "stop_reason": run.reason,
        "cost": run.cost,
        "optimality": run.optimality,
        "last_step": run.last_step,
        "gap": experiment.gap(problem, experiment.objective(problem).value(run.beta)),
        "zeros": len(experiment.zero_terms(run.beta)),
    }


def _run_on(experiment: Experiment, problem: str, remedy: str, tight: float) -> Facts:
    """The recipe with a tight tolerance, and the right method from the same start."""
    f = experiment.objective(problem)
    plan = Plan(remedy, stopping=Stopping(MOST_ITERATIONS, gradient=tight))
    runs = {
        "wrong": run_recipe(experiment, problem, tight),
        "right": solve(f, recipe_start(experiment), plan),
    }
    least = f.value(experiment.known_optimum(problem))
    facts: Facts = {"least": least}
    for name, run in runs.items():
        gaps = np.maximum(run.trace.best_so_far() - least, gap_floor(least))
        curve = run.trace.optimality if problem == "B" else gaps
        facts[name] = _ending(experiment, problem, run) | {"curve": curve}
    return facts


def _errors(experiment: Experiment) -> Facts:
    size = experiment.column_size
    wrong = checks.gradient_error(recipe_objective(experiment, "B"), size)
    right = checks.gradient_error(experiment.objective("B"), size)
    exposed = wrong > checks.GRADIENT_TOLERANCE >= right
    return {"wrong_error": wrong, "right_error": right, "exposed": exposed}


def _default_penalty(experiment: Experiment) -> Facts | None:
    if experiment.status("A") != "solved":
        return None
    mle = experiment.known_optimum("A")
    return {
        "default": np.abs(default_fit(experiment.X, experiment.y) - mle).max(),
        "unpenalised": np.abs(reference_fit(checks.restate(experiment, "A")).beta - mle).max(),
    }


def _overflow(experiment: Experiment) -> Facts:
    """What the textbook formula does at the first point that the line search tries."""
    f, start = experiment.objective("A"), recipe_start(experiment)
    trial = start - Plan().first_step(f) * f.gradient(start)
    signal = experiment.X @ trial
    with np.errstate(over="ignore"):
        overflowing = np.isinf(np.exp(signal))
    return {
        "largest": signal.max(),
        "limit": np.log(np.finfo(float).max),
        "rows": overflowing.sum(),
        "true_value": f.value(trial),
    }
