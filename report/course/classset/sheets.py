"""What a worksheet and a key have in common, and the key itself."""

from dataclasses import replace
from typing import Any

import msgspec

from report.course.classset.key import ITERATES
from report.course.classset.wording import class_words
from report.facts import Supplier
from report.settings import PointSettings
from report.settings.lab import Lab
from report.settings.problems import posed_problems
from report.storage.cache import Cache
from report.typesetting.document import Document
from report.typesetting.variables import report_variables


class Memory(Cache):
    """Formulas and figures that students share. Never on disk, since some are answers."""

    def __init__(self) -> None:
        super().__init__(None)
        self._used: dict[str, object] = {}
        self._earlier: dict[str, object] = {}

    def get(self, key: str) -> Any:
        if key in self._earlier:
            self._used[key] = self._earlier.pop(key)
        return self._used.get(key)

    def put(self, key: str, value: object) -> None:
        self._used[key] = value

    def next_student(self) -> None:
        """Forgets all that the last one did not use."""
        self._earlier, self._used = self._used, {}


class Sheet(Document):
    kind: str

    def __init__(
        self, lab: Lab, supplier: Supplier, store: Cache, points: PointSettings | None = None
    ) -> None:
        """There are `points` if the set marks the method."""
        self.points = points
        posed = (problem.chapter for problem in posed_problems(lab.settings))
        chapters = ("data", *posed, *self.closing_chapters())
        report = msgspec.structs.replace(lab.settings.report, chapters=chapters)
        self._lab = replace(lab, settings=msgspec.structs.replace(lab.settings, report=report))
        super().__init__(self._lab, supplier, store)
        self.words = class_words(self.sources, self.language)
        self.environment.globals.update(points=msgspec.to_builtins(points), iterates=ITERATES)

    def closing_chapters(self) -> list[str]:
        raise NotImplementedError

    def compose(self, variables: dict[str, Any]) -> None:
        report, student = report_variables(self._lab), variables["student"]
        course = report["course"] or self.sources.words(self.language)["page"]["course"]
        heading = [course, self.words[self.kind], student["id"], student["name"]]
        report["course"] = " · ".join(filter(None, heading))
        super().compose(variables | {"report": report, "labels": self.words})


class KeySheet(Sheet):
    kind = "key"

    def closing_chapters(self) -> list[str]:
        return ["class/marking"]
