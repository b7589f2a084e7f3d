"""FISTA: the proximal step with Nesterov's momentum."""

from solvers.arrays import Array
from solvers.methods import Iterates
from solvers.methods.accelerated import with_momentum
from solvers.methods.ista import proximal_step
from solvers.objective import Objective
from solvers.steps import StepRule


def fista(f: Objective, beta: Array, rule: StepRule) -> Iterates:
    return with_momentum(lambda v: proximal_step(f, v, rule.size), beta, rule.size)
