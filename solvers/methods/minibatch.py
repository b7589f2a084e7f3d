"""Mini-batch descent. One iteration is one shuffled pass over the n rows."""

from collections.abc import Callable

import numpy as np

from solvers.arrays import Array
from solvers.methods import Iterates, Step


def minibatch(
    batch_gradient: Callable[[Array, np.ndarray], Array],
    n: int,
    size: int,
    beta: Array,
    t0: float,
    step: Step,
    iterations: int,
    seed: int,
) -> Iterates:
    rng = np.random.default_rng(seed)
    for k in range(1, iterations + 1):
        t = step(k=k, t0=t0)
        # Nearly equal sizes: a short last batch would weigh too much.
        for rows in np.array_split(rng.permutation(n), max(1, n // size)):
            beta = beta - t * batch_gradient(beta, rows)
        yield beta, t
