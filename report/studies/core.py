"""The study that every build runs: the data, problems A, B and C, and their checks."""

import platform
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
import scipy
import sklearn

from report import __version__
from report.settings import MethodSettings
from report.spreadsheet import csv_text, records_csv
from report.studies import checks
from report.studies.description import describe_data
from report.studies.experiment import PROBLEMS, Experiment
from report.studies.findings import Facts, Findings, plain
from report.studies.plans import gradient_tolerance, make_plan, taught_plan
from report.studies.reference import Reference, reference_fit
from report.studies.traces import trace_csv, trace_facts
from solvers import Plan, Result, solve
from solvers.steps import SHRINK, SUFFICIENT

TABLE_HEAD = {"A": 10, "B": 6, "C": 6}


def study(experiment: Experiment) -> Findings:
    experiment.announce("Solving A, B and C")
    solvable = [problem for problem in PROBLEMS if experiment.optimum(problem) is not None]
    plans = {problem: taught_plan(experiment, problem) for problem in PROBLEMS}
    plans["proximal"] = make_plan(experiment, "ista", MethodSettings())
    runs = {}
    # scikit-learn releases the interpreter lock, so on a large table it uses the other core.
    with ThreadPoolExecutor(1) as pool:
        fits = pool.map(reference_fit, [checks.restate(experiment, p) for p in solvable])
        for name, plan in plans.items():
            problem = name if name in PROBLEMS else "C"
            if experiment.X.size > 1e6:
                experiment.announce(f"Running {plan.method} on {problem}")
            runs[name] = solve(experiment.objective(problem), experiment.start, plan)
        experiment.announce("Checking against scikit-learn")
        references = dict(zip(solvable, fits, strict=True))

    problems, verdicts = {}, list(checks.check_certificates(experiment))
    for problem in PROBLEMS:
        plan, run = plans[problem], runs[problem]
        problems[problem] = _problem_facts(experiment, problem, references.get(problem)) | {
            "method": _method_facts(experiment, problem, plan, run),
            "trace": trace_facts(experiment, run, TABLE_HEAD[problem]),
        }
        if problem in references:
            verdicts += checks.check_optimum(experiment, problem, references[problem])
        error = checks.gradient_error(experiment.objective(problem), experiment.column_size)
        verdicts.append(checks.check(problem, "gradient", error, checks.GRADIENT_TOLERANCE))
        verdicts.append(checks.check_method(experiment, problem, plan, run, "method"))
    proximal = plans["proximal"], runs["proximal"]
    problems["C"]["proximal"] = _method_facts(experiment, "C", *proximal)
    verdicts.append(checks.check_method(experiment, "C", *proximal, "proximal"))
    for problem, facts in problems.items():
        own = {v["kind"]: v["passed"] for v in verdicts if v["problem"] == problem}
        facts["verified"] = all(own.values())
        if problem in references:
            facts["sklearn"]["settled"] = "sklearn_not_better" not in own

    tables = {f"trace-{name.lower()}.csv": trace_csv(experiment, run) for name, run in runs.items()}
    tables["coefficients.csv"] = _coefficient_csv(experiment, problems)
    data = describe_data(experiment)
    tables["features.csv"] = records_csv(plain(data["features"]))
    facts = {
        "data": data,
        "setup": _setup_facts(experiment),
        "problems": problems,
        "checks": verdicts,
    }
    return Findings(facts, tables)


def _setup_facts(experiment: Experiment) -> Facts:
    model = experiment.settings.model
    return {
        "lam": experiment.lam,
        "lam_chosen": model.lam is not None,
        "lam_max": experiment.lam_max,
        "penalise_intercept": model.penalise_intercept,
        "scaling": model.scaling,
        "start": experiment.settings.solver.start,
        "seed": model.seed,
        "methods": {p: _plan_facts(experiment, p, taught_plan(experiment, p)) for p in PROBLEMS},
        "lipschitz": experiment.loss.lipschitz,
        "shrink": SHRINK,
        "sufficient": SUFFICIENT,
        "versions": {
            "logitlab": __version__,
            "Python": platform.python_version(),
            "NumPy": np.__version__,
            "SciPy": scipy.__version__,
            "scikit-learn": sklearn.__version__,
        },
    }


def _problem_facts(experiment: Experiment, problem: str, reference: Reference | None) -> Facts:
    status, beta = experiment.status(problem), experiment.optimum(problem)
    cause = experiment.separation if status == "separated" else experiment.dependence
    blamed = cause.columns if cause and status != "solved" else ()
    facts: Facts = {
        "key": problem,
        "status": status,
        "columns": [experiment.terms[j] for j in blamed],
        "objective": None,
        "optimum": None,
    }
    if beta is None or reference is None:
        return facts
    f = experiment.objective(problem)
    raw = experiment.scaling.to_original() @ beta
    facts["objective"] = f.value(beta)
    if status == "solved":
        facts |= {"coef": beta, "coef_raw": raw}
    penalised = experiment.strengths > 0
    facts["optimum"] = {
        "coef": beta,
        "loss": experiment.loss.value(beta),
        "loss_gradient": f.loss_gradient(beta),
        "norm": np.linalg.norm(beta[penalised]),
        "zeros": [term for term, value in zip(experiment.terms, beta, strict=True) if value == 0
                  and problem == "C" and (term != experiment.terms[0] or penalised[0])],
        "condition": _hessian_condition(experiment, problem),
    }  # fmt: skip
    facts["sklearn"] = {
        "solver": reference.solver,
        "coef": reference.beta,
        "objective": checks.restate(experiment, problem).value(reference.beta),
        "difference": np.abs(beta - reference.beta).max(),
    }
    if problem == "B" and experiment.status("A") == "solved":
        unpenalised = experiment.known_optimum("A")
        grown = np.flatnonzero((np.abs(beta) > np.abs(unpenalised)) & penalised)
        facts["grown"] = [experiment.terms[j] for j in grown]
    return facts


def _hessian_condition(experiment: Experiment, problem: str) -> float | None:
    """At the optimum, where it sets the pace of first-order methods. None if it is singular."""
    if experiment.dependence and problem != "B":
        return None
    hessian = experiment.objective(problem).hessian(experiment.known_optimum(problem))
    return float(np.linalg.cond(np.nan_to_num(hessian)))  # a broken fit is for the checks to report


def _plan_facts(experiment: Experiment, problem: str, plan: Plan) -> Facts:
    return {
        "name": plan.method,
        "step": plan.rule,
        "step_size": plan.first_step(experiment.objective(problem)),
        "batch_size": plan.batch,
        "stop": asdict(plan.stopping),
    }


def _method_facts(experiment: Experiment, problem: str, plan: Plan, run: Result) -> Facts:
    f, optimum = experiment.objective(problem), experiment.optimum(problem)
    small_gradient = run.optimality < gradient_tolerance(len(experiment.y))
    only_optimum = optimum if experiment.status(problem) == "solved" else None
    rounding = 1e-13 * run.cost
    return {
        **_plan_facts(experiment, problem, plan),
        "iterations": run.iterations,
        "stop_reason": run.reason,
        # A small gradient is no convergence when there is nothing to converge to.
        "converged": small_gradient and optimum is not None,
        "coef": run.beta,
        "best_iteration": run.best,
        "first_objective": run.trace.cost[0],
        "objective": run.cost,
        "optimality": run.optimality,
        "last_step": run.last_step,
        "gap": None if optimum is None else max(0.0, run.cost - f.value(optimum)),
        "distance": None if only_optimum is None else np.abs(run.beta - only_optimum).max(),
        "norm": np.linalg.norm(run.beta),
        "rises": np.sum(np.diff(run.trace.cost) > rounding),
        "zeros": [
            experiment.terms[j]
            for j in np.flatnonzero((run.beta == 0) & (experiment.strengths > 0))
        ],
    }


def _coefficient_csv(experiment: Experiment, problems: Facts) -> str:
    columns = {
        f"{key}_{units}": problem[units].tolist()
        for units in ("coef", "coef_raw")
        for key, problem in problems.items()
        if units in problem
    }
    return csv_text([["term", *columns], *zip(experiment.terms, *columns.values(), strict=True)])
