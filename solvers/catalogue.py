"""The taught methods. Each is the function of its name in the file of its name under methods/."""

from typing import NamedTuple


class Method(NamedTuple):
    steps: tuple[str, ...]  # the step rules that it takes, the default first
    needs_gradient: bool  # if so, it cannot solve an L1 problem


METHODS = {
    "gradient_descent": Method(
        ("backtracking", "fixed", "proportional", "unit_length", "diminishing"), True
    ),
    "stochastic": Method(("diminishing", "fixed"), True),
    "minibatch": Method(("diminishing", "fixed"), True),
    "accelerated": Method(("fixed",), True),
    "newton": Method(("backtracking",), True),
    "subgradient": Method(("diminishing", "fixed", "unit_length"), False),
    "ista": Method(("fixed",), False),
    "fista": Method(("fixed",), False),
}
