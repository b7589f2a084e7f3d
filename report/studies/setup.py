"""The settings in force, as facts."""

import platform

import numpy as np
import scipy
import sklearn

from report import __version__
from report.facts.setup import PlanFacts, Setup, Statement, Stop
from report.studies.experiment import Experiment
from report.studies.problem import Problem
from solvers import Plan
from solvers.steps import SHRINK, SUFFICIENT


def setup_facts(experiment: Experiment) -> Setup:
    model, problems = experiment.settings.model, experiment.problems
    return Setup(
        lam=experiment.lam,
        lam_chosen=model.lam is not None,
        lam_max=experiment.design.lam_max,
        penalise_intercept=model.penalise_intercept,
        scaling=model.scaling,
        start=experiment.settings.solver.start,
        seed=model.seed,
        problems={key: _statement(problem) for key, problem in problems.items()},
        by_penalty={p.posed.penalty: key for key, p in reversed(problems.items())},
        classes=len(experiment.design.classes),
        penalised=not all(problem.penalty.absent for problem in problems.values()),
        methods={key: plan_facts(problem, problem.plan) for key, problem in problems.items()},
        lipschitz=next(iter(problems.values())).loss.lipschitz,
        shrink=SHRINK,
        sufficient=SUFFICIENT,
        versions={
            "logitlab": __version__,
            "Python": platform.python_version(),
            "NumPy": np.__version__,
            "SciPy": scipy.__version__,
            "scikit-learn": sklearn.__version__,
        },
    )


def _statement(problem: Problem) -> Statement:
    strengths = list(problem.posed.strengths.values())
    return Statement(
        key=problem.name,
        chapter=problem.posed.chapter,
        penalty=problem.posed.penalty,
        label=problem.penalty.label,
        tex=problem.penalty.tex,
        smooth=problem.penalty.smooth,
        l1=problem.l1,
        l2=problem.l2,
        lam=strengths[0] if len(strengths) == 1 else None,
    )


def plan_facts(problem: Problem, plan: Plan) -> PlanFacts:
    stop = plan.stopping
    return PlanFacts(
        name=plan.method,
        step=plan.rule,
        step_size=plan.first_step(problem.objective),
        batch_size=plan.batch,
        stop=Stop(
            iterations=stop.iterations,
            gradient=stop.gradient,
            change=stop.change,
            error=stop.error,
            combine=stop.combine,
        ),
    )
