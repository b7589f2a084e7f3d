"""ISTA, the proximal gradient method: a step on the loss, then the penalty's prox."""

from solvers.arrays import Array
from solvers.methods import Derivative, Iterates, Prox


def proximal_step(loss_gradient: Derivative, prox: Prox, beta: Array, t: float) -> Array:
    return prox(beta - t * loss_gradient(beta), t)


def ista(loss_gradient: Derivative, prox: Prox, beta: Array, t: float, iterations: int) -> Iterates:
    for _ in range(iterations):
        beta = proximal_step(loss_gradient, prox, beta, t)
        yield beta, t
