"""How the step of gradient descent is found, and what the scale of the features does to it."""

import numpy as np
from msgspec.structs import replace

from report.facts.pictures import Conditioning, Descent, Search
from report.studies.experiment import Experiment
from solvers import Plan, Stopping
from solvers.steps import SHRINK, SUFFICIENT

ITERATIONS = 100
MOST_COEFFICIENTS = 300
TRIALS_SHOWN = 4


def conditioning(whole: Experiment) -> Conditioning | None:
    """The same descent on raw and on standardised features."""
    experiment = whole.demonstration
    design, sampled = experiment.design, experiment is not whole
    if len(design.terms) * (len(design.classes) - 1) > MOST_COEFFICIENTS:
        return None
    penalised = bool(design.separation or design.dependence)
    raw, standard = (_descent(experiment, scaling, penalised) for scaling in ("none", "standard"))
    return Conditioning(
        penalised=penalised, sampled=sampled, iterations=ITERATIONS, raw=raw, standard=standard
    )


def _descent(experiment: Experiment, scaling: str, penalised: bool) -> Descent:
    settings = experiment.settings
    model = replace(settings.model, scaling=scaling, lam=experiment.lam)
    solver = replace(settings.solver, start="zeros")
    scaled = Experiment(experiment.dataset, replace(settings, model=model, solver=solver))
    problem = scaled.any_with("ridge", "l2") if penalised else scaled.any_with("none")
    plan = Plan("gradient_descent", "fixed", stopping=Stopping(ITERATIONS))
    step, costs = plan.first_step(problem.objective), problem.solve(plan).trace.cost
    gaps = problem.visible_gaps(costs)
    least, greatest = problem.curvatures
    # Rounding hides any smaller curvature.
    ratio = 1 / (step * max(least, greatest * float(np.finfo(float).eps)))
    return Descent(step=step, ratio=ratio, gaps=gaps.tolist())


def line_search(experiment: Experiment) -> Search | None:
    """The first iteration of the first smooth problem that backtracks."""
    for problem in experiment.problems.values():
        plan, f, start = problem.plan, problem.objective, problem.start
        if (plan.method, plan.rule) == ("gradient_descent", "backtracking") and f.penalty.smooth:
            break
    else:
        return None
    first, g, here = plan.first_step(f), f.gradient(start), f.value(start)
    run = problem.solve(Plan(plan.method, "backtracking", first, Stopping(1)))
    if not run.iterations or not g.any():
        return None
    accepted = float(run.trace.step[1])
    trials = 1 + round(np.log(accepted / first) / np.log(SHRINK))
    tried = accepted / SHRINK ** np.arange(min(trials, TRIALS_SHOWN))
    ray = np.linspace(0, 1.1 * max(tried[-1], 2 * accepted), 25)
    return Search(
        problem=problem.name,
        t=ray.tolist(),
        values=[f.value(start - t * g) for t in ray],
        armijo=(here - SUFFICIENT * ray * g.dot(g)).tolist(),
        tried=[[t, f.value(start - t * g)] for t in tried.tolist()],
        trials=trials,
        accepted=accepted,
        limit=2 * Plan(plan.method, "fixed").first_step(f),
    )
