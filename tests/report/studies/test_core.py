import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import datasets

from report.studies.session import study
from tests.running import experiment_on, synthetic
from tests.truth import COEF, FREE_INTERCEPT_OBJECTIVE, OBJECTIVE


def core(*arguments, **settings):
    facts = study("core", experiment_on(*arguments, **settings))["facts"]
    assert [check["name"] for check in facts["checks"] if not check["passed"]] == []
    return facts


def test_the_bundled_lab(bundled_experiment):
    facts = study("core", bundled_experiment)["facts"]
    a, b, c = facts["problems"].values()
    for key, problem in facts["problems"].items():
        assert problem["objective"] == pytest.approx(OBJECTIVE[key], abs=1e-6)
        assert problem["coef"] == pytest.approx(COEF[key], abs=1e-6)
    assert a["method"]["coef"] == pytest.approx(COEF["A"], abs=1e-5)
    assert b["method"]["coef"] == pytest.approx(COEF["B"], abs=1e-5)
    assert c["method"]["objective"] == pytest.approx(OBJECTIVE["C"], abs=0.01)
    assert [p["method"]["converged"] for p in (a, b, c)] == [True, True, False]
    assert all(problem["sklearn"]["settled"] for problem in (a, b, c))
    assert c["coef"][4] == 0
    assert c["optimum"]["zeros"] == c["proximal"]["zeros"] == ["SkinThickness"]
    raw = sm.add_constant(bundled_experiment.dataset.features)
    assert facts["data"]["condition"]["raw"] == pytest.approx(np.linalg.cond(raw.T @ raw))


def test_the_intercept_is_free_by_default(diabetes):
    problems = core(diabetes[0][:, 1:], diabetes[1], model={"lambda": 10})["problems"]
    for key, objective in FREE_INTERCEPT_OBJECTIVE.items():
        assert problems[key]["objective"] == pytest.approx(objective, abs=1e-6)


def test_both_spector_rows():
    spector = sm.datasets.spector.load_pandas()
    problems = core(spector.exog, spector.endog, model={"lambda": 3, "scaling": "none"})["problems"]
    assert problems["A"]["coef_raw"] == pytest.approx(
        [-13.021348, 2.826113, 0.095158, 2.378688], abs=2e-6
    )
    # The published L1 fit is an iterative solver's end point: ours is near it, and lower.
    published = np.array([-4.102716, 0, 0.154938, 0])
    loss = -sm.Logit(spector.endog, sm.add_constant(spector.exog)).loglike(published)
    assert 0 < loss + 3 * published[2] - problems["C"]["objective"] < 1e-9
    assert problems["C"]["coef_raw"] == pytest.approx(published, abs=2e-5)


@pytest.mark.parametrize("seed", range(6))
def test_the_default_lambda_suits_the_data_and_units_do_not_matter(seed):
    features, y = synthetic([30, 300, 3000][seed % 3], 1 + 2 * seed, seed)
    scales = np.ones(features.shape[1])
    scales[0] = 1e6 if seed % 2 else 1e-6
    plain, scaled = core(features, y)["problems"], core(features * scales, y)["problems"]
    assert np.any(plain["C"]["coef"][1:])
    assert plain["C"]["optimum"]["norm"] < 0.95 * plain["A"]["optimum"]["norm"]
    for key in "ABC":
        signal = sm.add_constant(features * scales) @ scaled[key]["coef_raw"]
        assert signal == pytest.approx(sm.add_constant(features) @ plain[key]["coef_raw"], abs=1e-8)


def test_running_out_of_iterations_is_a_finding():
    features, y = synthetic(300, 3)
    features[:, 1] = features[:, 0] + 1e-3 * features[:, 1]
    a = core(features, y)["problems"]["A"]
    assert (a["method"]["stop_reason"], a["method"]["converged"]) == ("iterations", False)
    assert a["optimum"]["condition"] > 1e6
    assert a["coef_raw"] == pytest.approx(sm.Logit(y, sm.add_constant(features)).fit(disp=0).params)


def test_a_small_gradient_on_separated_data_is_no_convergence():
    features, y = [[0], [0.1], [0.2], [10], [10.1], [10.2]], [0, 0, 0, 1, 1, 1]
    a = core(features, y, solver={"A": {"method": "newton"}})["problems"]["A"]
    assert (a["status"], a["columns"], "coef" in a) == ("separated", ["x1"], False)
    assert (a["method"]["stop_reason"], a["method"]["converged"]) == ("gradient", False)


def test_more_terms_than_rows():
    facts = core(*synthetic(20, 50))
    assert [p["status"] for p in facts["problems"].values()] == ["separated", "solved", "solved"]
    assert facts["data"]["dependence"]["wide"]


def test_a_duplicated_column_leaves_c_undetermined_too():
    features, y = synthetic(100, 1)
    problems = core(np.column_stack([features, features]), y)["problems"]
    assert [p["status"] for p in problems.values()] == ["not_unique", "solved", "not_unique"]
    assert "coef" not in problems["C"]


def test_a_feature_that_tells_nothing():
    facts = core([[1], [2], [1], [2]], [0, 0, 1, 1])
    assert facts["problems"]["A"]["coef"] == pytest.approx([0, 0], abs=1e-12)


def public_tables():
    def frame(name):
        return getattr(sm.datasets, name).load_pandas().data

    def split(table, target, y, dropped=()):
        return table.drop(columns=[target, *dropped]), y(table[target])

    yield "anes96", *split(frame("anes96"), "vote", lambda v: v)
    yield "fair", *split(frame("fair"), "affairs", lambda v: v > 0)
    yield "modechoice", *split(frame("modechoice"), "choice", lambda v: v)
    yield "ccard", *split(frame("ccard"), "OWNRENT", lambda v: v)
    yield "heart", *split(frame("heart"), "censors", lambda v: v)
    yield "randhie", *split(frame("randhie"), "mdvis", lambda v: v > 0)
    iris, cancer = datasets.load_iris(), datasets.load_breast_cancer()
    yield "iris", iris.data, iris.target == 2
    yield "cancer means", cancer.data[:, :10], cancer.target


@pytest.mark.parametrize(
    ("name", "features", "y"), list(public_tables()), ids=lambda v: v if isinstance(v, str) else ""
)
def test_a_agrees_with_statsmodels_on_public_tables(name, features, y):
    expected = sm.Logit(np.asarray(y, float), sm.add_constant(np.asarray(features))).fit(disp=0)
    assert core(features, y)["problems"]["A"]["coef_raw"] == pytest.approx(
        expected.params, rel=1e-6
    )


def test_the_only_row_of_a_class_is_not_published():
    features, y = synthetic(50, 2)[0], np.arange(50) == 7
    findings = study("core", experiment_on(features, y))
    assert f"{features[7, 0]:.8f}"[:-1] not in str(findings)
    assert findings["facts"]["data"]["features"][0]["mean_negative"] is None


@pytest.mark.parametrize("decimals", range(2, 15))
def test_a_total_rounded_to_any_precision_passes_its_checks(decimals):
    features, y = synthetic(150, 4, seed=decimals)
    features[:, 3] = (features[:, 0] + features[:, 1]).round(decimals)
    status = core(features, y)["problems"]["A"]["status"]
    assert status == ("solved" if decimals <= 6 else "not_unique")


@pytest.mark.parametrize(("budget", "lowered"), [(2e9, False), (1, True)])
def test_a_cap_counts_as_lowered_only_by_the_budget(monkeypatch, budget, lowered):
    monkeypatch.setattr("report.studies.plans.WORK_BUDGET", budget)
    a, _, c = core(*synthetic(300, 3), solver={"C": {"stop": {"iterations": 20}}})[
        "problems"
    ].values()
    assert not c["method"]["cap_lowered"]
    assert a["method"]["cap_lowered"] == c["proximal"]["cap_lowered"] == lowered
