"""`fit` against published figures, and its interface."""

import dataclasses
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import fsolve
from scipy.special import expit

from solvers.optimum import Fit, fit

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TABLE = np.loadtxt(Path(__file__).parents[2] / "data/diabetes2.csv", delimiter=",", skiprows=1)
RAW, Y = TABLE[:, :-1], TABLE[:, -1]
X = (RAW - RAW.mean(axis=0)) / RAW.std(axis=0)

# l1, l2, whether the intercept is penalised, the objective and the coefficients
REFERENCE = """
0 0 0 361.72268889
-0.87110175 0.41480205 1.12354383 -0.25717844 0.00986742 -0.13724672 0.70675625 0.31296113 0.17474906
0 10 1 374.33081787
-0.76936974 0.36056786 0.97813520 -0.20406325 0.00574536 -0.08771434 0.60777241 0.27757183 0.18134759
10 0 1 396.37383772
-0.73315804 0.32811853 0.95114514 -0.10834214 0 -0.01187741 0.52508447 0.20642066 0.11796946
0 10 0 371.11922438
-0.83522389 0.36501719 0.98844231 -0.20597128 0.00507212 -0.08681371 0.62016739 0.27899451 0.18676872
10 0 0 388.63190807
-0.81580387 0.33338776 0.96544414 -0.10998943 0 -0.01156768 0.54015411 0.20727949 0.12359980
"""  # noqa: E501


def beta(found):
    return np.r_[found.intercept, found.coef]


@pytest.mark.parametrize("row", np.array(REFERENCE.split(), dtype=float).reshape(5, -1))
def test_diabetes_reference(row):
    l1, l2, penalised, objective, *expected = row
    found = fit(X, Y, l1, l2, penalise_intercept=bool(penalised))
    assert found.converged is True
    assert found.objective == pytest.approx(objective, abs=1e-8)
    assert beta(found) == pytest.approx(expected, abs=1e-6)
    assert list(beta(found) == 0) == [value == 0 for value in expected]


@pytest.fixture
def spector():
    from statsmodels.datasets import spector

    data = spector.load_pandas()
    return data.exog, data.endog


def test_spector_agrees_with_stata(spector):
    # Stata prints eight digits of the intercept, and the last is one off the optimum's.
    expected = [-13.021348, 2.826113, 0.095158, 2.378688]
    assert beta(fit(*spector)) == pytest.approx(expected, abs=1e-6, rel=1e-7)


def test_spector_lasso(spector):
    """statsmodels' figures stop 1.3e-5 short, so the last digits come from the KKT equations."""
    published = np.array([-4.102716, 0, 0.154938, 0])
    design, y = np.c_[np.ones(32), spector[0]], spector[1].to_numpy()

    def stationarity(pair):
        return (expit(design[:, ::2] @ pair) - y) @ design[:, ::2] + [0, 3]

    root = fsolve(stationarity, published[::2], xtol=1e-12)
    found = beta(fit(*spector, l1=3))
    assert found[::2] == pytest.approx(root, abs=1e-6)
    assert not found[1::2].any()
    assert found == pytest.approx(published, abs=2e-5)
    assert np.abs(stationarity(found[::2])).max() < np.abs(stationarity(published[::2])).max() / 100


def test_agrees_with_statsmodels_in_original_units():
    from statsmodels.discrete.discrete_model import Logit

    expected = Logit(Y, np.c_[np.ones(len(Y)), RAW]).fit(disp=False, tol=1e-12).params
    assert beta(fit(RAW, Y, tol=1e-15)) == pytest.approx(expected, rel=1e-10)


def test_elastic_net_agrees_with_scikit_learn():
    from sklearn.linear_model import LogisticRegression

    peer = LogisticRegression(
        C=1 / 20, l1_ratio=0.75, solver="saga", tol=1e-12, max_iter=5000, random_state=0
    ).fit(X, Y)
    assert beta(fit(X, Y, 15, 5)) == pytest.approx(np.r_[peer.intercept_, peer.coef_[0]], abs=1e-7)


@pytest.mark.parametrize("copies", [1, 40])
@pytest.mark.parametrize(
    "dress",
    [
        np.asfortranarray,
        pd.DataFrame,
        np.ndarray.tolist,
        lambda X: X.astype(np.int32),
        lambda X: X.astype(np.float32),
        lambda X: np.c_[X, X][:, : X.shape[1]],
        lambda X: X.repeat(2, axis=1)[:, ::2],
        lambda X: X[::-1].copy()[::-1],
    ],
)
def test_any_container_gives_the_same_fit(dress, copies):
    whole, y = np.tile(np.round(RAW * 10), (copies, 1)), np.tile(Y, copies)
    expected = beta(fit(whole, y, l2=1))
    assert beta(fit(dress(whole), y.astype(bool).tolist(), l2=1)) == pytest.approx(expected)


def test_arguments_are_untouched_and_the_result_is_frozen():
    given, y = X.copy(), Y.copy()
    first = fit(given, y, 5)
    before = beta(first)
    fit(given, y, 4, start=first)
    assert np.array_equal(given, X) and np.array_equal(y, Y) and np.array_equal(beta(first), before)
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.intercept = 0
    with pytest.raises(ValueError, match="read-only"):
        first.coef[0] = 0


def test_a_warm_path_matches_cold_fits_in_fewer_steps():
    warm, saved = None, 0
    for l1 in np.geomspace(200, 0.1, 40):
        warm, cold = fit(X, Y, l1, start=warm), fit(X, Y, l1)
        assert beta(warm) == pytest.approx(beta(cold), abs=1e-6)
        assert np.array_equal(warm.coef == 0, cold.coef == 0)
        saved += cold.iterations - warm.iterations
    assert saved > 40


@pytest.mark.parametrize("value", [50, 1e300, np.nan])
def test_a_bad_start_does_no_harm(value):
    start = Fit(0.0, np.full(8, value, dtype=float), False, 0.0, 0)
    assert beta(fit(X, Y, start=start)) == pytest.approx(beta(fit(X, Y)))


@pytest.mark.parametrize("features", [X[:, :0], X])
def test_only_the_intercept_is_left(features):
    found = fit(features, Y, l1=1e6)
    assert found.converged and not found.coef.any()
    assert found.intercept == pytest.approx(np.log(268 / 500))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": X[:, 0]}, "two dimensions"),
        ({"X": [["a"]] * 768}, "real numbers"),
        ({"X": X * 1j}, "real numbers"),
        ({"X": [[1, 2], [3]]}, "real numbers"),
        ({"X": X * 1e200}, "too large"),
        ({"X": X[:0], "y": []}, "no rows"),
        ({"y": Y[1:]}, "a label per row"),
        ({"y": 2 * Y - 1}, "only 0 and 1, but holds -1"),
        ({"y": Y * np.nan}, "only 0 and 1"),
        ({"y": Y * 0}, "both classes"),
        ({"l1": -1}, "l1 must"),
        ({"l2": np.nan}, "l2 must"),
        ({"l2": "1"}, "l2 must"),
        ({"tol": -1}, "tol must"),
        ({"start": fit(X[:, :2], Y)}, "8 coefficients"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        fit(**{"X": X, "y": Y} | arguments)


@pytest.mark.parametrize("shape", [(50, 3), (40_000, 8), (9000, 250), (20, 60)])
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("l1", [0, 1e9])
def test_one_bad_cell_is_found(shape, value, l1):
    random = np.random.default_rng(0)
    for row in (0, shape[0] - 3):
        features = random.standard_normal(shape)
        features[row, 1] = value
        with pytest.raises(ValueError, match="NaN, infinity"):
            fit(features, np.arange(shape[0]) % 2, l1)
