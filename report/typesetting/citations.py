"""Citations by author and year, and each chapter's list of the works that it cites."""

import re
from collections.abc import Callable
from html import escape
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from report.errors import suggest
from report.typesetting.containers import REFERENCES
from report.typesetting.fragments import Fragment, Fragments, text_fragment
from report.typesetting.labels import Labels
from report.typesetting.sources import Sources

if TYPE_CHECKING:
    from report.typesetting.bibliography import Work


class Citations:
    def __init__(
        self,
        fragments: Fragments,
        labels: Labels,
        sources: Sources,
        language: str,
        words: dict[str, Any],
        formula: Callable[[bool, str], Markup],
    ) -> None:
        self._fragments, self._labels, self._sources = fragments, labels, sources
        self._language, self._words, self._formula = language, words["citation"], formula
        self._files: dict[str, dict[str, Any]] = {}
        self._works: dict[str, Work] = {}
        self._years: dict[str, str] = {}  # with a letter where two works would read alike

    def cite(self, files: list[str], key: str, form: str, locator: str) -> Markup:
        from report.typesetting.bibliography import describe, read_entries

        entries: dict[str, Any] = {}
        for file in files:
            if file not in self._files:
                text = self._sources.bibliography(file, self._language)
                self._files[file] = read_entries(text, file)
            entries |= self._files[file]
        if key not in entries:
            hint = suggest(key, entries) if entries else ""
            raise ValueError(f"{', '.join(files)} has no entry '{key}'. {hint}".strip())
        anchor = f"work.{self._labels.chapter}.{key}"
        work = self._works[anchor] = describe(entries[key], self._words, self._html)
        self._labels.cited[anchor] = None

        def fragment() -> Fragment:
            year = self._years[anchor]
            dated = f"{year}, {locator}" if locator else year
            text = year if form == "year" else self._words[form].format(work.names, dated)
            link = f'<a href="#{escape(anchor)}">{text_fragment(text).screen}</a>'
            # A year in brackets is not read aloud, so a particle follows the name.
            return Fragment(link, text=text, spoken=work.names if form == "narrative" else text)

        return self._fragments.add(fragment)

    def with_list(self, html: str) -> str:
        """The list stands at `::: {#refs}`, or else at the chapter's end."""
        works = sorted(
            ((self._works[anchor], anchor) for anchor in self._labels.cited),
            key=lambda pair: (pair[0].authors.casefold(), pair[0].year, pair[0].details),
        )
        items = ""
        for work, anchor in works:
            alike = [a for w, a in works if (w.names, w.year) == (work.names, work.year)]
            letter = ascii_lowercase[alike.index(anchor) % 26] if len(alike) > 1 else ""
            year = self._years[anchor] = work.year + letter
            start = self._fragments.add(text_fragment(f"{work.authors} ({year})."))
            items += f'<li id="{escape(anchor)}">{start} {work.details}</li>\n'
        listed = f'<ul class="references">{items}</ul>' if items else ""
        if REFERENCES in html:
            return html.replace(REFERENCES, listed, 1)
        if items and not re.search(r"</h\d>\s*\Z", html):  # notes often end with such a heading
            html += f'<p class="references-title">{escape(self._words["references"])}</p>'
        return html + listed

    def _html(self, text: str, is_formula: bool) -> str:
        if is_formula:
            return str(self._formula(False, text))
        return str(self._fragments.add(text_fragment(text)))
