"""A problem: a name, a loss, a penalty and a taught method. Its optimum follows from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import solvers
from report.facts.core import Status
from report.settings.problems import Posed
from report.studies.design import Design
from report.studies.plans import make_plan
from solvers import Objective, Plan, Result
from solvers.arrays import Array
from solvers.existence import lasso_is_unique
from solvers.losses import Loss
from solvers.penalties import Penalty, penalty_named
from solvers.ties import settled


def coefficient_names(design: Design, fixed: int) -> list[str]:
    """Of the coefficients that move, which belong to all but the first `fixed` classes."""
    if len(design.classes) == 2:
        return list(design.terms)
    return [f"{term} [{label}]" for label in design.classes[fixed:] for term in design.terms]


@dataclass(frozen=True, eq=False)
class Problem:
    posed: Posed  # with every strength filled in
    design: Design
    loss: Loss
    start: Array
    seed: int

    @property
    def name(self) -> str:
        return self.posed.name

    @property
    def l1(self) -> float:
        return self.posed.strengths.get("l1") or 0.0

    @property
    def l2(self) -> float:
        return self.posed.strengths.get("l2") or 0.0

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and coefficients."""
        return len(self.design.y), len(self.start)

    @cached_property
    def names(self) -> list[str]:
        return coefficient_names(self.design, self.loss.fixed)

    @property
    def column_size(self) -> Array:
        return self.loss.for_each_coefficient(self.design.column_size)

    @cached_property
    def penalisable(self) -> Array:
        """1 for each coefficient that a penalty would apply to, and 0 for a free intercept."""
        per_term = np.ones(len(self.design.terms))
        per_term[0] = self.design.penalise_intercept
        return self.loss.for_each_coefficient(per_term)

    @cached_property
    def penalty(self) -> Penalty:
        strengths = (self.penalisable * (lam or 0) for lam in self.posed.strengths.values())
        return penalty_named(self.posed.penalty, *strengths)

    @cached_property
    def plan(self) -> Plan:
        return make_plan(self.shape, self.posed.method, self.posed.taught, self.seed)

    @cached_property
    def objective(self) -> Objective:
        return Objective(self.loss, self.penalty)

    def solve(self, plan: Plan) -> Result:
        return solvers.solve(self.objective, self.start, plan)

    @cached_property
    def run(self) -> Result:
        """Of the taught method."""
        return self.solve(self.plan)

    def adopt(self, run: Result) -> None:
        """Take the taught method's run from an identical problem, rather than repeat it."""
        vars(self)["run"] = run

    @property
    def has_optimum(self) -> bool:
        return not (self.penalty.absent and self.design.separation)

    @property
    def used_columns(self) -> np.ndarray:
        """Unpenalised, redundant columns would have their rounding errors fitted."""
        if self.penalty.absent:
            return self.design.independent
        return np.ones(len(self.design.terms), bool)

    @cached_property
    def optimum(self) -> Array:
        """A minimiser, to rounding."""
        assert self.has_optimum
        X, used = self.design.X, self.used_columns
        found = solvers.fit(
            (X if used.all() else X[:, used])[:, 1:],
            self.design.y,
            self.l1,
            self.l2,
            penalise_intercept=self.design.penalise_intercept,
            tol=1e-15,
        )
        table = np.zeros((*np.shape(found.intercept), len(used)))
        table[..., used] = found.beta
        return self.loss.vector(table)

    def table(self, beta: Array) -> Array:
        """As it is reported, with any tie between the classes' rows settled."""
        table = self.loss.table(beta)
        if self.loss.fixed:
            return table
        return settled(table, free_intercept=not self.penalty.on_intercept, l1_alone=not self.l2)

    @cached_property
    def least(self) -> float:
        return self.objective.value(self.optimum)

    @cached_property
    def curvatures(self) -> tuple[float, float]:
        """The least and the greatest at the optimum."""
        # A broken fit is for the checks to report.
        hessian = np.nan_to_num(self.objective.hessian(self.optimum))
        values = np.linalg.svd(hessian, compute_uv=False, hermitian=True)
        # A shift of all classes' rows together is flat unless L2 bends it, and is never taken.
        flat = 0
        if not self.loss.fixed:
            flat = int(not self.penalty.on_intercept) if self.l2 else len(self.design.terms)
        return float(values[-1 - flat]), float(values[0])

    @cached_property
    def status(self) -> Status:
        design = self.design
        if not self.has_optimum:
            return "separated"
        if self.l2 or not design.dependence:
            return "solved"
        unique = not self.penalty.smooth and lasso_is_unique(
            design.X, design.y, self.optimum, self.l1, design.penalise_intercept
        )
        return "solved" if unique else "not_unique"

    def gap(self, value: float) -> float | None:
        """How far a value of the objective lies above the least, if there is one."""
        return max(0.0, value - self.least) if self.has_optimum else None

    @property
    def gap_floor(self) -> float:
        """A smaller gap is rounding."""
        return 1e-14 * max(1, self.least)

    def visible_gaps(self, values: Array) -> Array:
        """For a log axis, so none is below the floor."""
        return np.maximum(values - self.least, self.gap_floor)

    def zero_terms(self, beta: Array) -> list[str]:
        """The penalised terms whose coefficient is exactly 0."""
        return [self.names[j] for j in np.flatnonzero((beta == 0) & (self.penalisable > 0))]
