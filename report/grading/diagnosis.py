"""Finds what lies behind an answer that the key does not accept."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from report.cache import file_digest
from report.classset.key import DATA, Answer, Key, Scheme, Solution
from report.dataset import Dataset
from report.errors import InputError
from report.grading.mistakes import Mistakes
from report.settings import FORMAT, DataSettings, Settings
from report.studies.experiment import Experiment
from solvers.arrays import Array

# Two values of one objective at one point agree to this, even after some rounding.
SAME_VALUE = 1e-4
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
        if scheme.unique:
            return None
        values = ((name, value) for name, _, value in mistakes.points)
        return _by_objective(values, answer.objective, scheme.accepted[0].objective)
    beta = np.array(answer.coef, dtype=float)
    # The start and the origin can be written down without solving anything.
    unearned = not beta.any() or np.array_equal(beta, variant.start)
    with np.errstate(all="ignore"):
        value = mistakes.right.value(beta)
        honest = scheme.objective_fits(answer.objective, Solution(value, []))
        # This works wherever the run ended, even if the mistake sent it flying about.
        misstated = mistakes.objectives(beta)
        if not honest and (name := _by_objective(misstated, answer.objective, value)):
            return name
        if unearned:
            return None
        if name := _by_coefficients(mistakes, scheme, beta):
            return name
    least, reached = sorted(solution.objective for solution in scheme.accepted)
    if honest and value < reached - scheme.objective_tolerance:
        return "correct"
    return "close" if honest and value < least + CLOSE else None


def _by_objective(
    values: Iterable[tuple[str, float]], reported: float | None, right: float
) -> str | None:
    if reported is None:
        return None
    name, value = min(values, key=lambda mistake: abs(mistake[1] - reported))
    allowed = min(SAME_VALUE * abs(reported), NEARER * abs(right - reported))
    return name if abs(value - reported) <= allowed else None


def _by_coefficients(mistakes: Mistakes, scheme: Scheme, beta: Array) -> str | None:
    def distance(point: Array | list[float]) -> float:
        return float((np.abs(beta - point) / scheme.coef_tolerance).max())

    from_right = min(distance(solution.coef) for solution in scheme.accepted)
    if not 1 < from_right < np.inf:
        return None
    name, point, _ = min(mistakes.points, key=lambda mistake: distance(mistake[1]))
    return name if distance(point) <= max(min(1, from_right / 2), NEARER * from_right) else None
