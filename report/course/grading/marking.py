"""The credit that one answer to one problem earns."""

from collections.abc import Callable
from dataclasses import dataclass

from report.course.classset.key import Answer, Scheme, Solution

COEF_WEIGHT = 0.7  # the objective has the rest
MISTAKE_CREDIT = 0.5
DIAGNOSIS_CREDIT = {"correct": 1.0, "close": 0.25}


@dataclass(frozen=True)
class Mark:
    credit: float  # from 0 to 1
    verdict: str  # a key under [feedback.verdict] in class/words.toml
    wrong_terms: tuple[int, ...] = ()


@dataclass(frozen=True)
class Diagnosis:
    name: str
    explains_objective: bool = True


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
