"""The smaller facts of a report, each against a direct computation."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from report.pipeline.results import results_json
from report.studies.inference import wald_table
from report.studies.sampling import stratified_sample
from report.studies.traces import trace_csv, trace_facts
from solvers import Plan, Stopping
from tests.running import experiment_on, synthetic


def test_the_strongest_and_the_unclear_terms():
    features, y = synthetic(300, 5, seed=1)
    features *= [1, -100, 0.01, 1, 1]
    expected = sm.Logit(y, sm.add_constant(features)).fit(disp=0)
    for sign in 1, -1:
        experiment = experiment_on(sign * features, y)
        table = wald_table(experiment, experiment.problems["A"])
        assert table["strongest"]["term"] == f"x{expected.pvalues[1:].argmin() + 1}"
        assert table["unclear"] == [f"x{j}" for j in range(1, 6) if expected.pvalues[j] > 0.05]


@pytest.mark.parametrize(("positives", "kept"), [(20, 20), (200, 50), (3000, 300)])
def test_a_sample_keeps_the_proportions_but_spares_a_rare_class(positives, kept):
    y = np.arange(10_000) < positives
    rows = stratified_sample(y, 1000, np.random.default_rng(0))
    assert (y[rows].sum(), (~y[rows]).sum()) == (kept, (10_000 - positives) // 10)
    assert (np.diff(rows) > 0).all()


def test_a_demonstration_scales_the_penalty_with_its_rows():
    small = experiment_on(*synthetic(8000, 2), model={"lambda": 12}).demonstration
    assert (len(small.design.y), small.problems["B"].l2, small.problems["C"].l1) == (2000, 3, 3)


def test_a_wide_table_shows_its_heaviest_terms():
    features = synthetic(600, 12)[0]
    y = np.random.default_rng(1).logistic(size=600) < features[:, 4:] @ np.resize([1, -1], 8)
    assert experiment_on(features, y).leading == [0, *range(5, 13)]


def test_a_trace_as_a_table_and_as_a_file():
    experiment = experiment_on(*synthetic(50, 2))
    problem = experiment.problems["B"]
    run = problem.solve(Plan(step="fixed", step_size=1e-4, stopping=Stopping(120)))
    rows = trace_facts(experiment, problem, run, 3)["rows"]
    assert [row["k"] for row in rows] == [0, 1, 2, 100, 120]
    assert [row["k"] for row in rows if row["after_gap"]] == [100, 120]

    table = pd.read_csv(io.StringIO(trace_csv(("b0", "b1", "b2"), run).lstrip("\ufeff")))
    points, f = table[["b0", "b1", "b2"]].to_numpy(), problem.objective
    assert list(table["iteration"]) == list(range(121))
    assert list(table["step"]) == pytest.approx([1e-4] * 121)
    assert list(table["cost"]) == pytest.approx([f.value(b) for b in points])
    assert list(table["optimality"]) == pytest.approx(
        [np.linalg.norm(f.gradient(b)) for b in points]
    )


def test_results_hold_only_answers_and_valid_json():
    core = {"problems": {"A": {"objective": np.inf, "coef": [1.0, np.nan], "trace": {}}}}
    assert json.loads(results_json(core))["problems"] == {
        "A": {"objective": None, "coef": [1, None]}
    }
