"""The elastic net, λ₁‖β‖₁ + (λ₂/2)‖β‖₂²."""

from solvers.arrays import Array
from solvers.penalties.base import Sum
from solvers.penalties.lasso import Lasso, soft_threshold
from solvers.penalties.ridge import Ridge


def elastic_net_prox(u: Array, t: float, lam1: Array, lam2: Array) -> Array:
    return soft_threshold(u, t * lam1) / (1 + t * lam2)


class ElasticNet(Sum):
    label = "L1 + L2"
    tex = r"\lambda_1 \lVert \beta \rVert_1 + \frac{\lambda_2}{2} \lVert \beta \rVert_2^2"

    def __init__(self, lam1: Array, lam2: Array) -> None:
        super().__init__(Lasso(lam1), Ridge(lam2))
        self._strengths = lam1, lam2

    def prox(self, point: Array, t: float) -> Array:
        return elastic_net_prox(point, t, *self._strengths)


PENALTY = ElasticNet
