"""One data set with its settings: the three problems, and their optima."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import msgspec
import numpy as np

import solvers
from report.dataset import Dataset
from report.settings import INTERCEPT, Settings
from report.studies.design import Scaling, stratified_sample
from solvers import Lasso, LogisticLoss, NoPenalty, Objective, Ridge
from solvers.arrays import Array
from solvers.existence import (
    Dependence,
    Separation,
    find_dependence,
    find_separation,
    lasso_is_unique,
)
from solvers.existence.dependence import independent_columns

PROBLEMS = ("A", "B", "C")
# The default λ, as a share of the least λ at which C zeroes every feature.
DEFAULT_LAMBDA_SHARE = 0.1
# Demonstrations of slow methods use at most this many rows.
DEMONSTRATION_ROWS = 2000
# Tables and figures of a trace show at most this many terms.
LEADING_TERMS = 9


class Experiment:
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        table_digest: str = "",
        announce: Callable[[str], None] = lambda message: None,
    ) -> None:
        self.dataset, self.settings = dataset, settings
        self.table_digest, self.announce = table_digest, announce
        self.terms = (INTERCEPT, *dataset.names)
        self.y = dataset.y
        self.standard = Scaling.standard(dataset.features)
        self.standard_X = self.standard.design(dataset.features)
        self.scaling, self.X = self.standard, self.standard_X
        if settings.model.scaling == "none":
            self.scaling = Scaling.none(dataset.features)
            self.X = self.scaling.design(dataset.features)
        self.loss = LogisticLoss(self.X, self.y)
        self._optima: dict[str, Array] = {}

    @cached_property
    def lam_max(self) -> float:
        """The least λ at which every feature's coefficient is 0, with a free intercept."""
        return float(np.abs(self.X.T @ (self.y - self.y.mean()))[1:].max())

    @cached_property
    def lam(self) -> float:
        if self.settings.model.lam is not None:
            return self.settings.model.lam
        uncorrelated = self.lam_max < 1e-9 * self.column_size.max() * len(self.y)
        return 1.0 if uncorrelated else float(f"{DEFAULT_LAMBDA_SHARE * self.lam_max:.2g}")

    @cached_property
    def strengths(self) -> Array:
        """The λ of each coefficient."""
        lam = np.full(len(self.terms), self.lam)
        lam[0] *= self.settings.model.penalise_intercept
        return lam

    @cached_property
    def column_size(self) -> Array:
        """The root mean square of each column: all ones once standardised."""
        size = np.sqrt(np.einsum("ij,ij->j", self.X, self.X) / len(self.y))
        return np.where(size > 0, size, 1)  # a sample may lose a rare indicator

    @property
    def start(self) -> Array:
        return np.full(len(self.terms), float(self.settings.solver.start == "ones"))

    @cached_property
    def separation(self) -> Separation | None:
        return find_separation(self.standard_X, self.y)

    @cached_property
    def dependence(self) -> Dependence | None:
        return find_dependence(self.standard_X)

    def objective(self, problem: str) -> Objective:
        if problem == "A":
            return Objective(self.loss, NoPenalty(len(self.terms)))
        return Objective(self.loss, (Ridge if problem == "B" else Lasso)(self.strengths))

    def used_columns(self, problem: str) -> np.ndarray:
        """A drops redundant columns, or it would fit their rounding errors with huge weights."""
        return self._independent if problem == "A" else np.ones(len(self.terms), bool)

    @cached_property
    def _independent(self) -> np.ndarray:
        if self.dependence:
            return independent_columns(self.standard_X, self.dependence.rank)
        return np.ones(len(self.terms), bool)

    def optimum(self, problem: str) -> Array | None:
        """A minimiser, to rounding. Only A can lack one."""
        if problem == "A" and self.separation:
            return None
        if problem not in self._optima:
            used = self.used_columns(problem)
            found = solvers.fit(
                (self.X if used.all() else self.X[:, used])[:, 1:],
                self.y,
                l1=self.lam * (problem == "C"),
                l2=self.lam * (problem == "B"),
                penalise_intercept=self.settings.model.penalise_intercept,
                tol=1e-15,
            )
            self._optima[problem] = np.zeros(len(used))
            self._optima[problem][used] = np.r_[found.intercept, found.coef]
        return self._optima[problem]

    def known_optimum(self, problem: str) -> Array:
        """For a problem that is known to have an optimum."""
        optimum = self.optimum(problem)
        assert optimum is not None
        return optimum

    def status(self, problem: str) -> str:
        if problem == "A" and self.separation:
            return "separated"
        if problem == "B" or not self.dependence:
            return "solved"
        return "solved" if problem == "C" and self._lasso_is_unique else "not_unique"

    @cached_property
    def _lasso_is_unique(self) -> bool:
        penalised = self.settings.model.penalise_intercept
        return lasso_is_unique(self.X, self.y, self.known_optimum("C"), self.lam, penalised)

    def gap(self, problem: str, value: float) -> float | None:
        """How far a value of the objective lies above the least, if there is one."""
        if (optimum := self.optimum(problem)) is None:
            return None
        return max(0.0, value - self.objective(problem).value(optimum))

    def zero_terms(self, beta: Array) -> list[str]:
        """The penalised terms whose coefficient is exactly 0."""
        return [self.terms[j] for j in np.flatnonzero((beta == 0) & (self.strengths > 0))]

    @cached_property
    def leading(self) -> list[int]:
        """The intercept and the terms that weigh most in B, in their own order."""
        weight = np.abs(self.known_optimum("B")[1:]) * self.standard.spread / self.scaling.spread
        return [
            0,
            *sorted(int(j) + 1 for j in np.argsort(-weight, kind="stable")[: LEADING_TERMS - 1]),
        ]

    @cached_property
    def demonstration(self) -> "Experiment":
        """This experiment, on a sample if it is large. λ shrinks with the sum that it balances."""
        if len(self.y) <= DEMONSTRATION_ROWS:
            return self
        rng = np.random.default_rng(self.settings.model.seed)
        rows = stratified_sample(self.y, DEMONSTRATION_ROWS, rng)
        return self.subset(rows, float(f"{self.lam * len(rows) / len(self.y):.2g}"))

    def subset(self, rows: np.ndarray, lam: float) -> "Experiment":
        dataset = replace(self.dataset, features=self.dataset.features[rows], y=self.y[rows])
        model = msgspec.structs.replace(self.settings.model, lam=lam)
        return Experiment(dataset, msgspec.structs.replace(self.settings, model=model))
