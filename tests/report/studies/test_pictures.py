"""The pictures of the data hide single rows, and their numbers are those of other libraries."""

import numpy as np
import pytest
import statsmodels.api as sm

from report.studies.binning import groups, histogram, round_edges
from report.studies.session import study
from tests.running import experiment_on, synthetic, synthetic_classes


def pictures(features, y, **settings):
    return study("pictures", experiment_on(features, y, **settings))["facts"]


def awkward_column(rng):
    rows = int(rng.integers(6, 300))
    return [
        rng.normal(size=rows) * 10.0 ** rng.integers(-6, 9),
        rng.standard_cauchy(rows),
        (rng.random(rows) < 0.05) * 1.0,
        rng.poisson(2, rows) * 1.0,
        np.r_[np.zeros(rows - 1), 123456.789],
        1e9 + rng.random(rows),
    ][rng.integers(6)]


@pytest.mark.parametrize("seed", range(6))
def test_every_bin_holds_three_rows(seed):
    rng = np.random.default_rng(seed)
    for _ in range(40):
        values = awkward_column(rng)
        part = values[: rng.integers(3, len(values) + 1)]
        bins = histogram(part, round_edges(values, 3), 3)
        assert min(bins["counts"]) >= 3
        open_ended = [-np.inf, *bins["edges"][1:-1], np.inf]
        assert bins["counts"] == np.histogram(part, open_ended)[0].tolist()
        member = groups(values, 3)
        assert np.bincount(member).min() >= 3
        assert len(set(zip(values, member, strict=True))) == len(set(values))


def test_no_histogram_shows_how_far_out_two_rows_lie():
    features, y = synthetic(80, 2)
    features[:2, 0] = 50, 60
    near = pictures(features, y)["distributions"]
    features[:2, 0] = 5e4, 987654
    assert pictures(features, y)["distributions"] == near


def test_the_curves_and_correlations_are_statsmodels_and_numpys():
    features, y = synthetic(200, 2)
    features[:, 1] = features[:, 1] > 0
    found, fit = pictures(features, y), sm.Logit(y, sm.add_constant(features)).fit(disp=0)
    assert found["correlations"]["matrix"] == pytest.approx(np.corrcoef(features.T))
    tenths = np.argsort(fit.fittedvalues).reshape(10, 20)
    odds, indicator = found["curves"]["by_odds"][0], found["curves"]["by_feature"][1]
    assert odds["x"] == pytest.approx(fit.fittedvalues[tenths].mean(1))
    assert odds["observed"] == pytest.approx(y[tenths].mean(1))
    assert odds["fitted"] == pytest.approx(fit.predict()[tenths].mean(1))
    assert indicator["observed"] == pytest.approx([y[features[:, 1] == v].mean() for v in (0, 1)])


def test_each_of_more_classes_has_a_curve():
    features, y = synthetic_classes(90, 2, 3)
    for label, curve in enumerate(pictures(features, y)["curves"]["by_odds"]):
        for shares in "observed", "fitted":
            assert np.dot(curve[shares], curve["rows"]) == pytest.approx(np.sum(y == label))


def test_a_reversed_sign_is_traced_to_the_feature_that_causes_it():
    rng = np.random.default_rng(0)
    cause, other, noise = rng.normal(size=(3, 2000))
    echo = cause + 0.5 * noise
    y = rng.logistic(size=2000) < 3 * cause - echo + other
    (pair,) = pictures(np.column_stack([echo, other, cause]), y)["reversed"]
    assert pair["terms"] == ["x1", "x3"]


def test_the_bundled_line_search_and_rates(bundled_experiment, diabetes):
    found, (X, y) = study("pictures", bundled_experiment)["facts"], diabetes
    search, standard = found["search"], found["conditioning"]["standard"]
    assert (search["trials"], search["accepted"]) == (20, pytest.approx(10 * 0.7**19))
    assert search["limit"] == pytest.approx(2 / 402.120949)
    below = [v <= np.interp(t, search["t"], search["armijo"]) for t, v in search["tried"]]
    assert below == [True, False, False, False]
    least = np.linalg.eigvalsh(np.linalg.inv(sm.Logit(y, X).fit(disp=0).cov_params()))[0]
    assert standard["ratio"] == pytest.approx(402.120949 / least)
    assert standard["gaps"][51] / standard["gaps"][50] < 1 - 1 / standard["ratio"]
