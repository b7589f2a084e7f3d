"""One data set with its settings, and so the lab's problems."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from report.dataset import Dataset
from report.dataset.dataset import FEWEST_ROWS
from report.settings import Settings
from report.settings.problems import Posed, posed_problems, with_penalties_scaled
from report.studies.design import Design
from report.studies.problem import Problem
from report.studies.sampling import stratified_sample

# The default λ, as a share of the least λ at which an L1 penalty zeroes every feature.
DEFAULT_LAMBDA_SHARE = 0.1
# Demonstrations of slow methods use at most this many rows.
DEMONSTRATION_ROWS = 2000
# Tables and figures of a trace show at most this many terms.
LEADING_TERMS = 9


class Experiment:
    def __init__(self, dataset: Dataset, settings: Settings, table_digest: str = "") -> None:
        self.dataset, self.settings, self.table_digest = dataset, settings, table_digest
        self.design = Design(dataset, settings.model)

    @property
    def fewest(self) -> int:
        """The fewest rows that a bin or a step may hold."""
        return 1 if self.settings.data.public else FEWEST_ROWS

    @cached_property
    def lam(self) -> float:
        """The strength of each penalty that has none of its own."""
        if self.settings.model.lam is not None:
            return self.settings.model.lam
        design = self.design
        uncorrelated = design.lam_max < 1e-9 * design.column_size.max() * len(design.y)
        return 1.0 if uncorrelated else _two_digits(DEFAULT_LAMBDA_SHARE * design.lam_max)

    @cached_property
    def problems(self) -> dict[str, Problem]:
        return {posed.name: self._problem(posed) for posed in posed_problems(self.settings)}

    def first_with(self, penalty: str) -> Problem | None:
        return next((p for p in self.problems.values() if p.posed.penalty == penalty), None)

    def any_with(self, penalty: str, *strengths: str) -> Problem:
        """For a study that needs this penalty even if the lab poses no problem with it."""
        stand_in = Posed("", penalty, dict.fromkeys(strengths))
        return self.first_with(penalty) or self._problem(stand_in)

    def _problem(self, posed: Posed) -> Problem:
        strengths = {name: own or self.lam for name, own in posed.strengths.items()}
        loss = self.design.loss(penalised=bool(strengths))
        start = np.full(len(self.design.terms), float(self.settings.solver.start == "ones"))
        return Problem(
            replace(posed, strengths=dict(strengths)),
            self.design,
            loss,
            loss.for_each_coefficient(start),
            self.settings.model.seed,
        )

    @cached_property
    def leading(self) -> list[int]:
        """The intercept and the terms that weigh most in a ridge fit, in their own order."""
        return self.heaviest(LEADING_TERMS)

    def heaviest(self, count: int) -> list[int]:
        return sorted(self._ranked[:count])

    @cached_property
    def _ranked(self) -> list[int]:
        design, ridge = self.design, self.any_with("ridge", "l2")
        size = np.abs(ridge.optimum).reshape(-1, len(design.terms)).max(axis=0)
        weight = size[1:] * design.standard.spread / design.scaling.spread
        return [0, *(int(j) + 1 for j in np.argsort(-weight, kind="stable"))]

    @cached_property
    def demonstration(self) -> "Experiment":
        """This experiment, on a sample if it is large. Penalties shrink with the sum of losses."""
        y = self.design.y
        if len(y) <= DEMONSTRATION_ROWS:
            return self
        rng = np.random.default_rng(self.settings.model.seed)
        rows = stratified_sample(y, DEMONSTRATION_ROWS, rng)
        dataset = self.dataset.subset(rows)
        settings = with_penalties_scaled(
            self.settings, self.lam, lambda lam, _: _two_digits(lam * len(rows) / len(y))
        )
        return Experiment(dataset, settings)


def _two_digits(value: float) -> float:
    return float(f"{value:.2g}")
