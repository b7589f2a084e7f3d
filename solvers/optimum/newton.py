"""Proximal Newton with exact Hessians: all that a small problem needs, and a large one's net."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from solvers.arrays import Array
from solvers.optimum.factors import is_definite
from solvers.optimum.problem import Data, Point, Problem
from solvers.optimum.quadratic import model_step
from solvers.optimum.rows import Rows, row_weights

MAX_STEPS = 200
FINEST_TOL = 1e-15  # an objective holds no more digits
NEARLY_DONE = 1e-7  # a relative gap at which the Hessian still resolves a separating direction
UNRESOLVED = 1e-13  # a relative gap below which nothing more will be proved
NEARLY_DEPENDENT = 1e-10
VANISHING = 1e-10  # a probability
NO_GAP = 1e-22  # only rows of vanishing weight are still moving, which is final unless they are far


class DependentColumnsError(Exception):
    """The Hessian is too near singular to trust, and no penalty makes up for it."""


def keeps_dual_feasible(shifts: Array, misses: Array) -> bool:
    """Whether the probabilities that the quadratic model predicts stay near the present ones.

    They satisfy the optimality condition exactly. If they are probabilities, they are a point of
    the dual problem: an optimum exists, and the model's estimate of the gap can be believed.
    """
    return not np.count_nonzero(np.abs(shifts) > 0.5 * misses)


def discriminant_stretch(descent: float, count: int) -> float:
    """From no slopes, Newton's step is a least-squares fit with R² = descent / count.

    For Gaussian classes that falls short by the factor 1 − R², so stretching it saves a step.
    """
    return 1 / max(1 - descent / count, 0.5)


class Model(Protocol):
    """The quadratic model of the loss and the L2 penalty at a point."""

    def is_definite(self) -> bool: ...

    def step(self) -> Array: ...

    def effect(self, step: Array) -> tuple[Array, bool]:
        """The change of the scores, and whether the step keeps the dual point feasible."""

    def is_resolved(self) -> bool:
        """False if rounding could hide a direction in which only vanishing rows have curvature."""

    def is_sound(self) -> bool:
        """Whether the step is exact in every direction, however unequal their curvatures are."""

    def stretch(self, descent: float) -> float:
        """How much longer than the model's step the best one is expected to be."""


class TwoClassModel:
    def __init__(self, problem: Problem[Rows], point: Point) -> None:
        self.problem, self.point, self.misses = problem, point, point.misses()
        self.weights = row_weights(self.misses)
        self.hessian = problem.with_ridge(problem.rows.gram(self.weights))

    def is_definite(self) -> bool:
        return is_definite(self.hessian, NEARLY_DEPENDENT)

    def step(self) -> Array:
        point = self.point
        return model_step(self.hessian, point.gradient, point.beta, self.problem.penalty.l1)

    def effect(self, step: Array) -> tuple[Array, bool]:
        change = self.problem.rows.scores(step)
        return change, keeps_dual_feasible(self.weights * change, self.misses)

    def is_resolved(self) -> bool:
        return self.misses[self.misses.argmin()] > VANISHING or self.is_definite()

    def is_sound(self) -> bool:
        return self.is_definite()

    def stretch(self, descent: float) -> float:
        if self.problem.steps or self.weights[0] <= 0.2 or np.count_nonzero(self.point.beta[1:]):
            return 1.0
        return discriminant_stretch(descent, len(self.weights))


def newton(
    problem: Problem[Data],
    model_at: Callable[[Problem[Data], Point], Model],
    point: Point,
    tol: float,
    is_separated: Callable[[], bool],
    check_dependence: bool,
    patient: bool = False,
) -> tuple[Point, bool]:
    """The last point and whether it is the optimum.

    `is_separated` settles the doubtful cases. If `patient`, it is asked only as a last resort.
    """
    exists, last_reach = not problem.penalty.absent, np.inf
    for _ in range(MAX_STEPS):
        if not exists and problem.separates(point):
            break
        model = model_at(problem, point)
        if check_dependence and not model.is_definite():
            raise DependentColumnsError
        check_dependence = False
        step = model.step()
        descent = problem.descent(point, step)
        gap = abs(descent) / (2 * point.objective)
        if gap <= max(tol, NEARLY_DONE):
            change, feasible = model.effect(step)
            exists = exists or (feasible and model.is_resolved())
            if not exists and (not patient or gap < UNRESOLVED):
                if is_separated():
                    break
                exists = True
            if exists and (gap <= NO_GAP or (gap <= tol and feasible)):
                problem.doubtful = not (feasible and model.is_sound())
                # The step is paid for already, and it squares the error. The finest tolerance
                # also waits for rows of little weight, for as long as they keep settling.
                reach = 0.0 if tol > FINEST_TOL else float(np.abs(change).max())
                if not 1e-7 < reach < last_reach / 2:
                    return problem.advance(point, step, descent) or point, True
                last_reach = reach
        if (stretch := model.stretch(descent)) != 1:
            step, descent = stretch * step, stretch * descent
        if (following := problem.advance(point, step, descent)) is None:
            break
        point = following
    return point, last_reach < np.inf
