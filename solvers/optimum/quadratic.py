"""The step that minimises a quadratic model of the loss, plus the L1 penalty."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.factors import solve_positive


def model_step(hessian: Array, gradient: Array, beta: Array, l1: Array | None) -> Array:
    """The d that minimises gradient·d + ½ d·hessian·d + Σ l1ⱼ|βⱼ + dⱼ|.

    With L1 this is an active-set method: solve with the signs held, stop coefficients at zero,
    and let in those whose slope beats the penalty. No round raises the model.
    """
    if l1 is None:
        return solve_positive(hessian, -gradient)
    free = l1 == 0
    threshold = l1 * (1 + 1e-12)  # the copy of an active column must not enter on rounding alone
    step, point, slope = np.zeros(len(beta)), beta, gradient
    settled, one_at_a_time = False, False
    for attempt in range(20 * len(beta) + 20):
        signs = np.sign(point)
        active = np.logical_or(signs, free)
        if settled or not attempt:
            entering = ((np.abs(slope) > threshold) > active).nonzero()[0]
            if len(entering):
                room = 1 if one_at_a_time else max(16, int(np.count_nonzero(active)))
                entering = _steepest(entering, room, slope, hessian, l1)
                signs[entering], active[entering] = -np.sign(slope[entering]), True
            elif settled:
                break
        move, settled = _move_with_signs(hessian, slope + l1 * signs, point, signs * ~free, active)
        if attempt and not np.count_nonzero(move):
            if one_at_a_time:
                break
            one_at_a_time = True
        step += move
        if not settled:
            stopped = point + move == 0
            step[stopped] = -beta[stopped]  # so that beta + step is exactly zero
        point, slope = beta + step, gradient + hessian.dot(step)
    return step


def _steepest(
    candidates: np.ndarray, room: int, slope: Array, hessian: Array, l1: Array
) -> np.ndarray:
    if len(candidates) <= room:
        return candidates
    gains = (np.abs(slope) - l1)[candidates] ** 2 / hessian.diagonal()[candidates]
    return candidates[np.argsort(-gains, kind="stable")[:room]]


def _move_with_signs(
    hessian: Array, slope: Array, point: Array, signs: Array, active: np.ndarray
) -> tuple[Array, bool]:
    """A move of the active coefficients that changes no sign, and whether it is their best."""
    while True:
        move = np.zeros(len(point))
        chosen = active.nonzero()[0]
        if len(chosen):
            block = hessian.take(chosen, 0).take(chosen, 1)
            move[chosen] = solve_positive(block, -slope[chosen])
        crossing = (point + move) * signs < 0
        if not np.count_nonzero(crossing):
            return move, True
        refused = crossing & (point == 0)
        if not np.count_nonzero(refused):
            break
        active = active & ~refused
    # Stopping many that cross at once is far quicker, when it lowers the model.
    reach = np.where(crossing, -point / move, np.inf)
    lengths = np.append(np.sort(reach[crossing]), 1)
    last = len(lengths) - 1
    while True:
        clipped = np.where(reach <= lengths[last], -point, lengths[last] * move)
        if not last or clipped.dot(slope + hessian.dot(clipped) / 2) < 0:
            return clipped, False
        last //= 2
