"""FISTA: the proximal step with Nesterov's momentum."""

from solvers.arrays import Array
from solvers.methods import Derivative, Iterates, Prox
from solvers.methods.accelerated import with_momentum
from solvers.methods.ista import proximal_step


def fista(
    loss_gradient: Derivative, prox: Prox, beta: Array, t: float, iterations: int
) -> Iterates:
    def update(v: Array) -> Array:
        return proximal_step(loss_gradient, prox, v, t)

    return with_momentum(update, beta, t, iterations)
