"""Stochastic gradient descent: mini-batch descent, which the driver runs with one row a batch."""

from solvers.methods.minibatch import minibatch

stochastic = minibatch
