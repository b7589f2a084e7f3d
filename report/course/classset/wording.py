"""The class set's own labels, and its templates that are plain text rather than pages."""

import re
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from report.course.classset import format1
from report.course.classset.questions import QUESTIONS, posed_questions
from report.course.classset.recipe import chosen_settings
from report.course.classset.solution_blocks import Guarding
from report.settings.lab import Lab
from report.storage.cache import digest, file_digest
from report.typesetting.compiled import Compiled
from report.typesetting.environment import template_errors
from report.typesetting.limits import LimitedEnvironment
from report.typesetting.sources import Sources
from report.typesetting.variables import column_labels, report_variables


def class_words(sources: Sources, language: str) -> dict[str, Any]:
    return sources.words(f"{language}/class")


class PlainTemplates:
    def __init__(self, lab: Lab) -> None:
        self._sources = Sources(lab)
        self.words = class_words(self._sources, lab.settings.report.language)
        self._environment = LimitedEnvironment(
            loader=Guarding(self._sources), bytecode_cache=Compiled(self._sources)
        )
        self._environment.filters["literal"] = repr

    def render(self, name: str, /, **variables: Any) -> str:
        self._environment.start_counting()
        with template_errors(self._sources):
            template = self._environment.get_template(f"shared/class/{name}")
            return template.render(variables, words=self.words)


def _own_files(lab: Lab) -> list[Path]:
    report = lab.settings.report
    files: list[Path] = [lab.folder / report.logo]
    if lab.templates:
        for pattern in ("*.html", "*.css", "shared/**/*", f"{report.language}/**/*"):
            files += sorted(lab.templates.glob(pattern))
    return [file for file in files if file.is_file()]


def calls_python(lab: Lab) -> bool:
    """If so, no digest can tell whether a key would still read the same."""
    texts = (file.read_bytes() for file in _own_files(lab))
    return bool(lab.module) and any(re.search(rb"(?<![\w.])py\b", text) for text in texts)


def wording_digests(lab: Lab) -> tuple[str, str]:
    """Of the instructor's say in how the documents read, as written now and as format 1 had it."""
    contents = [(file.name, file_digest(file)) for file in _own_files(lab)]
    if labels := column_labels(lab):
        contents.append(("data.labels", digest(labels)))
    chosen = chosen_settings(lab.settings).get("report", {}).keys() - {"chapters"}
    variables = {name: value for name, value in report_variables(lab).items() if name in chosen}
    if questions := posed_questions(lab.settings):
        contents.append((QUESTIONS, digest(to_builtins(questions))))
    return digest(variables, contents), format1.wording_digest(variables, contents)
