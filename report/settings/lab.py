"""Finds the lab that a command means."""

import glob
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from report.errors import InputError, suggest
from report.settings import CHAPTERS, Language, Settings
from report.settings.assignments import Assignment, origins
from report.settings.lines import setting_lines
from report.settings.locations import BUNDLED_LAB, as_saved
from report.settings.problems import chapters_of, posed_problems
from report.settings.template_folder import check_lab_folder, check_overrides
from report.settings.toml_file import read_settings, settings_of_table


@dataclass(frozen=True)
class Lab:
    settings: Settings
    folder: Path  # paths in the settings start here
    file: Path | None  # the lab.toml, if there is one
    templates: Path | None  # the instructor's template folder
    # The settings that the command line replaced, each with the option that an error names.
    overridden: dict[str, str] = field(default_factory=dict)

    @property
    def table(self) -> Path:
        return as_saved(self.folder / self.settings.data.file)

    @property
    def module(self) -> Path | None:
        """The instructor's own Python."""
        name = self.settings.report.python
        return as_saved(self.folder / name) if name else None


def open_lab(
    source: Path | None,
    *,
    target: str | None = None,
    language: Language | None = None,
    chapters: tuple[str, ...] | None = None,
    templates: Path | None = None,
    assignments: Sequence[Assignment] = (),
    home: Path | None = None,
) -> Lab:
    """`source` is a table, a lab.toml or its folder. The other arguments override the file.

    `home` is the folder of a table's lab, if that is not the table's own.
    """
    if source is None:
        source = Path("lab.toml") if Path("lab.toml").exists() else BUNDLED_LAB
    if source.is_dir():
        source /= "lab.toml"
    if not source.is_file():
        raise InputError(f"{source}: no such file.", inputs=[source])
    folder = source.absolute().parent
    file = folder / source.name if source.suffix.lower() == ".toml" else None
    name = source.name
    if home and not file:
        folder, name = home.absolute(), str(source.absolute())
    if target is not None:
        assignments = [*assignments, Assignment(("data", "target"), target, "")]
    settings = read_settings(file, assignments) if file else settings_of_table(name, assignments)

    data, report = settings.data, settings.report
    given = {"report.chapters": chapters, "report.templates": templates}
    overridden = origins(assignments)
    overridden |= {setting: "" for setting, value in given.items() if value}
    report = replace(
        report, language=language or report.language, chapters=chapters or report.chapters
    )
    if templates is None and (file or report.templates):
        usual = folder / (report.templates or "templates")
        templates = usual if report.templates or usual.is_dir() else None
        if file not in (None, BUNDLED_LAB) and (usual.is_dir() or not templates):
            check_lab_folder(folder, usual, report.language)

    settings = replace(settings, report=report)
    report = replace(report, chapters=chapters_of(settings, exact=chapters is not None))
    lab = Lab(replace(settings, report=report), folder, file, templates, overridden)
    with setting_lines(file, overridden):
        if templates and not templates.is_dir():
            message = f"{templates}: no such template folder."
            raise InputError(message, "report.templates", [templates])
        if not lab.table.is_file():
            message = f"{source.name}: data.file is '{data.file}', but there is no such file."
            raise InputError(message, "data.file", [lab.table])
        if templates:
            check_overrides(templates, report.language, report.chapters)
        _check_chapters(lab)
        check_module(lab)
    return lab


def check_module(lab: Lab) -> None:
    if not (module := lab.module):
        return
    if not module.resolve().is_relative_to(lab.folder.resolve()):
        problem = "that is outside the lab's folder"
    elif module.suffix != ".py":
        problem = "it must name a .py file"
    elif not module.is_file():
        problem = "there is no such file"
    else:
        return
    message = f"report.python is '{lab.settings.report.python}', but {problem}."
    raise InputError(message, "report.python", [module])


def _check_chapters(lab: Lab) -> None:
    report, known = (
        lab.settings.report,
        [*CHAPTERS, *(p.chapter for p in posed_problems(lab.settings))],
    )
    if not report.chapters:
        raise InputError(
            "Only chapters of problems that the lab leaves out are listed.", "report.chapters"
        )
    if lab.templates:
        own = sorted((lab.templates / report.language).glob("*.md"))
        known += [
            file.stem for file in own if file.stem not in (*known, "summary", "phrases", "problem")
        ]
    for chapter in report.chapters:
        if chapter not in known:
            folder = lab.templates or lab.folder / "templates"
            file = folder / report.language / f"{chapter}.md"
            message = f"Unknown chapter '{chapter}'. {suggest(chapter, known)}"
            name = f"{glob.escape(file.stem)}.md*"
            if any(folder.glob(f"**/{name}")) or any(lab.folder.glob(name)):
                message = f"The chapter '{chapter}' needs the file {file}."
            raise InputError(message, "report.chapters", [file])
        if report.chapters.count(chapter) > 1:
            raise InputError(f"The chapter '{chapter}' is listed twice.", "report.chapters")
