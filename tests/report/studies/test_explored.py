"""The numbers behind the explorers, against plain NumPy and scikit-learn."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import confusion_matrix

from report.studies.contour import Slice
from report.studies.session import study
from report.studies.step_sizes import step_sizes
from report.studies.thresholds import sweep
from tests.running import experiment_on, synthetic, synthetic_classes

CELLS = "true_negatives", "false_positives", "false_negatives", "true_positives"


def test_steps_and_rings_are_those_of_the_loss(bundled_experiment, diabetes):
    (X, y), problem = diabetes, bundled_experiment.problems["A"]
    steps = step_sizes(Slice(bundled_experiment, problem))
    pair = [problem.names.index(term) for term in steps["terms"]]

    def signal(point):
        return X @ problem.optimum + X[:, pair] @ (point - problem.optimum[pair])

    def gap(point):
        return np.sum(np.logaddexp(0, signal(point)) - y * signal(point)) - 361.7226888871

    for run in steps["runs"]:
        points = np.array(run["points"])
        assert run["step"] * np.linalg.norm(X, 2) ** 2 / 4 == pytest.approx(run["multiple"])
        moved = [p - run["step"] * (expit(signal(p)) - y) @ X[:, pair] for p in points[:-1]]
        assert points[1:] == pytest.approx(np.array(moved), abs=1e-9)
        assert run["gaps"] == pytest.approx(list(map(gap, points)), abs=1e-7)
    assert len(steps["rings"]) >= 6
    for ring in np.array(steps["rings"]):
        heights = list(map(gap, ring))
        assert max(heights) < 1.1 * min(heights)


@pytest.mark.parametrize("seed", range(4))
def test_each_step_does_what_its_zone_says(seed):
    features, y = synthetic_classes(150, 3, 2 + seed % 2, seed)
    experiment = experiment_on(features, y)
    runs = step_sizes(Slice(experiment, experiment.problems["AB"[seed // 2]]))["runs"]
    assert {run["zone"] for run in runs} == {"short", "safe", "unproven", "unstable"}
    assert runs[0]["gaps"][-1] > runs[0]["gaps"][0] / 4
    for run in runs:
        if run["zone"] in ("short", "safe"):
            assert np.diff(run["gaps"]).max() < 1e-10
        if run["zone"] == "unstable":
            assert np.diff(run["gaps"]).max() > 0 and run["gaps"][-1] > 1e-2


@pytest.mark.parametrize("seed", range(30))
def test_a_sweep_counts_truly_and_in_steps_of_three_rows(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([12, 40, 300]))
    probability = expit(rng.normal(rng.normal(0, 2), rng.choice([0.1, 1, 30]), rows))
    positive = np.r_[True, False, rng.random(rows - 2) < probability[2:]]
    found = sweep("x", positive, probability, 3)
    called = np.add(found["true_positives"], found["false_positives"])
    assert (-np.diff(called) >= 3).all()
    assert not {1, 2, rows - 1, rows - 2} & set(called)
    for at in 0, len(called) // 2, -1:
        truth = confusion_matrix(positive, probability > found["threshold"][at])
        assert [found[cell][at] for cell in CELLS] == truth.ravel().tolist()


@pytest.mark.parametrize(("public", "least"), [(True, 1), (False, 3)])
def test_only_public_data_has_steps_of_one_row(public, least):
    settings = {"data": {"file": "t.csv", "public": public}, "model": {"problems": ["A"]}}
    quality = study("model", experiment_on(*synthetic(90, 2), **settings))["facts"]["quality"]
    (found,) = quality["sweeps"]
    assert np.diff(np.add(found["true_negatives"], found["false_negatives"])).min() == least
    half = found["threshold"].index(0.5)
    assert [found[cell][half] for cell in CELLS] == np.ravel(quality["confusion"]).tolist()


@pytest.mark.parametrize("start", ["zeros", "ones"])
def test_a_converged_softmax_run_ends_on_its_marks(start):
    experiment = experiment_on(*synthetic_classes(120, 2, 3), solver={"start": start})
    problems = study("core", experiment)["facts"]["problems"]
    for trace in problems["A"]["trace"], problems["B"]["trace"], problems["C"]["proximal_trace"]:
        ends = [panel["coef"][-1] for panel in trace["panels"]]
        assert np.array(ends) == pytest.approx(np.array(trace["optimum"]), abs=1e-4)


def test_features_of_very_different_sizes_still_get_their_contours():
    features, y = synthetic(80, 3)
    experiment = experiment_on(
        features * [1e5, 1, 0.01] + [3e5, 0, 5], y, model={"scaling": "none"}
    )
    assert len(step_sizes(Slice(experiment, experiment.problems["A"]))["rings"]) >= 5
