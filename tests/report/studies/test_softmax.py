"""The lab of more than two classes, against statsmodels, scikit-learn and SciPy."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import log_softmax, softmax
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score

from report.commands.summary import describe
from report.studies import validation
from report.studies.quality import quality
from report.studies.session import study
from solvers.catalogue import METHODS
from solvers.losses import LogisticLoss, SoftmaxLoss
from tests.running import experiment_on, page_text, synthetic, synthetic_classes
from tests.truth import INPUTS


def core(features, y, **settings):
    facts = study("core", experiment_on(features, y, **settings))["facts"]
    assert [check["name"] for check in facts["checks"] if not check["passed"]] == []
    return facts


@pytest.mark.parametrize(("classes", "scaling"), [(3, "standard"), (5, "standard"), (4, "none")])
def test_a_is_statsmodels_multinomial_logit(classes, scaling):
    features, y = synthetic_classes(300, 3, classes, seed=classes)
    features = features * [1, 3, 0.5] + [0, 2, -1]
    truth = sm.MNLogit(y, sm.add_constant(features)).fit(disp=0, tol=1e-12)
    model = {"problems": ["A"], "scaling": scaling, "folds": 3}
    a = core(features, y, model=model)["problems"]["A"]
    assert a["coef_raw"][0] == [0] * 4
    assert np.array(a["coef_raw"][1:]) == pytest.approx(truth.params.T, abs=1e-7)
    assert a["objective"] == pytest.approx(-truth.llf, rel=1e-12)
    found = study("model", experiment_on(features, y, model=model))["facts"]["inference"]
    assert [row["se"] for row in found["rows"]] == pytest.approx(truth.bse.T.ravel(), rel=1e-7)
    assert [row["p"] for row in found["rows"]] == pytest.approx(truth.pvalues.T.ravel(), abs=1e-7)
    assert found["likelihood"]["aic"] == pytest.approx(truth.aic)
    assert found["likelihood"]["df"] == truth.df_model


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_separated_classes_leave_b_solved(load):
    features, y = load(return_X_y=True)
    problems = core(features, y, model={"lambda": 2, "problems": ["A", "B"]})["problems"]
    assert (problems["A"]["status"], "coef" in problems["A"]) == ("separated", False)
    standard = (features - features.mean(0)) / features.std(0)
    truth = LogisticRegression(C=1 / 2, solver="newton-cg", tol=1e-12).fit(standard, y)
    assert np.array(problems["B"]["coef"]) == pytest.approx(
        np.column_stack([truth.intercept_ - truth.intercept_.mean(), truth.coef_]), abs=1e-6
    )


def test_a_repeated_column_leaves_only_b_unique():
    features, y = synthetic_classes(150, 2, 3)
    problems = core(features[:, [0, 1, 0]], y, model={"lambda": 1})["problems"]
    assert [p["status"] for p in problems.values()] == ["not_unique", "solved", "not_unique"]
    assert problems["A"]["columns"] == ["x1", "x3"]


@pytest.mark.parametrize("seed", range(3))
def test_the_lasso_with_four_classes_is_reported_with_median_zero(seed):
    features, y = synthetic_classes(200, 3, 4, seed)
    c = core(features, y, model={"lambda": 0.5, "problems": ["C"]})["problems"]["C"]
    table, X = np.array(c["coef"]), sm.add_constant((features - features.mean(0)) / features.std(0))
    assert c["status"] == "solved"
    assert np.median(table[:, 1:], axis=0) == pytest.approx(0, abs=1e-12)
    assert table[:, 0].sum() == pytest.approx(0, abs=1e-12)
    loss = -log_softmax(X @ table.T, axis=1)[np.arange(200), y].sum()
    assert loss + 0.5 * np.abs(table[:, 1:]).sum() == pytest.approx(c["objective"], rel=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_every_taught_method_nears_the_optimum(method):
    key = "C" if method in ("subgradient", "ista", "fista") else "B"
    settings = {"model": {"problems": [key]}, "solver": {key: {"method": method}}}
    solved = core(*synthetic_classes(90, 2, 3), **settings)["problems"][key]
    run = solved["method"]
    assert run["gap"] < 0.05 * (run["first_objective"] - solved["objective"])


def test_two_classes_of_softmax_are_the_sigmoid():
    features, y = synthetic(30, 3)
    beta, one = np.array([0.3, -1, 2]), LogisticLoss(features, y)
    other = SoftmaxLoss(features, y, reference=True)
    for part in ("value", "gradient", "hessian"):
        assert getattr(other, part)(beta) == pytest.approx(getattr(one, part)(beta))


def test_held_out_predictions_are_scikit_learns():
    features, y = synthetic_classes(120, 2, 3)
    folds = validation.make_folds(y, 3, np.random.default_rng(0))
    signals = validation.out_of_fold_signals(features, y, folds, "ridge", np.array([0.01]))[:, 0]
    expected = np.empty((120, 3))
    for held in folds == np.arange(3)[:, None]:
        X = (features - features[~held].mean(0)) / features[~held].std(0)
        fit = LogisticRegression(C=100 / (~held).sum(), tol=1e-10).fit(X[~held], y[~held])
        expected[held] = fit.predict_proba(X[held])
    assert softmax(signals, axis=1) == pytest.approx(expected, abs=1e-5)
    losses = validation.row_losses(signals[:, None], y)[:, 0]
    assert losses == pytest.approx(-np.log(expected[np.arange(120), y]), abs=1e-4)
    found = quality(signals, y, "ridge", "abc")
    assert found["confusion"] == confusion_matrix(y, expected.argmax(1)).tolist()
    assert found["auc"] == pytest.approx(roc_auc_score(y, expected, multi_class="ovr"), abs=1e-3)


@pytest.mark.parametrize(("language", "word"), [("ko", "소프트맥스"), ("en", "softmax")])
def test_the_whole_report(built, language, word):
    product = built(INPUTS / "three-classes.csv", language=language)
    results = json.loads(product.files["results.json"])
    assert results["data"]["classes"] == ["0", "1", "2"]
    assert {np.shape(p[c]) for p in results["problems"].values() for c in ("coef", "coef_raw")} == {
        (3, 4)
    }
    assert "Classes of outcome: 0 (20), 1 (20), 2 (20)." in describe(results)[0]
    assert word in page_text(product)


def test_the_terminal_lists_the_classes_that_positive_merged(built, tmp_path):
    (tmp_path / "t.csv").write_bytes((INPUTS / "three-classes.csv").read_bytes())
    (tmp_path / "lab.toml").write_text('format = 1\n[data]\nfile = "t.csv"\npositive = 1\n')
    product = built(tmp_path / "lab.toml", language="en", chapters=("data",))
    assert "the rest (0, 2)" in page_text(product)
    assert "negative class: 0, 2." in describe(json.loads(product.files["results.json"]))[0]
