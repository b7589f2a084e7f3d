"""The taught methods, one a file. Each yields (β, t) without end; the driver stops it."""

from collections.abc import Iterator

from solvers.arrays import Array

Iterates = Iterator[tuple[Array, float]]
