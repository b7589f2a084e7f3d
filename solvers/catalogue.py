"""The penalties and the taught methods, by name. Reading this does not load NumPy."""

from typing import NamedTuple

# Each is the file of its name under penalties/, and takes these strengths.
PENALTIES: dict[str, tuple[str, ...]] = {
    "none": (),
    "ridge": ("l2",),
    "lasso": ("l1",),
    "elastic_net": ("l1", "l2"),
}


class Method(NamedTuple):
    function: str  # under methods/, in the file of its name
    steps: tuple[str, ...]  # the step rules that it takes, the default first
    needs_gradient: bool  # if so, it cannot solve a problem with a kink


METHODS = {
    "gradient_descent": Method(
        "gradient_descent",
        ("backtracking", "fixed", "proportional", "unit_length", "diminishing"),
        True,
    ),
    "stochastic": Method("minibatch", ("diminishing", "fixed"), True),
    "minibatch": Method("minibatch", ("diminishing", "fixed"), True),
    "accelerated": Method("accelerated", ("fixed",), True),
    "newton": Method("newton", ("backtracking",), True),
    # The update of gradient descent. The penalty supplies the subgradient.
    "subgradient": Method("gradient_descent", ("diminishing", "fixed", "unit_length"), False),
    "ista": Method("ista", ("fixed",), False),
    "fista": Method("fista", ("fixed",), False),
}
