import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.metrics import accuracy_score, recall_score

from report.studies.quality import quality
from report.studies.session import study
from tests.running import experiment_on, synthetic


@pytest.mark.parametrize(("rows", "columns", "shuffled"), [(40, 1, False), (300, 5, True)])
def test_deviance_aic_and_the_test_match_statsmodels(rows, columns, shuffled):
    features, y = synthetic(rows, columns, intercept=-0.7)
    y = np.random.default_rng(0).permutation(y) if shuffled else y
    X = sm.add_constant(features)
    logit, glm = sm.Logit(y, X).fit(disp=0), sm.GLM(y, X, sm.families.Binomial()).fit()
    experiment = experiment_on(features, y, model={"problems": ["A"]})
    assert study("model", experiment)["facts"]["inference"]["likelihood"] == pytest.approx({
        "deviance": glm.deviance, "null_deviance": glm.null_deviance, "parameters": columns + 1,
        "aic": logit.aic, "statistic": logit.llr, "df": logit.df_model, "p": logit.llr_pvalue,
    })  # fmt: skip


def test_each_threshold_matches_scikit_learn():
    features, y = synthetic(200, 1)
    for cut in quality(features[:, 0], y, "none")["cuts"]:
        called = expit(features[:, 0]) > cut["threshold"]
        assert [cut["specificity"], cut["sensitivity"], cut["accuracy"]] == pytest.approx(
            [*recall_score(y, called, average=None), accuracy_score(y, called)]
        )
