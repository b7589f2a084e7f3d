"""A student's variant: a stratified subsample and a λ, from the lab's seed and the id alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context

import msgspec
import numpy as np

from report.course.classset.steadiness import steadied
from report.dataset import Dataset
from report.errors import InputError
from report.settings import ProblemSettings, StopSettings
from report.settings.lab import Lab
from report.settings.problems import with_penalties_scaled
from report.storage.cache import digest
from report.storage.spreadsheet import csv_text
from report.studies.experiment import Experiment
from report.studies.problem import Problem
from report.studies.sampling import stratified_sample
from solvers.arrays import Array

MOST_DRAWS = 300
# A student's λ lies within this factor of the lab's, once that is scaled to the subsample.
LAMBDA_SPREAD = 2.0
# Past λ_max every feature's coefficient under an L1 penalty is 0, and so the same for everyone.
HIGHEST_LAMBDA_SHARE = 0.8
# The templates print four digits, and what they print must be what was used.
_AS_PRINTED = Context(prec=4, rounding=ROUND_DOWN)


@dataclass(frozen=True)
class Course:
    """What all variants of a class share."""

    lab: Lab
    dataset: Dataset
    lam: float
    statuses: Mapping[str, str]
    marks_method: bool

    @classmethod
    def of(cls, lab: Lab, dataset: Dataset, marks_method: bool = True) -> "Course":
        whole = Experiment(dataset, lab.settings)
        if not any(problem.has_optimum for problem in whole.problems.values()):
            raise InputError(
                "The classes are separated, so no problem of this lab has an answer to mark. "
                "Add one with a penalty.",
                "model.problems",
            )
        statuses = {name: problem.status for name, problem in whole.problems.items()}
        return cls(lab, dataset, whole.lam, statuses, marks_method)


def find_variant(course: Course, student_id: str) -> tuple[int, Experiment]:
    """The first draw that poses the same kind of problems as the whole table."""
    for draw in range(MOST_DRAWS):
        variant = draw_variant(course, student_id, draw)
        if variant and all(
            # With a penalty, a sample may well settle a tie that the whole table has.
            p.status == course.statuses[name] or (p.status == "solved" and not p.penalty.absent)
            for name, p in variant.problems.items()
        ):
            return draw, _adjusted(_adjusted(variant, _pinned), steadied)
    raise InputError(
        f"None of {MOST_DRAWS} subsamples for {student_id} can be solved: each separates the "
        "classes or loses a rare value. Raise `fraction` under [class], or use fewer features."
    )


def draw_variant(course: Course, student_id: str, draw: int) -> Experiment | None:
    """None if a feature is constant in the subsample, or none is related to the target."""
    whole, settings = course.dataset, course.lab.settings
    rng = own_generator(course, student_id, draw)
    size = round(settings.class_set.fraction * len(whole.y))
    rows = stratified_sample(whole.y, size, rng, at_least=2)
    sample = Experiment(whole.subset(rows), settings)
    lam_max = sample.design.lam_max
    if np.ptp(sample.dataset.features, axis=0).min() == 0 or lam_max < 1e-9:
        return None
    factor = LAMBDA_SPREAD ** rng.uniform(-2, 0)

    def drawn(lam: float, strength: str) -> float:
        highest = LAMBDA_SPREAD * lam * len(rows) / len(whole.y)
        if strength == "l1":
            highest = min(highest, HIGHEST_LAMBDA_SHARE * lam_max)
        return _printable(highest * factor)

    return Experiment(sample.dataset, with_penalties_scaled(settings, course.lam, drawn))


def own_generator(course: Course, student_id: str, use: int | str) -> np.random.Generator:
    return np.random.default_rng(int(digest(course.lab.settings.model.seed, student_id, use), 16))


def with_problems(variant: Experiment, problems: dict[str, ProblemSettings]) -> Experiment:
    return Experiment(variant.dataset, msgspec.structs.replace(variant.settings, problems=problems))


def data_csv(dataset: Dataset) -> bytes:
    """The model's columns, with the number of the class last. Every digit is kept."""
    rows = (
        [int(v) if v.is_integer() and abs(v) < 1e15 else v for v in row.tolist()]
        for row in np.column_stack([dataset.features, dataset.y])
    )
    return csv_text([[*dataset.names, dataset.target], *rows]).encode()


def indicator_columns(features: Array) -> np.ndarray:
    return np.asarray(np.isin(features, (0, 1)).all(axis=0))


def _adjusted(variant: Experiment, adjust: Callable[[Problem], ProblemSettings]) -> Experiment:
    problems = {name: adjust(problem) for name, problem in variant.problems.items()}
    return variant if problems == variant.settings.problems else with_problems(variant, problems)


def _pinned(problem: Problem) -> ProblemSettings:
    """With no defaults left, so that the key is marked alike by any later version."""
    plan = problem.plan
    return msgspec.structs.replace(
        problem.posed.taught,
        method=plan.method,
        step=plan.rule,
        step_size=_printable(plan.first_step(problem.objective)),
        stop=msgspec.convert(plan.stopping, StopSettings, from_attributes=True),
    )


def _printable(value: float) -> float:
    return float(_AS_PRINTED.create_decimal(repr(float(value))))
