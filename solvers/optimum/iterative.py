"""Newton steps from products with the Hessian alone. They grow exact as the gap closes."""

import math
from collections.abc import Callable

import numpy as np

from solvers.arrays import Array
from solvers.optimum.problem import Point

Operator = Callable[[Array], Array]

MOST_PRODUCTS = 2000
ROUNDING_GAP = 1e-28  # relative to the objective


def _enough(first: float, objective: float) -> float:
    """The squared residual to stop at, given the first one."""
    return max(first * min(0.01, math.sqrt(first / objective)), ROUNDING_GAP * objective)


def conjugate_gradients(times: Operator, guide: Operator, point: Point) -> Array:
    """The Newton step. `guide` is roughly the inverse Hessian."""
    step, residual = np.zeros(len(point.beta)), -point.gradient
    direction = guide(residual)
    size = abs(float(residual.dot(direction)))
    enough = _enough(size, point.objective)
    for _ in range(MOST_PRODUCTS):
        if size <= enough:
            break
        product = times(direction)
        if not (bend := direction.dot(product)) > 0:
            break
        step += size / bend * direction
        residual -= size / bend * product
        guided = guide(residual)
        last, size = size, float(residual.dot(guided))
        direction = guided + size / last * direction
    return step


def proximal_step(times: Operator, diagonal: Array, point: Point, l1: Array) -> Array:
    """The step with L1, by accelerated proximal gradients, scaled by the Hessian's diagonal."""
    beta = point.beta
    step, product = np.zeros(len(beta)), np.zeros(len(beta))
    ahead, ahead_product = step, product
    bound, run, enough = 1.0, 0, None
    for _ in range(MOST_PRODUCTS):
        lengths = 1 / (bound * diagonal)
        target = ahead - lengths * (point.gradient + ahead_product)
        trial = np.clip(-beta, target - lengths * l1, target + lengths * l1)
        move = trial - ahead
        size, bent = float(move.dot(move / lengths)), times(move)
        if move.dot(bent) > size:
            bound *= 2
            continue
        enough = enough or _enough(bound * size, point.objective) / 10
        if bound * size <= enough:
            return trial
        run = 0 if (move / lengths).dot(trial - step) < 0 else run + 1  # restart if uphill
        momentum, trial_product = run / (run + 3), ahead_product + bent
        ahead = trial + momentum * (trial - step)
        ahead_product = trial_product + momentum * (trial_product - product)
        step, product, bound = trial, trial_product, 0.97 * bound
    return step
