"""Where the usual mistakes end, each computed for real on a student's own data."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from report.course.grading.misreadings import Misreadings
from report.studies.experiment import Experiment
from solvers import Objective, solve
from solvers.arrays import Array

End = tuple[str, Array, float]  # a mistake, where it ends, and the value that it reports there


class Mistakes:
    """Of one problem. Each part is computed when it is first needed."""

    def __init__(self, variant: Experiment, problem: str) -> None:
        self._problem, self.misread = variant.problems[problem], Misreadings(variant, problem)
        self.right = self._problem.objective

    def objectives(self, beta: Array) -> Iterator[tuple[str, float]]:
        """The value that each mistake would report for these coefficients."""
        for name, f in self._misstatements.items():
            yield name, f.value(beta)
        yield "mean", self.right.value(beta) / self.right.rows

    @cached_property
    def points(self) -> list[End]:
        """By the taught method or solved exactly."""
        problem, found = self._problem, []
        for name, f in self._misstatements.items():
            ends = self.misread.optimum((name,)), solve(f, problem.start, problem.plan).beta
            found += [(name, beta, f.value(beta)) for beta in ends]
        trace = problem.run.trace
        early = [("early", trace.beta[k], trace.cost[k]) for k in range(1, len(trace.cost))]
        return [*found, *self.other_problems(), *early]

    def other_problems(self) -> Iterator[End]:
        problem = self._problem
        yield from (("default_penalty", beta, self.right.value(beta)) for beta in self._defaults())
        if not problem.loss.fixed:
            loss = problem.design.loss(penalised=False)
            held = replace(problem, loss=loss, start=problem.start[len(problem.design.terms) :])
            run = held.run
            yield "reference_class", loss.table(run.beta).ravel(), run.cost

    @cached_property
    def _misstatements(self) -> dict[str, Objective]:
        """Those that sets of formats 1 and 2 recognise. One more would change their marks."""
        names = [
            n for n in ("unscaled", "sample_deviation", "scaled") if (n,) in self.misread.scalings
        ]
        names += ["mean", *[self.misread.other_intercept] * (not self._problem.penalty.absent)]
        return {name: self.misread.objective((name,)) for name in names}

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
                yield self.misread.fit(X, ratio, 1 - ratio, penalised)
