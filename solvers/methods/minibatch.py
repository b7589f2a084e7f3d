"""Mini-batch descent. One iteration is one shuffled pass over the rows."""

from itertools import count

import numpy as np

from solvers.arrays import Array
from solvers.methods import Iterates
from solvers.objective import Objective
from solvers.steps import StepRule


def minibatch(
    f: Objective, beta: Array, rule: StepRule, size: int, rng: np.random.Generator
) -> Iterates:
    for k in count(1):
        t = rule.scheduled(k)
        order = rng.permutation(f.rows)
        # Batches of nearly equal size: a short last one would be weighted far too much.
        for rows in np.array_split(order, max(1, f.rows // size)):
            beta = beta - t * f.batch_gradient(beta, rows)
        yield beta, t
