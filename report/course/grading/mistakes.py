"""The usual mistakes, each computed for real on a student's own data."""

import warnings
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

import solvers
from report.studies.experiment import Experiment
from report.studies.scaling import Scaling
from solvers import Objective, solve
from solvers.arrays import Array
from solvers.losses import Loss


class _MeanLoss(Loss):
    def __init__(self, total: Loss) -> None:
        super().__init__(total.X, total.y)
        self._total, self.greatest_curvature = total, total.greatest_curvature

    def value(self, beta: Array) -> float:
        return self._total.value(beta) / len(self.y)

    def gradient_on(self, beta: Array, X: Array, y: Array) -> Array:
        return self._total.gradient_on(beta, X, y) / len(self.y)

    def gradient(self, beta: Array) -> Array:
        return self._total.gradient(beta) / len(self.y)

    def hessian(self, beta: Array) -> Array:
        return self._total.hessian(beta) / len(self.y)


class Mistakes:
    """Of one problem. Each part is computed when it is first needed."""

    def __init__(self, variant: Experiment, problem: str) -> None:
        self._variant, self._problem = variant, variant.problems[problem]
        self.right = self._problem.objective

    def objectives(self, beta: Array) -> Iterator[tuple[str, float]]:
        """The value that each mistake would report for these coefficients."""
        for name, (f, _) in self._misstatements.items():
            yield name, f.value(beta)
        yield "mean", self.right.value(beta) / self.right.rows

    @cached_property
    def points(self) -> list[tuple[str, Array, float]]:
        """Where each mistake ends, by the taught method or solved exactly, and at what value."""
        problem, found = self._problem, []
        for name, (f, weight) in self._misstatements.items():
            l1, l2 = weight * problem.l1, weight * problem.l2
            exact = self._fit(f.loss.X, l1, l2, f.penalty.on_intercept)
            ends = exact, solve(f, problem.start, problem.plan).beta
            found += [(name, beta, f.value(beta)) for beta in ends]
        found += [("default_penalty", beta, self.right.value(beta)) for beta in self._defaults()]
        if not problem.loss.fixed:
            loss = problem.design.loss(penalised=False)
            held = replace(problem, loss=loss, start=problem.start[len(problem.design.terms) :])
            run = held.solve()
            found.append(("reference_class", loss.table(run.beta).ravel(), run.cost))
        trace = problem.solve().trace
        return found + [("early", trace.beta[k], trace.cost[k]) for k in range(1, len(trace.cost))]

    @cached_property
    def _misstatements(self) -> dict[str, tuple[Objective, int]]:
        """What was solved in place of the problem, and by what factor its penalty weighs more."""
        problem, design, features = (
            self._problem,
            self._problem.design,
            self._variant.dataset.features,
        )
        if design.scaling is design.standard:
            sample = Scaling(design.standard.centre, features.std(axis=0, ddof=1))
            scalings = {"unscaled": Scaling.none(features), "sample_deviation": sample}
        else:
            scalings = {"scaled": design.standard}
        found = {
            name: (Objective(problem.loss.on(scaling.design(features)), problem.penalty), 1)
            for name, scaling in scalings.items()
        }
        found["mean"] = Objective(_MeanLoss(problem.loss), problem.penalty), len(features)
        if not problem.penalty.absent:
            (other := copy(design)).penalise_intercept = not design.penalise_intercept
            name = "intercept_penalised" if other.penalise_intercept else "intercept_free"
            found[name] = replace(problem, design=other).objective, 1
        return found

    def _fit(self, X: Array, l1: float, l2: float, on_intercept: bool) -> Array:
        found = solvers.fit(
            X[:, 1:], self._problem.design.y, l1, l2, penalise_intercept=on_intercept
        )
        return self._problem.loss.vector(found.beta)

    def _defaults(self) -> Iterator[Array]:
        """scikit-learn with C left at 1: with its own intercept, or with the column of ones."""
        from sklearn.linear_model import LogisticRegression

        from report.studies.reference import default_fit

        problem, X, y = self._problem, self._problem.design.X, self._problem.design.y
        with warnings.catch_warnings(action="ignore"):
            model = LogisticRegression().fit(X[:, 1:], y)
        yield problem.loss.vector(np.c_[model.intercept_, model.coef_].squeeze())
        yield problem.loss.vector(default_fit(X, y))
        for penalised in (False, True):
            for ratio in {0.0, problem.l1 / (problem.l1 + problem.l2 or 1)}:
                yield self._fit(X, ratio, 1 - ratio, penalised)
