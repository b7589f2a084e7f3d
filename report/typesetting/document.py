"""Renders the chapters, then the page around them, for the screen and for print."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from jinja2 import TemplateNotFound
from markupsafe import Markup

from report.errors import InputError
from report.facts import Supplier
from report.graphics.fonts import missing_letters, no_glyph
from report.settings.lab import Lab
from report.settings.problems import posed_problems
from report.storage.cache import Cache
from report.typesetting.citations import Citations
from report.typesetting.column_labels import ColumnLabels
from report.typesetting.containers import MisplacedError
from report.typesetting.elements import Elements
from report.typesetting.environment import make_environment, template_errors
from report.typesetting.explorers import Explorers, equipped
from report.typesetting.footnotes import Footnotes
from report.typesetting.formulas import Formulas
from report.typesetting.fragments import TOKEN, Fragments, Medium
from report.typesetting.labels import Labels
from report.typesetting.latex import UNNUMBERED
from report.typesetting.listings import method_source
from report.typesetting.markdown import ExtraCellsError, to_html
from report.typesetting.notation import Notation
from report.typesetting.own_functions import OwnFunctions
from report.typesetting.screen import in_legible_schemes, with_boxed_tables
from report.typesetting.sources import Sources
from report.typesetting.stand_ins import stand_in_warnings
from report.typesetting.variables import Here, Studies, report_variables

_USED = re.compile(r'\{% (?:extends|import) "([^"]+)"[^%]*%\}')
_ANCHOR = re.compile(r'<a id="([^"]*)"></a>')


@dataclass
class Section:
    """A chapter, or a heading inside one."""

    id: str
    number: str
    title: Markup = Markup()  # noqa: RUF009 (immutable)
    html: Markup = Markup()  # noqa: RUF009
    sections: list["Section"] = field(default_factory=list)


class Document:
    labelling = Labels
    brief = False  # if so, the PDF has no table of contents

    def __init__(self, lab: Lab, supplier: Supplier, store: Cache) -> None:
        """Loads the templates, which needs no results yet."""
        self._lab, self.store, report = lab, store, lab.settings.report
        self.language, self._chapter_ids, self.supplier = report.language, report.chapters, supplier
        self.sources, self.formulas, self.studies = Sources(lab), Formulas(store), Studies(supplier)
        self.fragments, words = Fragments(), self.sources.words(report.language)
        if lacking := missing_letters(json.dumps(words, ensure_ascii=False)):
            place = self.sources.locate(lacking[0]) or f"{self.language}/words.toml"
            raise InputError(f"{place}: {no_glyph(lacking[0])}.")
        self._problems = {posed.chapter: posed.name for posed in posed_problems(lab.settings)}
        self._labels, self._here = self.labelling(words, report.chapters, self._problems), Here()
        self.elements = Elements(
            self.fragments, self.formulas, self._labels, supplier, words, store
        )
        self._footnotes = Footnotes(self.fragments, self._labels)
        self._citations = Citations(
            self.fragments, self._labels, self.sources, self.language, words, self.elements.formula
        )
        notation = Notation(self.fragments, self._labels, words)
        self.environment = make_environment(self.sources, self.fragments)
        self.environment.globals.update(
            self.elements.functions() | Explorers(self.fragments, words).functions(),
            report=report_variables(lab),
            pandoc_=notation.functions(self._footnotes, self._citations),
            words=words,
            here=self._here,
            method_source=method_source,
            py=OwnFunctions(self.elements),
            answer=self._answer,
        )
        self._content: dict[str, Any] = {}
        names = ["page.html", *(f"{self.language}/{n}.md" for n in ("summary", *report.chapters))]
        with template_errors(self.sources):
            for name in names:
                with suppress(TemplateNotFound):  # which rendering reports, with the line
                    self.environment.get_template(name)
                    used = dict.fromkeys(_USED.findall(self.sources.text(name)))
                    names += [other for other in used if other not in names]

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*stand_in_warnings(self.fragments.replaced), *self.elements.warnings)

    def compose(self, variables: dict[str, Any]) -> None:
        """Renders the text."""
        if self._lab.settings.data.labels:
            labels = ColumnLabels(self._lab, self.studies.columns, self.studies.core["data"])
            variables = labels.applied(variables)
        self.environment.globals.update(variables)
        with template_errors(self.sources):
            summary = self._markdown("summary")
            chapters = [self._chapter(chapter) for chapter in self._chapter_ids]
        self._content = {"summary": Markup(summary), "chapters": chapters}

    def html(self, medium: Medium) -> str:
        """The page, with images still to be embedded."""
        self.environment.start_counting()
        sheets = []

        def verbatim(name: str) -> Markup:
            text = self.sources.text(name)
            if name.endswith(".css"):
                sheets.append(text)
            return Markup(text)

        with template_errors(self.sources):
            page = self.environment.get_template("page.html").render(
                self._content, medium=medium, brief=self.brief, verbatim=verbatim
            )
        page = equipped(self.fragments.html(page, medium), self.sources)
        if medium == "screen":
            page = in_legible_schemes(with_boxed_tables(page), sheets)
        targets = set(re.findall(r' id="([^"]*)"', page))
        for link in re.findall(r'<a href="#([^"]+)"', page):
            if (target := unquote(link)) not in targets:
                place = self.sources.locate(f"#{target}") or "the templates"
                raise InputError(f"{place}: nothing is labelled '{target}'.")
        return page

    def render_template(self, name: str) -> str:
        """The Markdown of a chapter or of the summary."""
        return self.environment.get_template(f"{self.language}/{name}.md").render()

    def _answer(self, label: str, *, caller: Callable[[], str]) -> Markup:
        """Keeps the answer to an exercise for the appendix, and prints nothing here."""
        if "appendix" in self._chapter_ids:
            self._here.answers.append((label, caller()))
        return Markup()

    def _markdown(self, name: str) -> str:
        try:
            html = to_html(self.render_template(name), notes=self._footnotes.texts)
        except MisplacedError as error:
            raise InputError(str(error)) from None
        except ExtraCellsError as error:
            place = len(error.start) > 4 and self.sources.locate(error.start)
            raise InputError(f"{place or f'{self.language}/{name}.md'}: {error}") from None
        html = self._citations.with_list(html) + str(self._footnotes.end_chapter())
        return re.sub(
            f"<p>({TOKEN.pattern})</p>",
            lambda match: match[1] if self.fragments.is_block(match[2]) else match[0],
            html,
        )

    def _chapter(self, name: str) -> Section:
        chapter = Section(name, str(self._labels.start_chapter(name)))
        self._here.earlier += filter(None, [self._here.problem])
        self._here.chapter, self._here.problem = name, self._problems.get(name)

        def numbered(heading: re.Match[str]) -> str:
            """Headings move down a level, since the report's title is the only h1."""
            level, title, section = int(heading[1]), heading[2], chapter
            if UNNUMBERED in title:
                title = title.replace(UNNUMBERED, "")
                if chapter.title and level <= 2:
                    return f'<h3 data-label="{re.sub("<[^>]*>", "", title)}">{title}</h3>'
            if level > 2:
                for label in _ANCHOR.findall(title):  # it has no number but its section's
                    if label.startswith("sec-"):
                        self._labels.define(
                            label, "section", [chapter, *chapter.sections][-1].number
                        )
                return f"<h{level + 1}>{title}</h{level + 1}>"
            if level == 2 or chapter.title:
                count = len(chapter.sections) + 1
                section = Section(f"{name}.{count}", f"{chapter.number}.{count}")
                chapter.sections.append(section)
            for label in _ANCHOR.findall(title):
                kind = "chapter" if section is chapter else "section"
                self._labels.define(label, kind, section.number)
            section.title = Markup(self._footnotes.unmarked(_ANCHOR.sub("", title)))
            tag, plain = "h2" if section is chapter else "h3", re.sub("<[^>]*>", "", title)
            return (
                f'<{tag} id="{section.id}" data-label="{section.number} {plain}">'
                f'<span class="numeral">{section.number}</span> {title}</{tag}>'
            )

        html = self._markdown(name)
        try:
            chapter.html = Markup(re.sub(r"<h([1-5])>(.*?)</h\1>", numbered, html))
        except ValueError as error:
            raise InputError(f"{self.language}/{name}.md: {error}") from None
        if not chapter.title:
            raise InputError(
                f"{self.language}/{name}.md, line 1: a chapter needs a '# Title' line."
            )
        return chapter
