"""Which coefficients the report has room for. The CSV files hold them all."""

from report.facts.core import Cell, Panel
from report.studies.experiment import LEADING_TERMS, Experiment
from report.studies.problem import Problem
from solvers.arrays import Array

# Rows of a table, for two classes and for more.
MOST_TERMS, MOST_CELLS = 120, 40
TERMS_IN_A_PANEL = 6


def listed_cells(experiment: Experiment, problem: Problem) -> list[Cell]:
    terms, classes = problem.design.terms, problem.design.classes
    if len(classes) == 2:
        return [Cell(label=None, term=term, at=[j]) for j, term in enumerate(terms[:MOST_TERMS])]
    return [
        Cell(label=classes[row], term=terms[j], at=[row, j])
        for row in range(problem.loss.fixed, len(classes))
        for j in experiment.heaviest(MOST_CELLS // len(classes))
    ]


def leading_coefficients(experiment: Experiment, moving: int, *, intercept: bool) -> list[int]:
    """Places in a vector that has a row for each of `moving` classes."""
    width = len(experiment.design.terms)
    each = experiment.heaviest(max(2, LEADING_TERMS // moving))
    if not intercept or len(each) * moving > LEADING_TERMS:
        each = each[1:]
    return [row * width + j for row in range(moving) for j in each][:LEADING_TERMS]


def panels(experiment: Experiment, points: Array, *, intercept: bool) -> list[Panel]:
    """`points` has a vector of coefficients in each row."""
    terms, classes = experiment.design.terms, experiment.design.classes
    if len(classes) == 2:
        return []
    shown = experiment.heaviest(TERMS_IN_A_PANEL)[not intercept :]
    tables = points.reshape(len(points), -1, len(terms)).swapaxes(0, 1)
    return [
        Panel(name=name, terms=[terms[j] for j in shown], coef=table[:, shown].tolist())
        for name, table in zip(classes[-len(tables) :], tables, strict=True)
    ]
