"""The subgradient method: the update of gradient descent, along a subgradient.

What differs lies elsewhere: the penalty supplies the subgradient, the catalogue rules out
backtracking, and the result is the best point so far.
"""

from solvers.methods.gradient_descent import gradient_descent

subgradient = gradient_descent
