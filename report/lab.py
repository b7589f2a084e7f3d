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
from report.settings import (
    CHAPTERS,
    FORMAT,
    TAUGHT_METHOD,
    DataSettings,
    Language,
    Section,
    Settings,
)
from solvers.catalogue import METHODS


@dataclass(frozen=True)
class Lab:
    settings: Settings
    folder: Path  # paths in the settings start here
    file: Path | None  # the lab.toml, if there is one
    templates: Path | None  # the instructor's template folder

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
        raise InputError(f"{source}: no such file.")
    folder = source.absolute().parent
    file = folder / source.name if source.suffix.lower() == ".toml" else None
    settings = (
        read_settings(file)
        if file
        else Settings(format=FORMAT, data=DataSettings(file=source.name))
    )

    data, report = settings.data, settings.report
    if target is not None and target != data.target:
        data = replace(data, target=target, positive=None)
    report = replace(
        report, language=language or report.language, chapters=chapters or report.chapters
    )
    if templates is None and file and (report.templates or (folder / "templates").is_dir()):
        templates = folder / (report.templates or "templates")
    if templates is not None and not templates.is_dir():
        raise InputError(f"{templates}: no such template folder.")

    lab = Lab(replace(settings, data=data, report=report), folder, file, templates)
    if not lab.table.is_file():
        raise InputError(f"{source.name}: data.file is '{data.file}', but there is no such file.")
    _check_chapters(lab)
    return lab


def read_settings(file: Path) -> Settings:
    try:
        content = tomllib.loads(read_text(file))
        if content.setdefault("format", FORMAT) != FORMAT:
            raise InputError(
                f"{file.name}: format is {content['format']!r}, but this logitlab reads format "
                f"{FORMAT}. Upgrade logitlab."
            )
        _check_keys(content, Settings)
        # to_builtins turns TOML's dates into text.
        settings = msgspec.convert(msgspec.to_builtins(content), Settings)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        message = re.sub(r"(.*) - at `\$\.(.*)`", r"\2: \1", str(error)).replace(" | null", "")
        raise InputError(f"{file.name}: {message}") from None
    _check_methods(settings, file.name)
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
            raise msgspec.ValidationError(f"unknown key '{path}{key}'. {hint}")
        kind = known[key]
        if _is_table(kind) and isinstance(value, dict):
            _check_keys(value, kind, f"{path}{key}.")
        if get_origin(kind) is Literal and value not in get_args(kind):
            hint = suggest(str(value), get_args(kind))
            raise msgspec.ValidationError(f"{path}{key}: unknown value {value!r}. {hint}")


def _keys(section: type[Section]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(section)}


def _is_table(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def _check_methods(settings: Settings, file_name: str) -> None:
    for problem, default in TAUGHT_METHOD.items():
        chosen, where = getattr(settings.solver, problem), f"{file_name}: solver.{problem}"
        name = chosen.method or default
        usable = [n for n, method in METHODS.items() if problem != "C" or not method.needs_gradient]
        if name not in METHODS:
            raise InputError(f"{where}.method: unknown method '{name}'. {suggest(name, usable)}")
        if name not in usable:
            raise InputError(
                f"{where}.method: {name} needs a gradient, and the L1 penalty has none at 0. "
                f"Choose from: {', '.join(usable)}."
            )
        if chosen.step and chosen.step not in METHODS[name].steps:
            raise InputError(
                f"{where}.step: {name} does not take '{chosen.step}'. "
                + suggest(chosen.step, METHODS[name].steps)
            )


def _check_chapters(lab: Lab) -> None:
    report, known = lab.settings.report, list(CHAPTERS)
    if lab.templates:
        own = sorted((lab.templates / report.language).glob("*.md"))
        known += [file.stem for file in own if file.stem not in (*known, "summary", "phrases")]
    for chapter in report.chapters:
        if chapter not in known:
            if lab.templates and any(lab.templates.glob(f"*/{glob.escape(chapter)}.md")):
                file = lab.templates / report.language / f"{chapter}.md"
                raise InputError(f"The chapter '{chapter}' needs the file {file}.")
            raise InputError(f"Unknown chapter '{chapter}'. {suggest(chapter, known)}")
        if report.chapters.count(chapter) > 1:
            raise InputError(f"The chapter '{chapter}' is listed twice.")
