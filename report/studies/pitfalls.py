"""Runs the classroom recipe, and measures each of its mistakes beside the remedy."""

import numpy as np

from report.facts import Findings
from report.facts.pitfalls import (
    DefaultPenalty,
    Ending,
    Kink,
    LongRun,
    Mismatch,
    Overflow,
    PitfallsFacts,
    RecipeRun,
    Stall,
)
from report.messages import progress
from report.studies import checks
from report.studies.classroom import (
    MOST_ITERATIONS,
    THRESHOLDS,
    recipe_objective,
    recipe_start,
    run_recipe,
)
from report.studies.experiment import Experiment
from report.studies.plans import gradient_tolerance
from report.studies.problem import Problem
from report.studies.reference import default_fit, reference_fit
from report.studies.traces import trace_csv, trace_facts
from solvers import Plan, Result, Stopping, solve

TABLE_HEAD = 10


def study(whole: Experiment) -> Findings[PitfallsFacts]:
    progress("Running the classroom recipe")
    experiment = whole.demonstration
    tight = gradient_tolerance(len(experiment.design.y))
    unpenalised, ridge, lasso = posed = list(map(experiment.first_with, THRESHOLDS))
    recipe: dict[str, RecipeRun] = {}
    tables = {}
    for problem in filter(None, posed):
        run = run_recipe(problem, threshold := THRESHOLDS[problem.posed.penalty])
        trace = trace_facts(experiment, problem, run, TABLE_HEAD, "classroom")
        recipe[problem.name] = {**_ending(problem, run), "threshold": threshold, "trace": trace}
        tables[trace["csv"]] = trace_csv(problem.names, run)
    facts = PitfallsFacts(
        rows=len(experiment.design.y),
        sampled=experiment is not whole,
        lam=experiment.lam,
        tight=tight,
        recipe=recipe,
        mismatch=_mismatch(ridge, tight) if ridge else None,
        kink=_kink(lasso, tight) if lasso else None,
        default_penalty=_default_penalty(unpenalised) if unpenalised else None,
        overflow=_overflow(experiment.any_with("none")),
    )
    return {"facts": facts, "tables": tables}


def _ending(problem: Problem, run: Result) -> Ending:
    """Where a run ended, judged by the true objective."""
    return Ending(
        iterations=run.iterations,
        stop_reason=run.reason,
        cost=run.cost,
        optimality=run.optimality,
        last_step=float(run.last_step),
        gap=problem.gap(problem.objective.value(run.beta)),
        zeros=len(problem.zero_terms(run.beta)),
    )


def _run_on(problem: Problem, remedy: str, tight: float) -> Stall:
    """The recipe with a tight tolerance, and the right method from the same start."""

    def long_run(run: Result) -> LongRun:
        gaps = problem.visible_gaps(run.trace.best_so_far())
        curve = run.trace.optimality if problem.penalty.smooth else gaps
        return {**_ending(problem, run), "curve": curve.tolist()}

    plan = Plan(remedy, stopping=Stopping(MOST_ITERATIONS, gradient=tight))
    return Stall(
        problem=problem.name,
        smooth=problem.penalty.smooth,
        least=problem.least,
        wrong=long_run(run_recipe(problem, tight)),
        right=long_run(solve(problem.objective, recipe_start(problem), plan)),
    )


def _mismatch(problem: Problem, tight: float) -> Mismatch:
    wrong, right = (
        checks.gradient_error(f, problem.column_size)
        for f in (recipe_objective(problem), problem.objective)
    )
    return {
        **_run_on(problem, "gradient_descent", tight),
        "wrong_error": wrong,
        "right_error": right,
        "exposed": wrong > checks.GRADIENT_TOLERANCE >= right,
    }


def _kink(problem: Problem, tight: float) -> Kink:
    zeros = len(problem.zero_terms(problem.optimum))
    return {**_run_on(problem, "subgradient", tight), "true_zeros": zeros}


def _default_penalty(problem: Problem) -> DefaultPenalty | None:
    if problem.status != "solved":
        return None
    fits = (
        problem.loss.vector(default_fit(problem.design.X, problem.design.y)),
        reference_fit(checks.restate(problem)).beta,
    )
    default, unpenalised = (float(np.abs(beta - problem.optimum).max()) for beta in fits)
    return DefaultPenalty(default=default, unpenalised=unpenalised)


def _overflow(problem: Problem) -> Overflow:
    """What the textbook formula does at the first point that the line search tries."""
    f, start = problem.objective, recipe_start(problem)
    trial = start - Plan().first_step(f) * f.gradient(start)
    signal = problem.design.X @ problem.loss.table(trial).T
    with np.errstate(over="ignore"):
        overflowing = np.isinf(np.exp(signal)).reshape(len(signal), -1).any(axis=1)
    return Overflow(
        largest=float(signal.max()),
        limit=float(np.log(np.finfo(float).max)),
        rows=int(overflowing.sum()),
        true_value=f.value(trial),
    )
