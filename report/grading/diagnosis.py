"""Finds what lies behind an answer that the key does not accept."""

import math
from pathlib import Path

import numpy as np

from report.cache import file_digest
from report.classset.key import DATA, Answer, Key, Scheme
from report.dataset import Dataset
from report.errors import InputError
from report.grading.mistakes import Mistakes
from report.settings import FORMAT, DataSettings, Settings
from report.studies.experiment import Experiment
from solvers.arrays import Array

# Two programs' values of one objective at one point agree to this, even after some rounding.
SAME_VALUE = 5e-6
# A mistake explains an answer that is within the tolerance of it, or this much nearer than right.
NEARER = 0.1
# In units of the objective: a gap of this size is within the noise of the data.
CLOSE = 1.0


def load_variant(keys: Path, key: Key) -> Experiment:
    file = keys / key.id / DATA
    if not file.is_file() or file_digest(file) != key.data_sha256:
        raise InputError(f"{file} is missing or was changed. Run `logitlab class` again.")
    table = np.loadtxt(file, delimiter=",", skiprows=1, encoding="utf-8-sig")
    names = tuple(map(str, range(1, key.terms)))
    dataset = Dataset(table[:, :-1], table[:, -1], names, "y", "1", "0", len(table))
    data = DataSettings(file=DATA)
    return Experiment(dataset, Settings(FORMAT, data, model=key.model, solver=key.solver))


def diagnose(variant: Experiment, problem: str, scheme: Scheme, answer: Answer) -> str | None:
    """The name of a mistake, or "close", or "correct" for one who went past the taught method."""
    mistakes = Mistakes(variant, problem)
    if None in answer.coef:
        return None if scheme.unique else _by_value_alone(mistakes, answer.objective)
    beta = np.array(answer.coef, dtype=float)
    # The start and the origin can be written down without solving anything.
    unearned = not beta.any() or np.array_equal(beta, variant.start)
    with np.errstate(all="ignore"):
        value = mistakes.right.value(beta)
        honest = _same(answer.objective, value)
        if not honest and (name := _by_objective(mistakes, beta, answer.objective)):
            return name
        if unearned:
            return None
        if name := _by_coefficients(mistakes, scheme, beta):
            return name
    least, reached = sorted(solution.objective for solution in scheme.accepted)
    if honest and value < reached - scheme.objective_tolerance:
        return "correct"
    return "close" if honest and value < least + CLOSE else None


def _same(reported: float | None, value: float) -> bool:
    return reported is not None and math.isclose(reported, value, rel_tol=SAME_VALUE)


def _by_objective(mistakes: Mistakes, beta: Array, reported: float | None) -> str | None:
    """Works wherever the run ended, even if the mistake sent it flying about."""
    return next((name for name, value in mistakes.objectives(beta) if _same(reported, value)), None)


def _by_coefficients(mistakes: Mistakes, scheme: Scheme, beta: Array) -> str | None:
    def distance(point: Array | list[float]) -> float:
        return float((np.abs(beta - point) / scheme.coef_tolerance).max())

    from_right = min(distance(solution.coef) for solution in scheme.accepted)
    if from_right <= 1:
        return None
    name, point, _ = min(mistakes.points, key=lambda mistake: distance(mistake[1]))
    return name if distance(point) <= max(min(1, from_right / 2), NEARER * from_right) else None


def _by_value_alone(mistakes: Mistakes, reported: float | None) -> str | None:
    return next((name for name, _, value in mistakes.points if _same(reported, value)), None)
