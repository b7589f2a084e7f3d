import numpy as np
import pytest

import solvers
from report.studies.session import study
from solvers.catalogue import PENALTIES
from tests.running import experiment_on, synthetic
from tests.truth import classroom_trace


@pytest.fixture(scope="module")
def pitfalls(bundled_experiment):
    return study("pitfalls", bundled_experiment)["facts"]


@pytest.mark.parametrize("problem", "ABC")
def test_the_classroom_tables(pitfalls, problem):
    rows = [
        [row["cost"], row["step"], *row["coef"]]
        for row in pitfalls["recipe"][problem]["trace"]["rows"]
    ]
    assert np.array(rows) == pytest.approx(classroom_trace(problem), abs=1e-6)


def test_the_four_mistakes(pitfalls):
    mismatch, kink = pitfalls["mismatch"], pitfalls["kink"]
    assert mismatch["wrong"]["stop_reason"] == kink["wrong"]["stop_reason"] == "stalled"
    assert mismatch["wrong"]["optimality"] == pytest.approx(6.3, abs=0.05)
    assert mismatch["exposed"]
    assert kink["wrong"]["cost"] == pytest.approx(396.8964, abs=5e-5)
    assert (kink["wrong"]["zeros"], kink["true_zeros"]) == (0, 1)
    assert kink["right"]["gap"] < 0.004
    assert pitfalls["default_penalty"]["default"] == pytest.approx(0.018, abs=5e-4)
    assert pitfalls["overflow"]["rows"] > 0


def test_the_wrong_objective_is_not_in_solvers():
    listed = {f"solvers.penalties.{name}" for name in ("base", *PENALTIES)}
    assert {kind.__module__ for kind in solvers.Ridge.__base__.__subclasses__()} <= listed
    assert all(kind.__module__.startswith("report.") for kind in solvers.Ridge.__subclasses__())


def test_no_method_breaks_its_guarantee(bundled_experiment):
    facts = study("methods", bundled_experiment)["facts"]
    bounded = [r for race in ("smooth", "l1") for r in facts[race]["runners"] if r["bound"]]
    assert len(bounded) == 6
    for runner in bounded:
        assert (np.minimum.accumulate(runner["gaps"])[1:] <= runner["bound"]).all()
    assert facts["smooth"]["first"]["name"] == "newton"


def test_the_contours_surround_the_optimum(bundled_experiment):
    contour = study("methods", bundled_experiment)["facts"]["contour"]
    row, column = np.unravel_index(np.argmin(contour["heights"]), np.shape(contour["heights"]))
    assert [contour["x"][column], contour["y"][row]] == pytest.approx(contour["optimum"], abs=0.08)
    assert contour["paths"][-1]["points"][-1] == pytest.approx(contour["optimum"], abs=1e-6)


def test_a_sample_that_loses_a_rare_indicator_still_works():
    features, y = synthetic(20_000, 3)
    features[:, 2] = np.isin(np.arange(20_000), [np.flatnonzero(y)[0], np.flatnonzero(1 - y)[0]])
    experiment = experiment_on(features, y)
    assert np.ptp(experiment.demonstration.design.X[:, 3]) == 0
    for name in "methods", "pitfalls":
        facts = study(name, experiment)["facts"]
        assert facts["sampled"]
        assert "nan" not in str(facts)
