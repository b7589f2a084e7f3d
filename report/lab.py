"""Finds the lab that a command means, and reads and validates its lab.toml."""

import glob
import io
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec.structs import replace

from report.errors import InputError, suggest
from report.locations import BUNDLED_LAB
from report.setting_lines import line_of_break, setting_lines
from report.settings import (
    CHAPTERS,
    FORMAT,
    TAUGHT_METHOD,
    DataSettings,
    Language,
    Section,
    Settings,
)
from report.template_folder import check_lab_folder, check_overrides
from solvers.catalogue import METHODS


@dataclass(frozen=True)
class Lab:
    settings: Settings
    folder: Path  # paths in the settings start here
    file: Path | None  # the lab.toml, if there is one
    templates: Path | None  # the instructor's template folder
    overridden: tuple[str, ...] = ()  # the settings that the command line replaced

    @property
    def table(self) -> Path:
        return self.folder / self.settings.data.file


def open_lab(
    source: Path | None,
    *,
    target: str | None = None,
    language: Language | None = None,
    chapters: tuple[str, ...] | None = None,
    templates: Path | None = None,
) -> Lab:
    """`source` is a table, a lab.toml or its folder. The other arguments override the file."""
    if source is None:
        source = Path("lab.toml") if Path("lab.toml").exists() else BUNDLED_LAB
    if source.is_dir():
        source /= "lab.toml"
    if not source.is_file():
        raise InputError(f"{source}: no such file.", inputs=[source])
    folder = source.absolute().parent
    file = folder / source.name if source.suffix.lower() == ".toml" else None
    settings = (
        read_settings(file)
        if file
        else Settings(format=FORMAT, data=DataSettings(file=source.name))
    )

    data, report = settings.data, settings.report
    given = {"report.chapters": chapters, "report.templates": templates}
    overridden = [setting for setting, value in given.items() if value]
    if target is not None and target != data.target:
        data = replace(data, target=target, positive=None)
        overridden += ["data.target", "data.positive"]
    report = replace(
        report, language=language or report.language, chapters=chapters or report.chapters
    )
    if templates is None and file:
        usual = folder / (report.templates or "templates")
        templates = usual if report.templates or usual.is_dir() else None
        if file != BUNDLED_LAB and (usual.is_dir() or not templates):
            check_lab_folder(folder, usual, report.language)

    settings = replace(settings, data=data, report=report)
    lab = Lab(settings, folder, file, templates, tuple(overridden))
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
    return lab


def read_settings(file: Path) -> Settings:
    text = read_text(file)
    try:
        content = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"\(at line (\d+)", str(error))
        line = at[1] if at else line_of_break(text)
        reason = re.sub(r" \(at [^()]*\)$", "", str(error))
        raise InputError(f"{file.name}, line {line}: {reason}") from None
    with setting_lines(file):
        if content.setdefault("format", FORMAT) != FORMAT:
            raise InputError(
                f"{file.name}: format is {content['format']!r}, but this logitlab reads format "
                f"{FORMAT}. Upgrade logitlab.",
                "format",
            )
        _check_keys(content, Settings)
        try:
            # to_builtins turns TOML's dates into text.
            settings = msgspec.convert(msgspec.to_builtins(content), Settings)
        except msgspec.ValidationError as error:
            reason, _, path = str(error).replace(" | null", "").partition(" - at ")
            key = path.partition("$.")[2].removesuffix("`")
            message = ": ".join(filter(None, (file.name, key, reason)))
            raise InputError(message, key.partition("[")[0]) from None
        _check_methods(settings)
    return settings


def read_text(file: Path) -> str:
    return as_text(file.read_bytes(), file.name)


def as_text(content: bytes, name: str) -> str:
    """A settings or template file, which is UTF-8 with or without a byte order mark."""
    try:
        return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it again as UTF-8.") from None


def _check_keys(content: dict[str, Any], section: type[Section], path: str = "") -> None:
    """msgspec would refuse the same mistakes, but not say what was probably meant."""
    known = _keys(section)
    for key, value in content.items():
        if key not in known:
            tables = {name: kind for name, kind in _keys(Settings).items() if _is_table(kind)}
            elsewhere = [f"{name}.{key}" for name, kind in tables.items() if key in _keys(kind)]
            hint = f"Did you mean '{elsewhere[0]}'?" if elsewhere else suggest(key, known)
            raise InputError(f"unknown key '{path}{key}'. {hint}", path + key)
        kind = known[key]
        if _is_table(kind) and isinstance(value, dict):
            _check_keys(value, kind, f"{path}{key}.")
        if get_origin(kind) is Literal and value not in get_args(kind):
            hint = suggest(str(value), get_args(kind))
            raise InputError(f"{path}{key}: unknown value {value!r}. {hint}", path + key)


def _keys(section: type[Section]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(section)}


def _is_table(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def _check_methods(settings: Settings) -> None:
    for problem, default in TAUGHT_METHOD.items():
        chosen, where = getattr(settings.solver, problem), f"solver.{problem}"
        name = chosen.method or default
        usable = [n for n, method in METHODS.items() if problem != "C" or not method.needs_gradient]
        if name not in METHODS:
            raise InputError(
                f"{where}.method: unknown method '{name}'. {suggest(name, usable)}",
                f"{where}.method",
            )
        if name not in usable:
            raise InputError(
                f"{where}.method: {name} needs a gradient, and the L1 penalty has none at 0. "
                f"Choose from: {', '.join(usable)}.",
                f"{where}.method",
            )
        if chosen.step and chosen.step not in METHODS[name].steps:
            raise InputError(
                f"{where}.step: {name} does not take '{chosen.step}'. "
                + suggest(chosen.step, METHODS[name].steps),
                f"{where}.step",
            )


def _check_chapters(lab: Lab) -> None:
    report, known = lab.settings.report, list(CHAPTERS)
    if lab.templates:
        own = sorted((lab.templates / report.language).glob("*.md"))
        known += [file.stem for file in own if file.stem not in (*known, "summary", "phrases")]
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
