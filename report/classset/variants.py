"""A student's variant: a stratified subsample and a λ, from the lab's seed and the id alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Context

import msgspec
import numpy as np

from report.cache import digest
from report.classset.steadiness import steadied
from report.dataset import Dataset
from report.errors import InputError
from report.lab import Lab
from report.settings import MethodSettings, SolverSettings, StopSettings
from report.spreadsheet import csv_text
from report.studies.design import stratified_sample
from report.studies.experiment import PROBLEMS, Experiment
from report.studies.plans import taught_plan

MOST_DRAWS = 300
# A student's λ lies within this factor of the lab's, once that is scaled to the subsample.
LAMBDA_SPREAD = 2.0
# Past λ_max every feature's coefficient in C is 0, and so the same for everyone.
HIGHEST_LAMBDA_SHARE = 0.8
# The templates print four digits, and what they print must be what was used.
_AS_PRINTED = Context(prec=4, rounding=ROUND_DOWN)


@dataclass(frozen=True)
class Course:
    """What all variants of a class share."""

    lab: Lab
    dataset: Dataset
    lam: float
    statuses: dict[str, str]

    @classmethod
    def of(cls, lab: Lab, dataset: Dataset) -> "Course":
        whole = Experiment(dataset, lab.settings)
        return cls(lab, dataset, whole.lam, {p: whole.status(p) for p in PROBLEMS})


def find_variant(course: Course, student_id: str) -> tuple[int, Experiment]:
    """The first draw that poses the same kind of problems as the whole table."""
    for draw in range(MOST_DRAWS):
        variant = draw_variant(course, student_id, draw)
        if (
            variant is not None
            and variant.status("A") == course.statuses["A"]
            and variant.status("C") in ("solved", course.statuses["C"])
        ):
            return draw, _adjusted(_adjusted(variant, _pinned), steadied)
    raise InputError(
        f"None of {MOST_DRAWS} subsamples for {student_id} can be solved: each separates the "
        "classes or loses a rare value. Raise `fraction` under [class], or use fewer features."
    )


def draw_variant(course: Course, student_id: str, draw: int) -> Experiment | None:
    """None if a feature is constant in the subsample, or none is related to the target."""
    whole, settings = course.dataset, course.lab.settings
    rng = np.random.default_rng(int(digest(settings.model.seed, student_id, draw), 16))
    size = round(settings.class_set.fraction * len(whole.y))
    rows = stratified_sample(whole.y, size, rng, at_least=2)
    sample = Experiment(_subsample(whole, rows), settings)
    if np.ptp(sample.dataset.features, axis=0).min() == 0 or sample.lam_max < 1e-9:
        return None
    highest = min(
        LAMBDA_SPREAD * course.lam * len(rows) / len(whole.y),
        HIGHEST_LAMBDA_SHARE * sample.lam_max,
    )
    lam = _printable(highest * LAMBDA_SPREAD ** rng.uniform(-2, 0))
    return sample.subset(np.arange(len(rows)), lam)


def with_solver(variant: Experiment, solver: SolverSettings) -> Experiment:
    return Experiment(variant.dataset, msgspec.structs.replace(variant.settings, solver=solver))


def data_csv(dataset: Dataset) -> bytes:
    """The model's columns, with the target last as 0 or 1. Every digit is kept."""
    rows = (
        [int(v) if v.is_integer() and abs(v) < 1e15 else v for v in row.tolist()]
        for row in np.column_stack([dataset.features, dataset.y])
    )
    return csv_text([[*dataset.names, dataset.target], *rows]).encode()


def _subsample(whole: Dataset, rows: np.ndarray) -> Dataset:
    """With the counts that the data chapter reports made true of these rows."""
    features = whole.features[rows]
    zeros = tuple(
        (name, int(np.sum(features[:, whole.names.index(name)] == 0)))
        for name, _ in whole.zeros
        if name in whole.names
    )
    read = len(rows) + whole.rows_read - len(whole.y)
    return replace(whole, features=features, y=whole.y[rows], zeros=zeros, rows_read=read)


def _adjusted(
    variant: Experiment, adjust: Callable[[Experiment, str], MethodSettings]
) -> Experiment:
    methods = {problem: adjust(variant, problem) for problem in PROBLEMS}
    return with_solver(variant, msgspec.structs.replace(variant.settings.solver, **methods))


def _pinned(variant: Experiment, problem: str) -> MethodSettings:
    """With no defaults left, so that the key is marked alike by any later version."""
    plan = taught_plan(variant, problem)
    step_size = _printable(plan.first_step(variant.objective(problem)))
    stop = msgspec.convert(plan.stopping, StopSettings, from_attributes=True)
    return MethodSettings(
        method=plan.method,
        step=plan.rule,
        step_size=step_size,
        batch_size=plan.batch_size,
        stop=stop,
    )


def _printable(value: float) -> float:
    return float(_AS_PRINTED.create_decimal(repr(float(value))))
