"""What lab.toml may hold. Light to import, so that a mistake in it is reported at once."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

FORMAT = 1
CHAPTERS = ("theory", "data", "a", "b", "c", "methods", "model", "pitfalls", "checks", "appendix")
INTERCEPT = "(intercept)"  # the first of the terms

Positive = Annotated[float, Meta(gt=0, le=1e300)]
Points = Annotated[float, Meta(ge=0, le=1000)]
Language = Literal["ko", "en"]
# One text, or one for each language.
Wording = str | dict[Language, str]


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of lab.toml."""


class ReportSettings(Section, frozen=True):
    title: Wording = ""
    course: Wording = ""
    instructor: Wording = ""
    date: Wording = ""
    logo: str = ""
    language: Language = "ko"
    chapters: Annotated[tuple[str, ...], Meta(min_length=1)] = CHAPTERS
    templates: str = ""
    python: str = ""
    source: Wording = ""
    notes: Wording = ""


class DataSettings(Section, frozen=True):
    file: str
    target: str | None = None
    positive: str | int | bool | None = None
    features: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    formula: str | None = None
    where: str | None = None
    reference: dict[str, str | int | float | bool] = {}
    impute: Literal["median"] | None = None
    categorical: tuple[str, ...] = ()
    missing: tuple[str | int | float, ...] = ()
    suspect_zeros: tuple[str, ...] = ()
    sheet: str | None = None
    header: bool | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    public: bool = False
    labels: dict[str, Wording] = {}


class ModelSettings(Section, frozen=True):
    problems: Annotated[tuple[str, ...], Meta(min_length=1)] | None = None
    lam: Positive | None = field(default=None, name="lambda")
    penalise_intercept: bool = False
    scaling: Literal["standard", "none"] = "standard"
    folds: Annotated[int, Meta(ge=3, le=10)] = 5
    seed: Annotated[int, Meta(ge=0)] = 0


class StopSettings(Section, frozen=True):
    iterations: Annotated[int, Meta(ge=1, le=100_000)] | None = None
    gradient: Positive | None = None
    change: Positive | None = None
    error: Positive | None = None
    combine: Literal["any", "all"] = "any"


class MethodSettings(Section, frozen=True):
    method: str | None = None
    step: str | None = None
    step_size: Positive | None = None
    batch_size: Annotated[int, Meta(ge=1)] = 32
    stop: StopSettings = StopSettings()


class ProblemSettings(MethodSettings, frozen=True):
    l1: Positive | None = None
    l2: Positive | None = None


class PointSettings(Section, frozen=True):
    """Of each part of an assignment, over all its problems."""

    objective: Points = 15
    gradient: Points = 20
    iterates: Points = 30
    answer: Points = 35

    def __post_init__(self) -> None:
        if not self.total:
            raise ValueError("at least one part needs points")

    @property
    def total(self) -> float:
        return self.objective + self.gradient + self.iterates + self.answer


class SolverSettings(Section, frozen=True):
    start: Literal["zeros", "ones"] = "zeros"


class QuestionSettings(Section, frozen=True):
    text: Wording
    points: Annotated[float, Meta(gt=0, le=1000)]


class ClassSettings(Section, frozen=True):
    questions: Annotated[tuple[QuestionSettings, ...], Meta(max_length=50)] = ()
    fraction: Annotated[float, Meta(gt=0, le=1)] = 0.8
    points: PointSettings = PointSettings()


class Settings(Section, frozen=True):
    format: int
    data: DataSettings
    report: ReportSettings = ReportSettings()
    model: ModelSettings = ModelSettings()
    solver: SolverSettings = SolverSettings()
    # With what [solver.A], [solver.B] and the like hold.
    problems: dict[str, ProblemSettings] = {}
    class_set: ClassSettings = field(default=ClassSettings(), name="class")
