"""The problem that a student solves in place of the one posed, for any mix of usual mistakes."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np

import solvers
from report.course.classset.variants import indicator_columns
from report.studies.experiment import Experiment
from report.studies.scaling import Scaling
from solvers import Objective
from solvers.arrays import Array
from solvers.losses import Loss
from solvers.penalties import Penalty, penalty_named
from solvers.penalties.ridge import Ridge

# Keys under [feedback.verdict] in class/words.toml. The right reading has none.
Names = tuple[str, ...]
_MEANS = "mean", "mean_of_all"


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


class _Unsquared(Ridge):
    def value(self, beta: Array) -> float:
        return float(self.l2.max() * np.linalg.norm(beta[self.l2 > 0]) / 2)

    def gradient(self, beta: Array) -> Array:
        return self.l2 * beta / np.linalg.norm(beta[self.l2 > 0]) / 2


class Misreadings:
    def __init__(self, variant: Experiment, problem: str) -> None:
        self._features, self._problem = variant.dataset.features, variant.problems[problem]
        self._losses: dict[Names, Loss] = {(): self._problem.loss}
        penalised = variant.design.penalise_intercept
        self.other_intercept = "intercept_free" if penalised else "intercept_penalised"

    @cached_property
    def scalings(self) -> dict[Names, Scaling]:
        """The right one is first."""
        design, features = self._problem.design, self._features
        if design.scaling is not design.standard:
            return {(): design.scaling, ("scaled",): design.standard}
        found: dict[Names, Scaling] = {
            (): design.standard,
            ("sample_deviation",): Scaling(design.standard.centre, features.std(axis=0, ddof=1)),
        }
        if (left := indicator_columns(features)).any():
            found |= {
                ("indicators_unscaled", *names): Scaling(
                    np.where(left, 0, scaling.centre), np.where(left, 1, scaling.spread)
                )
                for names, scaling in found.items()
            }
        return found | {("unscaled",): Scaling.none(features)}

    def design_of(self, first_row: Array) -> Names | None:
        """How a matrix X with this first row was made."""
        misses = {
            names: np.abs(scaling.design(self._features[:1])[0] - first_row).max()
            for names, scaling in self.scalings.items()
        }
        nearest = min(misses, key=misses.__getitem__)
        return nearest if misses[nearest] <= 1e-6 * (1 + np.abs(first_row).max()) else None

    def of_the_formula(self) -> Iterator[Names]:
        """Every mix of mistakes in the loss and the penalty, the fewest first."""
        problem = self._problem
        choices = [
            _MEANS[: 1 if problem.penalty.absent else 2],
            ("missing_half",) * bool(problem.l2),
            ("unsquared_norm",) * (problem.posed.penalty == "ridge"),
            (self.other_intercept, "no_penalty") * (not problem.penalty.absent),
        ]
        mixes = (tuple(filter(None, mix)) for mix in product(*(("", *own) for own in choices)))
        return iter(sorted(mixes, key=len))

    def objective(self, names: Names) -> Objective:
        loss = self._loss(names)
        return Objective(
            _MeanLoss(loss) if set(_MEANS) & set(names) else loss, self._penalty(names)
        )

    def optimum(self, names: Names) -> Array:
        strengths, rows = self._strengths(names), len(self._features)
        weight = rows if set(_MEANS) & set(names) else 1
        l1, l2 = (weight * strengths.get(name, 0) for name in ("l1", "l2"))
        return self.fit(self._loss(names).X, l1, l2, self._on_intercept(names))

    def fit(self, X: Array, l1: float, l2: float, on_intercept: bool) -> Array:
        y = self._problem.design.y
        found = solvers.fit(X[:, 1:], y, l1, l2, penalise_intercept=on_intercept)
        return self._problem.loss.vector(found.beta)

    def _loss(self, names: Names) -> Loss:
        design = max((known for known in self.scalings if set(known) <= set(names)), key=len)
        if design not in self._losses:
            X = self.scalings[design].design(self._features)
            self._losses[design] = self._problem.loss.on(X)
        return self._losses[design]

    def _on_intercept(self, names: Names) -> bool:
        return self._problem.design.penalise_intercept != (self.other_intercept in names)

    def _strengths(self, names: Names) -> dict[str, float]:
        share = 1 / len(self._features) if "mean_of_all" in names else 1
        share *= "no_penalty" not in names
        factors = {"l1": share, "l2": share * (2 if "missing_half" in names else 1)}
        return {s: factors[s] * (lam or 0) for s, lam in self._problem.posed.strengths.items()}

    def _penalty(self, names: Names) -> Penalty:
        per_term = np.r_[self._on_intercept(names), np.ones(self._features.shape[1])]
        applies = self._problem.loss.for_each_coefficient(per_term)
        strengths = (applies * lam for lam in self._strengths(names).values())
        if "unsquared_norm" in names and "no_penalty" not in names:
            return _Unsquared(*strengths)
        return penalty_named(self._problem.posed.penalty, *strengths)
