"""The problems that a lab poses."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from report.settings import ProblemSettings, Settings
from solvers.catalogue import PENALTIES

# Every lab has these, unless `model.problems` leaves them out.
STANDARD = {"A": "none", "B": "ridge", "C": "lasso"}
STRENGTHS = ("l1", "l2")


@dataclass(frozen=True)
class Posed:
    name: str
    penalty: str
    strengths: dict[str, float | None]  # None follows `model.lambda`
    taught: ProblemSettings = field(default_factory=ProblemSettings)

    @property
    def chapter(self) -> str:
        return self.name.lower()

    @property
    def smooth(self) -> bool:
        return "l1" not in self.strengths

    @property
    def method(self) -> str:
        return self.taught.method or ("gradient_descent" if self.smooth else "subgradient")


def penalty_of(name: str, chosen: ProblemSettings) -> str | None:
    """The penalty that takes the strengths which are given, if one does."""
    given = tuple(strength for strength in STRENGTHS if getattr(chosen, strength))
    if name in STANDARD and not given:
        return STANDARD[name]
    found = next((penalty for penalty, takes in PENALTIES.items() if takes == given), None)
    return found if STANDARD.get(name, found) == found else None


def known_problems(settings: Settings) -> list[str]:
    return sorted({*STANDARD, *settings.problems})


def posed_problems(settings: Settings) -> list[Posed]:
    posed = []
    for name in sorted(settings.model.problems or known_problems(settings)):
        chosen = settings.problems.get(name, ProblemSettings())
        penalty = penalty_of(name, chosen)
        assert penalty
        strengths = {strength: getattr(chosen, strength) for strength in PENALTIES[penalty]}
        posed.append(Posed(name, penalty, strengths, chosen))
    return posed


def with_penalties_scaled(
    settings: Settings, lam: float, scaled: Callable[[float, str], float]
) -> Settings:
    """`scaled` gets each strength with its name. `lam` is the lab's, which serves as either."""
    problems = {
        name: replace(
            chosen, **{s: scaled(own, s) for s in STRENGTHS if (own := getattr(chosen, s))}
        )
        for name, chosen in settings.problems.items()
    }
    return replace(
        settings, model=replace(settings.model, lam=scaled(lam, "l1")), problems=problems
    )


def join_solver_tables(content: dict[str, Any]) -> None:
    """Moves what lab.toml or an answer key has under solver.X to problems.X."""
    solver = content.get("solver", {})
    for name in [name for name, value in solver.items() if isinstance(value, dict)]:
        if table := solver.pop(name):
            problems = content.setdefault("problems", {})
            problems[name] = problems.get(name, {}) | table


def chapters_of(settings: Settings, *, exact: bool) -> tuple[str, ...]:
    """The listed chapters, less those of problems that the lab does not pose.

    Unless the list is `exact`, declared problems follow the standard ones where it has them all.
    """
    listed, posed = list(settings.report.chapters), [p.chapter for p in posed_problems(settings)]
    standard = [name.lower() for name in STANDARD]
    if not exact and set(standard) <= set(listed):
        after = max(map(listed.index, standard)) + 1
        listed[after:after] = [chapter for chapter in posed if chapter not in listed]
    unposed = {name.lower() for name in known_problems(settings)} - set(posed)
    return tuple(chapter for chapter in listed if chapter not in unposed)
