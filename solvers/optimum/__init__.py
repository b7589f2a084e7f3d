"""The optimum of a logistic regression, to a certified accuracy and as fast as NumPy allows."""

from solvers.optimum.api import Fit, fit

__all__ = ["Fit", "fit"]
