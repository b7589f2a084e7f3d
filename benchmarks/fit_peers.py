"""The solvers that `fit` is timed against, behind one signature."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression


@dataclass(frozen=True)
class Peer:
    name: str
    estimator: Callable  # (rows, l1, l2, tol, max_iter) -> an unfitted estimator
    with_l1: bool = True
    without_l1: bool = True
    by_columns: bool = False  # it is given the memory order it prefers, outside the timing
    softmax: bool = False  # it fits three or more classes as `fit` does

    def solve(self, X, y, l1, l2, tol, max_iter):
        model = self.estimator(len(y), l1, l2, tol, max_iter).fit(X, y)
        if np.size(model.intercept_) > 1:
            return model.intercept_, model.coef_
        return float(np.ravel(model.intercept_)[0]), np.ravel(model.coef_)


def scikit_learn(solver, rows, l1, l2, tol, max_iter):
    # liblinear always penalises, the intercept too; these two constants make that negligible.
    unpenalised = 1e12 if solver == "liblinear" else np.inf
    return LogisticRegression(
        C=1 / (l1 + l2) if l1 or l2 else unpenalised,
        l1_ratio=float(l1 > 0),
        solver=solver,
        tol=tol,
        max_iter=max_iter,
        intercept_scaling=1000,
        random_state=0,
    )


def glum(solver, rows, l1, l2, tol, max_iter):
    from glum import GeneralizedLinearRegressor

    return GeneralizedLinearRegressor(
        family="binomial",
        alpha=(l1 + l2) / rows,
        l1_ratio=float(l1 > 0),
        solver=solver,
        gradient_tol=tol,
        max_iter=max_iter,
    )


def skglm(solver, rows, l1, l2, tol, max_iter):
    from skglm import GeneralizedLinearEstimator, solvers
    from skglm.datafits import Logistic
    from skglm.penalties import L1, L1_plus_L2

    penalty = L1_plus_L2(l2 / rows, 0.0) if l2 else L1(l1 / rows)
    # Its inner loops are bounded too, or one outer iteration could take minutes.
    inner = "max_epochs" if solver == "AndersonCD" else "max_pn_iter"
    settings = {"tol": tol, "max_iter": max_iter, "fit_intercept": True, inner: max_iter}
    return GeneralizedLinearEstimator(Logistic(), penalty, getattr(solvers, solver)(**settings))


PEERS = (
    Peer(
        "scikit-learn newton-cholesky",
        partial(scikit_learn, "newton-cholesky"),
        with_l1=False,
        softmax=True,
    ),
    Peer("glum irls-cd", partial(glum, "irls-cd"), without_l1=False, by_columns=True),
    Peer("scikit-learn lbfgs", partial(scikit_learn, "lbfgs"), with_l1=False, softmax=True),
    Peer("glum irls-ls", partial(glum, "irls-ls"), with_l1=False, by_columns=True),
    Peer("glum lbfgs", partial(glum, "lbfgs"), with_l1=False, by_columns=True),
    Peer("skglm prox-newton", partial(skglm, "ProxNewton"), by_columns=True),
    Peer("skglm anderson-cd", partial(skglm, "AndersonCD"), by_columns=True),
    Peer("scikit-learn newton-cg", partial(scikit_learn, "newton-cg"), with_l1=False, softmax=True),
    Peer("scikit-learn liblinear", partial(scikit_learn, "liblinear")),
    Peer("scikit-learn sag", partial(scikit_learn, "sag"), with_l1=False, softmax=True),
    Peer("scikit-learn saga", partial(scikit_learn, "saga"), softmax=True),
)
