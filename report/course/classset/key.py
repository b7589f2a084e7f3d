"""What a key's results.json holds under "variant": all that marking and resuming need."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from report.errors import InputError
from report.pipeline.results import RESULTS_FORMAT
from report.settings import (
    FORMAT,
    DataSettings,
    Language,
    ModelSettings,
    PointSettings,
    ProblemSettings,
    Settings,
    SolverSettings,
)
from report.settings.problems import join_solver_tables
from solvers.ties import settled

RESULTS, DATA = "results.json", "data.csv"
KEY_FORMAT = 3
# Up to this format, a set marks where a student ends and not how they got there.
END_POINT_FORMAT = 2
ITERATES = 3


class Working(Struct, frozen=True):
    """What a student's functions returned at the probe."""

    first_row: Sequence[float | None]  # of X
    objective: float | None
    gradient: Sequence[float | None]
    path: Sequence[Sequence[float | None]]


class Probe(Struct, frozen=True):
    """A point of the student's own, and what right functions return there."""

    first_row: list[float]
    point: list[float]
    objective: float
    gradient: list[float]  # less that of a row which is held at 0
    paths: list[list[list[float]]]  # the first iterates of each right run from it, the taught first
    tolerance: float
    path_tolerance: float

    @property
    def working(self) -> Working:
        held = [0.0] * (len(self.point) - len(self.gradient))
        return Working(self.first_row, self.objective, held + self.gradient, self.paths[0])


class Answer(Struct, frozen=True):
    """To one problem. None stands for a number that was left out or cannot be read."""

    objective: float | None
    coef: Sequence[float | None]
    working: Working | None = None


class Solution(Struct, frozen=True):
    objective: float
    coef: list[float]

    @property
    def answer(self) -> Answer:
        return Answer(self.objective, self.coef)


class Ties(Struct, frozen=True):
    """With more than two classes, which shifts of all their rows together cost nothing."""

    classes: int
    unpenalised: bool
    free_intercept: bool
    l1_alone: bool

    def settle(self, coef: Sequence[float | None]) -> list[float]:
        table = np.array(coef, dtype=float).reshape(self.classes, -1)
        with np.errstate(all="ignore"):
            if self.unpenalised:
                table = table - table[0]
            else:
                table = settled(table, free_intercept=self.free_intercept, l1_alone=self.l1_alone)
        return list(table.flat)


class Scheme(Struct, frozen=True, omit_defaults=True):
    """How one problem is marked. Coefficients are those of every class, laid end to end."""

    # The optimum and the taught method's end point. The one that answers.csv shows is first.
    accepted: list[Solution]
    objective_tolerance: float
    coef_tolerance: list[float]
    unique: bool  # if not, only the objective counts
    ties: Ties | None = None
    probe: Probe | None = None

    def objective_fits(self, objective: float | None, solution: Solution) -> bool:
        return (
            objective is not None
            and abs(objective - solution.objective) <= self.objective_tolerance
        )

    def coef_fits(self, coef: Sequence[float | None], solution: Solution) -> list[bool]:
        coef = self.ties.settle(coef) if self.ties else coef
        return [
            given is not None and abs(given - right) <= tolerance
            for given, right, tolerance in zip(
                coef, solution.coef, self.coef_tolerance, strict=True
            )
        ]

    def is_own_data(self, answer: Answer) -> bool:
        """Whether the student's X starts as this variant's does."""
        if not (self.probe and answer.working):
            return False
        return np.allclose(np.array(answer.working.first_row, dtype=float), self.probe.first_row)

    def accepts(self, answer: Answer) -> bool:
        return any(
            self.objective_fits(answer.objective, solution)
            and (not self.unique or all(self.coef_fits(answer.coef, solution)))
            for solution in self.accepted
        )


class Key(Struct, frozen=True, kw_only=True):
    format: int = 1  # which did not say so. All keys of a set have one format.
    id: str
    name: str
    language: Language
    # Digests of what the numbers came from, by the words that an error message uses for each.
    recipe: dict[str, str]
    draw: int  # how many subsamples were turned down first
    data_sha256: str
    terms: int
    model: ModelSettings
    solver: SolverSettings
    problems: dict[str, ProblemSettings]
    schemes: dict[str, Scheme]  # a problem without an optimum has none
    points: PointSettings | None = None  # if the method is marked
    wording: str = ""  # a digest of what decides how the documents read
    # Each file's digest, then the one that it replaced, which an interrupted run may have left.
    files: dict[str, list[str]] = {}

    @property
    def coefficients(self) -> int:
        """How many an answer has."""
        return len(next(iter(self.schemes.values())).coef_tolerance)

    def symbol(self, place: int) -> str:
        """Of the coefficient at this place in an answer."""
        row, term = divmod(place, self.terms)
        return f"β{term}" if self.coefficients == self.terms else f"β({row},{term})"

    @property
    def settings(self) -> Settings:
        """Those that pose this student's problems on their data.csv."""
        data = DataSettings(file=DATA)
        return Settings(FORMAT, data, model=self.model, solver=self.solver, problems=self.problems)


class _Version(Struct):
    format: int = 1
    variant: "_Version | None" = None


class _Results(Struct):
    variant: dict[str, Any]


def read_keys(folder: Path) -> dict[str, Key]:
    """The keys in a class set's keys/ folder, in the order of their ids."""
    keys = {}
    for file in folder.glob(f"*/{RESULTS}"):
        key = _read_key(file)
        if not (folder / key.id).exists() or not file.parent.samefile(folder / key.id):
            raise InputError(f"{file} is the key of {key.id}. Give its folder that name again.")
        keys[key.id] = key
    return dict(sorted(keys.items()))


def _read_key(file: Path) -> Key:
    content = file.read_bytes()
    try:
        found = msgspec.json.decode(content, type=_Version)
        for part, newest in (found, RESULTS_FORMAT), (found.variant, KEY_FORMAT):
            if part and part.format > newest:
                raise InputError(
                    f"{file} has format {part.format}, but this logitlab reads up to {newest}. "
                    "Upgrade logitlab."
                )
        variant = msgspec.json.decode(content, type=_Results).variant
        join_solver_tables(variant)  # where format 1 has the methods
        return msgspec.convert(variant, Key)
    except msgspec.DecodeError as error:
        raise InputError(
            f"{file} is not an answer key ({error}). Move it away and run `logitlab class` again."
        ) from None
