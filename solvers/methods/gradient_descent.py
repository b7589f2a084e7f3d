"""Gradient descent: β ← β − t∇f(β)."""

from solvers.arrays import Array
from solvers.methods import Derivative, Iterates, Step, Value


def gradient_descent(
    f: Value, gradient: Derivative, beta: Array, t0: float, step: Step, iterations: int
) -> Iterates:
    t = t0
    for k in range(1, iterations + 1):
        g = gradient(beta)
        t = step(f=f, beta=beta, g=g, k=k, t0=t0, t=t)
        beta = beta - t * g
        yield beta, t
