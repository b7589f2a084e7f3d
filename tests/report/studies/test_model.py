import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from report.studies import validation
from report.studies.quality import quality
from report.studies.session import study
from tests.running import experiment_on, synthetic


@pytest.mark.parametrize("scaling", ["standard", "none"])
@pytest.mark.parametrize("table", ["spector", "diabetes"])
def test_inference_matches_statsmodels(bundled_experiment, table, scaling):
    spector, bundled = sm.datasets.spector.load_pandas(), bundled_experiment.dataset
    features, y = (
        (spector.exog, spector.endog) if table == "spector" else (bundled.features, bundled.y)
    )
    expected = sm.Logit(np.asarray(y), sm.add_constant(np.asarray(features))).fit(disp=0)
    rows = study("model", experiment_on(features, y, model={"scaling": scaling}))["facts"][
        "inference"
    ]["rows"]
    low, high = expected.conf_int().T
    for name, values in {
        "coef": expected.params, "se": expected.bse, "p": expected.pvalues,
        "low": low, "high": high,
        "odds": np.exp(expected.params), "odds_low": np.exp(low), "odds_high": np.exp(high),
    }.items():  # fmt: skip
        assert [row[name] for row in rows] == pytest.approx(values, rel=1e-6)


def test_out_of_fold_predictions_match_a_scikit_learn_pipeline():
    features, y = synthetic(200, 4)
    features = np.exp(2 * features)  # skewed, so that scaling on all rows would show
    folds = np.arange(200) % 5
    ours = validation.out_of_fold_signals(features, y, folds, "ridge", np.array([0.1]))[:, 0]
    model = make_pipeline(
        StandardScaler(), LogisticRegression(C=1 / 16, solver="newton-cholesky", tol=1e-12)
    )
    theirs = cross_val_predict(
        model, features, y, cv=PredefinedSplit(folds), method="decision_function"
    )
    assert ours == pytest.approx(theirs, abs=1e-4)


def test_the_choice_of_lambda_never_sees_its_own_fold():
    features, y = synthetic(150, 10)
    folds, grid = np.arange(150) % 5, np.geomspace(10, 1e-4, 16)
    choice = validation.nested_choice(features, y, folds, "ridge", grid)
    spoiled = validation.nested_choice(
        features, np.where(folds == 0, 1 - y, y), folds, "ridge", grid
    )
    assert spoiled[0] == choice[0]
    assert (spoiled[1:] != choice[1:]).any()
    rest = folds != 0
    signals = validation.out_of_fold_signals(
        features[rest], y[rest], folds[rest] - 1, "ridge", grid
    )
    assert choice[0] == validation.row_losses(signals, y[rest]).sum(axis=0).argmin()


def test_noise_is_not_predicted():
    features, y = synthetic(120, 60)[0], np.arange(120) % 2
    assert study("model", experiment_on(features, y))["facts"]["quality"]["auc"] < 0.65


@pytest.mark.parametrize(("positives", "folds"), [(1, None), (5, None), (6, 3), (9, 4), (10, 5)])
def test_a_rare_class_gets_fewer_folds_or_none(positives, folds):
    facts = study("model", experiment_on(synthetic(100, 2)[0], np.arange(100) < positives))["facts"]
    assert facts["folds"] == folds
    assert (facts["quality"] is None) == (folds is None)


@pytest.mark.parametrize(("rows", "bins"), [(30, 2), (120, 6), (400, 10)])
def test_the_measures_of_quality_match_scikit_learn(rows, bins):
    rng = np.random.default_rng(rows)
    signal = rng.normal(-0.5, 1.5, rows)
    y = (rng.logistic(size=rows) < signal - 0.5).astype(float)
    ours, predicted = quality(signal, y, "ridge"), expit(signal) > 0.5
    observed, mean = calibration_curve(y, expit(signal), n_bins=bins, strategy="quantile")

    assert ours["confusion"] == metrics.confusion_matrix(y, predicted).tolist()
    assert ours["confusion"][0][1] != ours["confusion"][1][0]
    assert np.array(ours["calibration"]) == pytest.approx(np.array([mean, observed]))
    assert np.array(ours["roc"]) == pytest.approx(np.array(metrics.roc_curve(y, signal)[:2]))
    expected = {
        "calibration_miss": np.abs(mean - observed).max(),
        "auc": metrics.roc_auc_score(y, signal),
        "accuracy": metrics.accuracy_score(y, predicted),
        "majority": metrics.accuracy_score(y, np.zeros(rows)),
        "sensitivity": metrics.recall_score(y, predicted),
        "specificity": metrics.recall_score(y, predicted, pos_label=0),
    }
    assert {name: ours[name] for name in expected} == pytest.approx(expected)
