"""The values that templates can read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

from report.facts import STUDIES, Findings, Supplier
from report.facts.core import CoreFacts
from report.settings import Wording
from report.settings.lab import Lab


@dataclass
class Here:
    """Where the text has got to. Imported macros see it too, unlike a chapter's own variables."""

    chapter: str = ""
    problem: str | None = None  # the one that this chapter is about
    earlier: list[str] = field(default_factory=list)  # the problems of the chapters before it
    # To the exercises so far: each one's label and the Markdown of its answer.
    answers: list[tuple[str, str]] = field(default_factory=list)


class Deferred(Mapping[str, Any]):
    """Facts that are computed when first read, so that a chapter left out costs nothing."""

    def __init__(self, load: Callable[[], dict[str, Any]]) -> None:
        self._load = load

    def __getitem__(self, key: str) -> Any:
        return self._load()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._load())

    def __len__(self) -> int:
        return len(self._load())


class Studies:
    """Remembers which studies the templates read, because their CSV files go out too."""

    def __init__(self, supplier: Supplier) -> None:
        self._supplier = supplier
        self.read: dict[str, Findings[Any]] = {}

    def facts(self, name: str) -> dict[str, Any]:
        if name not in self.read:
            self.read[name] = self._supplier.study(name)()
        facts: dict[str, Any] = self.read[name]["facts"]
        return facts

    @property
    def core(self) -> CoreFacts:
        return cast(CoreFacts, self.facts("core"))

    @property
    def columns(self) -> list[str]:
        data = self.core["data"]
        # A class set may have stored its table without them.
        return self.read["core"].get("columns") or [
            *(term for term in data["terms"][1:] if "=" not in term),
            *(column["name"] for column in data["left_out"]),
        ]

    def variables(self) -> dict[str, Any]:
        later = {name: Deferred(partial(self.facts, name)) for name in STUDIES if name != "core"}
        return self.facts("core") | later


def _worded(text: Wording, lab: Lab) -> str:
    return text if isinstance(text, str) else text.get(lab.settings.report.language, "")


def column_labels(lab: Lab) -> dict[str, str]:
    """In the report's language, and "" where there is none in it."""
    labels = lab.settings.data.labels.items()
    return {name: " ".join(_worded(label, lab).split()) for name, label in labels}


def report_variables(lab: Lab) -> dict[str, Any]:
    report = lab.settings.report
    texts = ("title", "course", "instructor", "date", "source", "notes")
    values = {name: _worded(getattr(report, name), lab) for name in texts}
    return values | {"logo": report.logo, "language": report.language, "chapters": report.chapters}
