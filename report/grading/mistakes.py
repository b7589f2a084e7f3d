"""The usual mistakes, each computed for real on a student's own data."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import solvers
from report.studies.design import Scaling
from report.studies.experiment import Experiment
from report.studies.plans import taught_plan
from solvers import Lasso, LogisticLoss, Objective, Ridge, solve
from solvers.arrays import Array


class _MeanLoss(LogisticLoss):
    def value(self, beta: Array) -> float:
        return super().value(beta) / len(self.y)

    def gradient(self, beta: Array) -> Array:
        return super().gradient(beta) / len(self.y)

    def hessian(self, beta: Array) -> Array:
        return super().hessian(beta) / len(self.y)

    def batch_gradient(self, beta: Array, rows: slice | np.ndarray) -> Array:
        return super().batch_gradient(beta, rows) / len(self.y)


@dataclass(frozen=True)
class Misstatement:
    """Another problem, solved in place of the one that was set."""

    name: str
    X: Array
    lam: float
    penalise_intercept: bool
    mean: bool = False


class Mistakes:
    """Of one problem. Each part is computed when it is first needed."""

    def __init__(self, variant: Experiment, problem: str) -> None:
        self._variant, self._problem = variant, problem
        self._plan = taught_plan(variant, problem)
        self.right = variant.objective(problem)

    def objectives(self, beta: Array) -> Iterator[tuple[str, float]]:
        """The value that each mistake would report for these coefficients."""
        for wrong in self._misstatements:
            yield wrong.name, self._objective(wrong).value(beta)
        yield "mean", self.right.value(beta) / len(self._variant.y)

    @cached_property
    def points(self) -> list[tuple[str, Array, float]]:
        """Where each mistake ends, by the taught method or solved exactly, and at what value."""
        start, found = self._variant.start, []
        for wrong in self._misstatements:
            f = self._objective(wrong)
            ends = self._optimum(wrong), solve(f, start, self._plan).beta
            found += [(wrong.name, beta, f.value(beta)) for beta in ends]
        found += [("default_penalty", beta, self.right.value(beta)) for beta in self._defaults()]
        trace = solve(self.right, start, self._plan).trace
        return found + [("early", trace.beta[k], trace.cost[k]) for k in range(1, len(trace.cost))]

    @cached_property
    def _misstatements(self) -> list[Misstatement]:
        variant, model = self._variant, self._variant.settings.model
        features, lam, penalised = variant.dataset.features, variant.lam, model.penalise_intercept
        if model.scaling == "standard":
            sample = Scaling(variant.standard.centre, features.std(axis=0, ddof=1))
            designs = {"unscaled": Scaling.none(features), "sample_deviation": sample}
        else:
            designs = {"scaled": variant.standard}
        found = [Misstatement(n, s.design(features), lam, penalised) for n, s in designs.items()]
        found.append(Misstatement("mean", variant.X, lam, penalised, mean=True))
        if self._problem != "A":
            name = "intercept_free" if penalised else "intercept_penalised"
            found.append(Misstatement(name, variant.X, lam, not penalised))
        return found

    def _objective(self, wrong: Misstatement) -> Objective:
        strengths = np.full(wrong.X.shape[1], wrong.lam * (self._problem != "A"))
        strengths[0] *= wrong.penalise_intercept
        loss = (_MeanLoss if wrong.mean else LogisticLoss)(wrong.X, self._variant.y)
        return Objective(loss, (Lasso if self._problem == "C" else Ridge)(strengths))

    def _optimum(self, wrong: Misstatement) -> Array:
        y = self._variant.y
        lam = wrong.lam * len(y) if wrong.mean else wrong.lam
        l1, l2 = lam * (self._problem == "C"), lam * (self._problem == "B")
        found = solvers.fit(wrong.X[:, 1:], y, l1, l2, penalise_intercept=wrong.penalise_intercept)
        beta: Array = np.r_[found.intercept, found.coef]
        return beta

    def _defaults(self) -> Iterator[Array]:
        """scikit-learn with C left at 1: with its own intercept, or with the column of ones."""
        from sklearn.linear_model import LogisticRegression

        from report.studies.reference import default_fit

        X, y = self._variant.X, self._variant.y
        with warnings.catch_warnings(action="ignore"):
            model = LogisticRegression().fit(X[:, 1:], y)
        yield np.r_[model.intercept_, model.coef_[0]]
        yield default_fit(X, y)
        for penalised in (False, True):
            for l1 in {0.0, float(self._problem == "C")}:
                found = solvers.fit(X[:, 1:], y, l1, 1 - l1, penalise_intercept=penalised)
                yield np.r_[found.intercept, found.coef]
