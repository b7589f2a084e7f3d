"""Numbers for chapters, equations, tables, figures and listings, and references to them."""

from collections import Counter
from html import escape
from typing import Any

from report.errors import InputError, suggest
from report.typesetting.attributes import kind_of
from report.typesetting.fragments import Fragment, text_fragment


class Labels:
    shows_solutions = True

    def __init__(
        self, words: dict[str, Any], chapters: tuple[str, ...], problems: dict[str, str]
    ) -> None:
        """`problems` are the names of the lab's, by their chapters."""
        self._words, self._chapters = words, chapters
        declared = {id: f"{words['table']['problem']} {name}" for id, name in problems.items()}
        self._titles = declared | words["chapter"]
        self._names: dict[str, str] = {}
        self._numbers: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        self._kinds: dict[str, str] = {}
        self.chapter = 0
        # Of the present chapter: the numbers of its footnotes, and the works that it cites.
        self.footnotes: dict[str, int] = {}
        self.cited: dict[str, None] = {}

    def start_chapter(self, chapter: str) -> int:
        self.chapter += 1
        self._counts.clear()
        self.footnotes, self.cited = {}, {}
        self.define(chapter, "chapter", str(self.chapter))
        return self.chapter

    def next_number(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{self.chapter}.{self._counts[kind]}" if self.chapter else str(self._counts[kind])

    def define(self, label: str, kind: str, number: str) -> str:
        """Returns what a reference to it reads, such as '그림 3.1'."""
        if label in self._names:
            raise ValueError(f"the label '{label}' is used twice")
        self._names[label] = self._words["reference"][kind].replace("{}", number)
        self._numbers[label] = number
        self._kinds[label] = "section" if kind == "chapter" else kind
        return self._names[label]

    def number(self, label: str) -> str | None:
        return self._numbers.get(self._meant(label))

    def reference(
        self, label: str, instead: str | None, place: str, number_only: bool = False
    ) -> Fragment:
        """A label starts with its chapter's id. If that chapter is left out, words replace it."""
        label = self._meant(label)
        if name := (self._numbers if number_only else self._names).get(label):
            link = f'<a href="#{escape(label)}">{escape(name).replace(" ", "&nbsp;")}</a>'
            return Fragment(link, text=name, spoken=name)
        chapter = label.split("-")[1 if kind_of(label) else 0]
        if chapter in self._titles and chapter not in self._chapters:
            omitted = self._words["reference"]["omitted"].replace("{}", self._titles[chapter])
            return text_fragment(instead or omitted)
        raise InputError(f"{place}: nothing is labelled '{label}'. {suggest(label, self._names)}")

    def _meant(self, label: str) -> str:
        """`fig-x` also names a figure that is labelled `x`."""
        bare, kind = label.partition("-")[2], kind_of(label)
        return (
            bare if label not in self._names and kind and self._kinds.get(bare) == kind else label
        )
