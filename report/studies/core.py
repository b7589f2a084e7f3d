"""The study that every build runs: the data, the lab's problems, and their checks."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from report.facts import Findings
from report.facts.core import Check, CoreFacts, ProblemFacts
from report.facts.data import DataFacts
from report.messages import progress
from report.settings import MethodSettings
from report.storage.spreadsheet import csv_text, records_csv
from report.studies import checks
from report.studies.description import describe_data
from report.studies.design import Design
from report.studies.experiment import Experiment
from report.studies.outcomes import Runs, problem_facts
from report.studies.plans import make_plan
from report.studies.problem import Problem, coefficient_names
from report.studies.reference import reference_fit
from report.studies.setup import setup_facts
from report.studies.traces import optimum_csvs, trace_csv, trace_file


def study(experiment: Experiment) -> Findings[CoreFacts]:
    problems = experiment.problems.values()
    progress(f"Solving {', '.join(experiment.problems)}")
    solvable = [problem for problem in problems if problem.has_optimum]
    # scikit-learn releases the interpreter lock, so on a large table it uses the other core.
    with ThreadPoolExecutor(1) as pool:
        fits = pool.map(reference_fit, list(map(checks.restate, solvable)))
        runs = {problem: _run(problem) for problem in problems}
        progress("Checking against scikit-learn")
        references = dict(zip(solvable, fits, strict=True))

    answers: dict[str, ProblemFacts] = {}
    verdicts: list[Check] = []
    tables = {}
    for problem in problems:
        own, reference = list(checks.check_certificates(problem)), references.get(problem)
        if reference:
            own += checks.check_optimum(problem, reference)
        own.append(checks.check_gradient(problem))
        for kind, (plan, run) in runs[problem].items():
            own.append(checks.check_method(problem, plan, run, kind))
            tables[_trace_file(problem, kind, experiment)] = trace_csv(problem.names, run)
        answers[problem.name] = problem_facts(experiment, problem, runs[problem], reference, own)
        verdicts += own

    traces = {(key, "method"): answer["trace"] for key, answer in answers.items()}
    traces |= {
        (key, "proximal"): answer["proximal_trace"]
        for key, answer in answers.items()
        if "proximal_trace" in answer
    }
    tables |= optimum_csvs(traces)
    data = describe_data(experiment)
    tables["coefficients.csv"] = _coefficient_csv(experiment.design, answers)
    tables["features.csv"] = _feature_csv(data)
    facts = CoreFacts(data=data, setup=setup_facts(experiment), problems=answers, checks=verdicts)
    return {"facts": facts, "tables": tables}


def _run(problem: Problem) -> Runs:
    plans = {"method": problem.plan}
    if not problem.penalty.smooth:
        plans["proximal"] = make_plan(problem.shape, "ista", MethodSettings(), problem.seed)
    runs = {}
    for kind, plan in plans.items():
        if problem.design.X.size > 1e6:
            progress(f"Running {plan.method} on {problem.name}")
        runs[kind] = plan, problem.run if kind == "method" else problem.solve(plan)
    return runs


def _trace_file(problem: Problem, kind: str, experiment: Experiment) -> str:
    if kind == "method":
        return trace_file(problem)
    first = next(other for other in experiment.problems.values() if not other.penalty.smooth)
    return f"trace-{kind}{'' if problem is first else f'-{problem.posed.chapter}'}.csv"


def _feature_csv(data: DataFacts) -> str:
    if len(data["classes"]) == 2:
        return records_csv(data["features"])
    heading = ["name", "mean", "sd", *(f"mean [{label}]" for label in data["classes"])]
    rows = ([f["name"], f["mean"], f["sd"], *f["class_means"]] for f in data["features"])
    return csv_text([heading, *rows])


def _coefficient_csv(design: Design, answers: dict[str, ProblemFacts]) -> str:
    solved = {key: answer for key, answer in answers.items() if answer["status"] == "solved"}
    columns = {f"{key}_coef": np.ravel(answer["coef"]).tolist() for key, answer in solved.items()}
    columns |= {
        f"{key}_coef_raw": np.ravel(answer["coef_raw"]).tolist() for key, answer in solved.items()
    }
    return csv_text(
        [["term", *columns], *zip(coefficient_names(design, 0), *columns.values(), strict=True)]
    )
