"""A problem's optimum and the runs of its methods, as facts."""

import numpy as np

from report.facts.core import Check, Comparison, Optimum, ProblemFacts, RunFacts
from report.studies.checks import restate
from report.studies.excerpts import listed_cells
from report.studies.experiment import Experiment
from report.studies.plans import gradient_tolerance, usual_iterations
from report.studies.problem import Problem
from report.studies.reference import Reference
from report.studies.setup import plan_facts
from report.studies.traces import trace_facts
from solvers import Plan, Result
from solvers.arrays import Array

# The taught "method", and for a penalty with a kink the "proximal" one beside it.
Runs = dict[str, tuple[Plan, Result]]
# The first iterations that a table lists. Later problems only repeat the pattern.
FIRST_TABLE_HEAD, TABLE_HEAD = 10, 6


def problem_facts(
    experiment: Experiment,
    problem: Problem,
    runs: Runs,
    reference: Reference | None,
    checks: list[Check],
) -> ProblemFacts:
    design, status = problem.design, problem.status
    cause = design.separation if status == "separated" else design.dependence
    blamed = cause.columns if cause and status != "solved" else ()
    first = problem.name == next(iter(experiment.problems))
    cells = listed_cells(experiment, problem)
    facts = ProblemFacts(
        key=problem.name,
        status=status,
        columns=[design.terms[j] for j in blamed],
        objective=problem.least if reference else None,
        optimum=_optimum(problem) if reference else None,
        method=_run_facts(problem, *runs["method"], problem.posed.taught.stop.iterations),
        trace=trace_facts(
            experiment, problem, runs["method"][1], FIRST_TABLE_HEAD if first else TABLE_HEAD
        ),
        cells=cells,
        unlisted=len(problem.start) - len(cells),
        verified=all(check["passed"] for check in checks),
    )
    if "proximal" in runs:
        facts["proximal"] = _run_facts(problem, *runs["proximal"], None)
        facts["proximal_trace"] = trace_facts(experiment, problem, runs["proximal"][1], TABLE_HEAD)
    if reference:
        facts["sklearn"] = Comparison(
            solver=reference.solver,
            coef=problem.table(reference.beta).tolist(),
            objective=restate(problem).value(reference.beta),
            difference=_distance(problem, reference.beta),
            settled=all(check["kind"] != "sklearn_not_better" for check in checks),
        )
    if status == "solved":
        facts["coef"] = problem.loss.table(problem.optimum).tolist()
        facts["coef_raw"] = design.scaling.in_original(problem.loss.table(problem.optimum)).tolist()
    unpenalised = experiment.first_with("none")
    # Against a reference class, coefficients mean something else than they do under a penalty.
    comparable = unpenalised and unpenalised.status == "solved" and unpenalised.loss is problem.loss
    if unpenalised and comparable and not problem.penalty.absent:
        larger = np.abs(problem.optimum) > np.abs(unpenalised.optimum) + 1e-9
        facts["grown"] = [design.terms[j] for j in np.flatnonzero(larger * problem.penalisable)]
    return facts


def _optimum(problem: Problem) -> Optimum:
    beta, f = problem.optimum, problem.objective
    condition = None  # of the Hessian, which sets the pace of first-order methods
    if problem.l2 or not problem.design.dependence:
        with np.errstate(divide="ignore", invalid="ignore"):
            condition = float(np.divide(*problem.curvatures[::-1]))
    return Optimum(
        coef=problem.loss.table(beta).tolist(),
        loss=problem.loss.value(beta),
        loss_gradient=problem.loss.table(f.loss_gradient(beta)).tolist(),
        norm=float(np.linalg.norm(beta * problem.penalisable)),
        zeros=[] if problem.penalty.smooth else problem.zero_terms(beta),
        condition=condition,
    )


def _distance(problem: Problem, beta: Array) -> float:
    return float(np.abs(problem.table(beta) - problem.loss.table(problem.optimum)).max())


def _run_facts(problem: Problem, plan: Plan, run: Result, chosen_cap: int | None) -> RunFacts:
    small_gradient = run.optimality < gradient_tolerance(len(problem.design.y))
    unique = problem.status == "solved"
    return {
        **plan_facts(problem, plan),
        "iterations": run.iterations,
        "stop_reason": run.reason,
        "cap_lowered": not chosen_cap and plan.stopping.iterations < usual_iterations(plan.method),
        # A small gradient is no convergence when there is nothing to converge to.
        "converged": small_gradient and problem.has_optimum,
        "coef": problem.table(run.beta).tolist(),
        "best_iteration": run.best,
        "first_objective": float(run.trace.cost[0]),
        "objective": run.cost,
        "optimality": run.optimality,
        "last_step": float(run.last_step),
        "gap": problem.gap(run.cost),
        "distance": _distance(problem, run.beta) if unique else None,
        "norm": float(np.linalg.norm(run.beta)),
        "rises": int(np.sum(np.diff(run.trace.cost) > 1e-13 * run.cost)),  # beyond rounding
        "zeros": problem.zero_terms(run.beta),
    }
