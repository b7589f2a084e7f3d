"""The credit that one answer to one problem earns."""

from collections.abc import Callable
from dataclasses import dataclass, field

from report.course.classset.key import Answer, Scheme, Solution
from report.settings import PointSettings

COEF_WEIGHT = 0.7  # the objective has the rest
MISTAKE_CREDIT = 0.5
DIAGNOSIS_CREDIT = {"correct": 1.0, "close": 0.25}
# After a first fault, these add nothing that a student could act on.
_CONSEQUENCES = "follows", "wrong", "blank", "direction", "close"


@dataclass(frozen=True)
class Part:
    credit: float
    mistakes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Mark:
    credit: float  # from 0 to 1
    verdict: str  # a key under [feedback.verdict] in class/words.toml
    wrong_terms: tuple[int, ...] = ()
    # Where the method is marked: each part's share of the problem, as earned and in full.
    parts: dict[str, tuple[float, float]] = field(default_factory=dict)
    first_wrong: str = ""  # a part, or "design"
    further: tuple[str, ...] = ()  # verdicts besides the first


@dataclass(frozen=True)
class Diagnosis:
    name: str
    explains_objective: bool = True


def mark_of_parts(parts: dict[str, Part], points: PointSettings, *, design_is_wrong: bool) -> Mark:
    """A part without points is not asked for, and is named only as the cause of another's loss."""
    full = {name: getattr(points, name) / points.total for name in parts}
    shares = {name: (parts[name].credit * share, share) for name, share in full.items() if share}
    if all(parts[name].credit == 1 for name in shares):
        return Mark(1, "correct", parts=shares)
    wrong = {
        name: part.mistakes
        for name, part in parts.items()
        if part.credit < 1 and (name in shares or part.mistakes != ("blank",))
    }
    verdict, *later = dict.fromkeys(name for mistakes in wrong.values() for name in mistakes)
    if verdict == "blank" and (later or any(part.credit for part in parts.values())):
        verdict = "unfinished"
    further = tuple(name for name in later if name not in _CONSEQUENCES)
    first = "design" if design_is_wrong else next(iter(wrong))
    return Mark(sum(earned for earned, _ in shares.values()), verdict, (), shares, first, further)


def mark(scheme: Scheme, answer: Answer, diagnose: Callable[[], Diagnosis | None]) -> Mark:
    if scheme.accepts(answer):
        return Mark(1, "correct")
    if answer.objective is None and all(value is None for value in answer.coef):
        return Mark(0, "blank")
    fits = (_fit(scheme, answer, solution) for solution in scheme.accepted)
    coef, objective, wrong_terms = max(fits)
    weight = COEF_WEIGHT * scheme.unique
    if diagnosis := diagnose():
        least = DIAGNOSIS_CREDIT.get(diagnosis.name, MISTAKE_CREDIT)
        # A small mistake leaves many coefficients right, but it is still the same mistake.
        coef = 1 if coef == 1 else least
        stated = max(objective, least * diagnosis.explains_objective)
        return Mark(weight * coef + (1 - weight) * stated, diagnosis.name)
    credit = weight * coef + (1 - weight) * objective
    verdict = "objective" if weight and coef == 1 else "coefficients" if objective else "wrong"
    return Mark(credit, verdict, wrong_terms if credit else ())


def _fit(scheme: Scheme, answer: Answer, solution: Solution) -> tuple[float, bool, tuple[int, ...]]:
    """The share of the coefficients that is right, whether the objective is, and which are not."""
    objective = scheme.objective_fits(answer.objective, solution)
    if not scheme.unique:
        return 0, objective, ()
    fits = scheme.coef_fits(answer.coef, solution)
    wrong = tuple(j for j, right in enumerate(fits) if not right)
    # A zero can be guessed, and a few coefficients can agree by chance.
    guessable = scheme.coef_fits([0.0] * len(fits), solution)
    earned = sum(right and not zero for right, zero in zip(fits, guessable, strict=True))
    share = earned / (earned + len(wrong)) if wrong else 1
    return share if share > 0.5 else 0, objective, wrong
