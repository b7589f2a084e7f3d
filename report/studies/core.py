"""The study that every build runs: the data, problems A, B and C, and their checks."""

from concurrent.futures import ThreadPoolExecutor

from report.settings import MethodSettings
from report.spreadsheet import csv_text, records_csv
from report.studies import checks
from report.studies.description import describe_data
from report.studies.experiment import PROBLEMS, Experiment
from report.studies.findings import Facts, Findings, plain
from report.studies.outcomes import method_facts, problem_facts, setup_facts
from report.studies.plans import make_plan, taught_plan
from report.studies.reference import reference_fit
from report.studies.traces import trace_csv, trace_facts
from solvers import solve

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
        chosen_cap = getattr(experiment.settings.solver, problem).stop.iterations
        problems[problem] = problem_facts(experiment, problem, references.get(problem)) | {
            "method": method_facts(experiment, problem, plan, run, chosen_cap),
            "trace": trace_facts(experiment, run, TABLE_HEAD[problem]),
        }
        if problem in references:
            verdicts += checks.check_optimum(experiment, problem, references[problem])
        error = checks.gradient_error(experiment.objective(problem), experiment.column_size)
        verdicts.append(checks.check(problem, "gradient", error, checks.GRADIENT_TOLERANCE))
        verdicts.append(checks.check_method(experiment, problem, plan, run, "method"))
    proximal = plans["proximal"], runs["proximal"]
    problems["C"]["proximal"] = method_facts(experiment, "C", *proximal)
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
        "setup": setup_facts(experiment),
        "problems": problems,
        "checks": verdicts,
    }
    return Findings(facts, tables)


def _coefficient_csv(experiment: Experiment, problems: Facts) -> str:
    columns = {
        f"{key}_{units}": problem[units].tolist()
        for units in ("coef", "coef_raw")
        for key, problem in problems.items()
        if units in problem
    }
    return csv_text([["term", *columns], *zip(experiment.terms, *columns.values(), strict=True)])
