"""Logistic regression solvers."""
