"""The settings in force, the optima and the runs of the methods, as facts."""

import platform
from dataclasses import asdict

import numpy as np
import scipy
import sklearn

from report import __version__
from report.studies import checks
from report.studies.experiment import PROBLEMS, Experiment
from report.studies.findings import Facts
from report.studies.plans import gradient_tolerance, taught_plan, usual_iterations
from report.studies.reference import Reference
from solvers import Plan, Result
from solvers.steps import SHRINK, SUFFICIENT


def setup_facts(experiment: Experiment) -> Facts:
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


def problem_facts(experiment: Experiment, problem: str, reference: Reference | None) -> Facts:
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
        "zeros": experiment.zero_terms(beta) if problem == "C" else [],
        "condition": _hessian_condition(experiment, problem),
    }
    facts["sklearn"] = {
        "solver": reference.solver,
        "coef": reference.beta,
        "objective": checks.restate(experiment, problem).value(reference.beta),
        "difference": np.abs(beta - reference.beta).max(),
    }
    if problem == "B" and experiment.status("A") == "solved":
        unpenalised = experiment.known_optimum("A")
        grown = np.flatnonzero((np.abs(beta) > np.abs(unpenalised) + 1e-9) & penalised)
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


def method_facts(
    experiment: Experiment, problem: str, plan: Plan, run: Result, chosen_cap: int | None = None
) -> Facts:
    optimum = experiment.optimum(problem)
    small_gradient = run.optimality < gradient_tolerance(len(experiment.y))
    only_optimum = optimum if experiment.status(problem) == "solved" else None
    rounding = 1e-13 * run.cost
    return {
        **_plan_facts(experiment, problem, plan),
        "iterations": run.iterations,
        "stop_reason": run.reason,
        "cap_lowered": chosen_cap is None
        and plan.stopping.iterations < usual_iterations(plan.method),
        # A small gradient is no convergence when there is nothing to converge to.
        "converged": small_gradient and optimum is not None,
        "coef": run.beta,
        "best_iteration": run.best,
        "first_objective": run.trace.cost[0],
        "objective": run.cost,
        "optimality": run.optimality,
        "last_step": run.last_step,
        "gap": experiment.gap(problem, run.cost),
        "distance": None if only_optimum is None else np.abs(run.beta - only_optimum).max(),
        "norm": np.linalg.norm(run.beta),
        "rises": np.sum(np.diff(run.trace.cost) > rounding),
        "zeros": experiment.zero_terms(run.beta),
    }
