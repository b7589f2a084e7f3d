"""The class set's own labels, and its templates that are plain text rather than pages."""

from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from report import __version__
from report.cache import digest, file_digest
from report.lab import Lab
from report.locations import TEMPLATES
from report.typesetting.environment import template_errors
from report.typesetting.sources import Sources
from report.typesetting.variables import report_variables


def class_words(sources: Sources, language: str) -> dict[str, Any]:
    return sources.words(f"{language}/class")


class PlainTemplates:
    def __init__(self, lab: Lab) -> None:
        self._sources = Sources(lab)
        self.words = class_words(self._sources, lab.settings.report.language)
        self._environment = ImmutableSandboxedEnvironment(
            loader=self._sources, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        self._environment.filters["literal"] = repr

    def render(self, name: str, /, **variables: Any) -> str:
        with template_errors(self._sources):
            template = self._environment.get_template(f"shared/class/{name}")
            return template.render(variables, words=self.words)


def wording_digest(lab: Lab) -> str:
    """Of all that decides how the documents read, and none of what decides the numbers."""
    report = lab.settings.report
    files: list[Path] = [lab.folder / report.logo]
    for folder in filter(None, (lab.templates, TEMPLATES)):
        for pattern in ("*.html", "*.css", "shared/**/*", f"{report.language}/**/*"):
            files += sorted(folder.glob(pattern))
    contents = [(file.name, file_digest(file)) for file in files if file.is_file()]
    return digest(__version__, report_variables(lab) | {"chapters": None}, contents)
