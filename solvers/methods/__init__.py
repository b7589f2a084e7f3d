"""The taught methods, one a file: plain functions that yield (β, t) after each iteration.

The report prints them, less their annotations, so they use nothing but NumPy and each other. The
driver gives each the arguments that it names.
"""

from collections.abc import Callable, Iterator

from solvers.arrays import Array

Iterates = Iterator[tuple[Array, float]]
Value = Callable[[Array], float]
Derivative = Callable[[Array], Array]
Prox = Callable[[Array, float], Array]
Step = Callable[..., float]
