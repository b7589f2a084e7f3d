"""Bounds on the gap, from as few rows as the gap in hand allows."""

from dataclasses import replace

import numpy as np

from solvers.arrays import Array
from solvers.optimum.curvature import Curvature
from solvers.optimum.factors import solver_from
from solvers.optimum.newton import keeps_dual_feasible
from solvers.optimum.problem import Point, Problem
from solvers.optimum.quadratic import model_step
from solvers.optimum.rows import StreamedRows, row_weights
from solvers.optimum.sampling import Sample, spread_rows
from solvers.penalties import part_of

PASS_COST = 24  # of a cell in single precision, in multiplications of a Hessian
PATIENCE = 8  # passes, each of which should halve the bound
STEP_COST = 1e7  # of the calls around a pass
REACH = 2  # times the planned rows still cost less than one more pass in double precision


def pass_cost(rows: StreamedRows) -> float:
    return PASS_COST * rows.X.size + STEP_COST


class Proof:
    """The Hessian of any of the rows lies below that of all of them, and so does the ridge.

    An L1 penalty lies above its tangent, so the shortest subgradient serves as the gradient.
    """

    def __init__(
        self, problem: Problem[StreamedRows], rows: StreamedRows, needed: np.ndarray
    ) -> None:
        """The `needed` rows are in every Hessian."""
        self.problem, self.rows, self.needed = problem, rows, needed

    def expected(self, point: Point, gap: float) -> float:
        """The bound that the ridge or the planned rows should give, at an estimated gap."""
        return min(self._by_ridge(point), self._by_rows(point, gap))

    def bound(self, point: Point, gap: float, allowed: float) -> float:
        """Within `allowed` only if that is proved, and infinite if the rows prove nothing."""
        if (bound := self._by_ridge(point)) <= allowed:
            bound = self._ridge_gap(point)
        if bound <= allowed or self._by_rows(point, gap) == np.inf:
            return bound
        width, least, planned = self._plan(point)
        spare = max(len(self.rows.X) * gap / allowed, least)
        while bound > allowed and spare <= REACH * planned:
            bound = self._hessian_gap(point, width + int(1.25 * spare), allowed)
            spare *= 2 * bound / allowed
        return bound

    def _by_rows(self, point: Point, gap: float) -> float:
        """Infinite if their Hessian costs more than the passes that the ridge's bound needs."""
        count, (width, _, planned) = len(self.rows.X), self._plan(point)
        bound, passes = gap * count / planned, int(width**3 / pass_cost(self.rows))
        if width >= count or (
            passes and self._by_ridge(point) < bound * 2 ** min(passes, PATIENCE)
        ):
            return np.inf
        return bound

    def _plan(self, point: Point) -> tuple[int, int, int]:
        """The columns of a Hessian, and its fewest and its planned spare rows.

        Rows beyond one a column are spare, and the bound is about count / spare times the gap.
        The planned ones cost about as much as one more pass.
        """
        count, width = self.rows.X.shape
        used = width if self.problem.penalty.smooth else int(np.count_nonzero(point.beta)) + 1
        least = max(used // 8, 64)
        return used, least, max(least, min(count // 8, PASS_COST * count * width // used**2))

    def _hessian_gap(self, point: Point, size: int, allowed: float) -> float:
        problem, sample = self.problem, self._heavy(point, size)
        if not problem.penalty.smooth:
            problem, sample, point = _without_firm_zeros(problem, sample, point, allowed)
        curvature = Curvature.measure(problem, sample, point, once=True)
        if curvature.below is None:
            return np.inf
        slope = problem.slope(point)
        squared = float(slope.dot(solver_from(curvature.below)(slope)))
        # No leverage exceeds 1, so the step shifts no probability by over this share of its weight.
        if (shift := (squared / curvature.weights.min()) ** 0.5) <= 0.25:
            return float(squared / 2 / (1 - shift))
        return duality_gap(curvature, problem, point)

    def _by_ridge(self, point: Point) -> float:
        """`_ridge_gap` but for the intercept."""
        l2 = self.problem.penalty.l2
        return (
            np.inf if l2 is None else float(np.sum(self.problem.slope(point)[1:] ** 2 / l2[1:])) / 2
        )

    def _ridge_gap(self, point: Point) -> float:
        """With no Hessian: some rows bend the intercept, and the ridge alone the slopes."""
        l2, sample = self.problem.penalty.l2, self._heavy(point, 256)
        assert l2 is not None
        weights, slope = sample.weights(point), self.problem.slope(point)
        shifts = weights * sample.rows.flip * (-slope[0] / (weights.sum() + l2[0]))
        left = slope + sample.rows.summed(shifts)
        bent = l2 > 0  # of a free intercept's gradient, the shifts leave nothing
        return float(np.sum(left[bent] ** 2 / l2[bent])) / 2 + divergence(sample, point, shifts)

    def _heavy(self, point: Point, size: int) -> Sample:
        """Rows of much weight, each standing for itself alone."""
        count = len(self.rows.X)
        some = row_weights(point.misses(slice(None, None, 1 + count // 1000)))
        share = some.sum() ** 2 / some.dot(some) / len(some)  # of the rows, that carry the weight
        chosen = spread_rows(count, int(np.fmin(1.2 * size / share, count)))
        order = np.argpartition(np.abs(point.scores[chosen]), min(size, len(chosen)) - 1)
        chosen = np.sort(np.append(chosen[order[:size]], self.needed))
        chosen = chosen[np.append(True, chosen[1:] > chosen[:-1])]  # no row may count twice
        return Sample(self.rows.subset(chosen), chosen, 1.0)


def _without_firm_zeros(
    problem: Problem[StreamedRows], sample: Sample, point: Point, allowed: float
) -> tuple[Problem[StreamedRows], Sample, Point]:
    """Leaves out each zero whose gradient no shift of the allowed divergence can bring to L1."""
    rows = sample.rows
    squares = sample.weights(point) @ np.square(rows.centred(slice(None)))
    reach = np.abs(point.gradient) + np.sqrt(2 * allowed * np.append(np.inf, squares))
    kept = np.flatnonzero((point.beta != 0) | ~(reach < problem.penalty.l1))
    rows = StreamedRows(rows.X.take(kept[1:] - 1, axis=1), rows.flip, rows.centre[kept[1:] - 1])
    point = replace(point, beta=point.beta[kept], gradient=point.gradient[kept])
    return Problem(rows, part_of(problem.penalty, kept)), replace(sample, rows=rows), point


def duality_gap(curvature: Curvature, problem: Problem[StreamedRows], point: Point) -> float:
    """A bound on the distance to the least objective, however poor the sample is.

    The step that its Hessian gives shifts the sample's probabilities to a point of the dual
    problem. The gap is the divergence of the shift plus the penalty's part.
    """
    hessian = problem.with_ridge(curvature.gram.astype(np.float64))
    step = model_step(hessian, point.gradient, point.beta, problem.penalty.l1)
    change = curvature.sample.rows.scores(step)
    shifts = curvature.weights * change
    bound = problem.descent(point, step) - shifts.dot(change)
    return float(bound + divergence(curvature.sample, point, shifts))


def divergence(sample: Sample, point: Point, shifts: Array) -> float:
    """A bound on that of the shifted probabilities, or infinity if they move too far."""
    misses = point.misses(sample.chosen)
    least = row_weights(misses) - np.abs(shifts)  # the weight of a row all along its shift
    if not (keeps_dual_feasible(shifts, misses) and least.min() > 0):
        return np.inf
    return float((shifts / least).dot(shifts)) / 2
