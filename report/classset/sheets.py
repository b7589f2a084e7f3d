"""What a worksheet and a key have in common, and the key itself."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec

from report.cache import Cache, digest
from report.classset.wording import class_words
from report.figures.draw import draw
from report.lab import Lab
from report.studies.findings import Facts
from report.typesetting.document import Document
from report.typesetting.variables import report_variables
from report.worker import Pending

CHAPTERS = ("data", "a", "b", "c")


class Memory(Cache):
    """Formulas and figures that students share. Bounded, and never on disk: some are answers."""

    def __init__(self, entries: int) -> None:
        super().__init__(None, entries)
        self._kept: OrderedDict[str, object] = OrderedDict()

    def get(self, key: str) -> Any:
        if key in self._kept:
            self._kept.move_to_end(key)
        return self._kept.get(key)

    def put(self, key: str, value: object) -> None:
        self._kept[key] = value
        if len(self._kept) > self.limit:
            self._kept.popitem(last=False)


class Studio:
    """A Supplier that works in this process, since the other cores have students of their own."""

    def __init__(self, run_study: Callable[[str], Facts], store: Cache) -> None:
        self._run_study, self._store = run_study, store

    def study(self, name: str) -> Pending:
        return partial(self._run_study, name)

    def figure(self, request: dict[str, Any]) -> Pending:
        if (drawing := self._store.get(digest(request))) is None:
            drawing = draw(request)
            if request["data"] is None:  # then it is the same for everyone
                self._store.put(digest(request), drawing)
        return lambda: drawing


class Sheet(Document):
    kind: str
    last_chapter: str

    def __init__(self, lab: Lab, supplier: Studio, store: Cache) -> None:
        chapters = (*CHAPTERS, self.last_chapter)
        report = msgspec.structs.replace(lab.settings.report, chapters=chapters)
        self._lab = replace(lab, settings=msgspec.structs.replace(lab.settings, report=report))
        super().__init__(self._lab, supplier, store)
        self.words = class_words(self.sources, self.language)

    def compose(self, **variables: Any) -> None:
        report, student = report_variables(self._lab), variables["student"]
        course = report["course"] or self.sources.words(self.language)["page"]["course"]
        heading = [course, self.words[self.kind], student["id"], student["name"]]
        report["course"] = " · ".join(filter(None, heading))
        super().compose(**variables, report=report, labels=self.words)


class KeySheet(Sheet):
    kind, last_chapter = "key", "class/marking"
