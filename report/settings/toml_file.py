"""Reads and validates lab.toml."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from report.errors import InputError, suggest
from report.settings import (
    FORMAT,
    MethodSettings,
    ProblemSettings,
    Section,
    Settings,
    SolverSettings,
)
from report.settings.assignments import Assignment, origins
from report.settings.lines import line_of_break, setting_lines
from report.settings.problems import (
    STANDARD,
    join_solver_tables,
    known_problems,
    penalty_of,
    posed_problems,
)
from report.settings.text_files import read_text
from solvers.catalogue import METHODS, PENALTIES

Kind = TypeVar("Kind", bound=Section)


def read_settings(file: Path, assignments: Sequence[Assignment] = ()) -> Settings:
    text = read_text(file)
    try:
        content = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"\(at line (\d+)", str(error))
        line = at[1] if at else line_of_break(text)
        reason = re.sub(r" \(at [^()]*\)$", "", str(error))
        raise InputError(f"{file.name}, line {line}: {reason}") from None
    return _settings(content, file, assignments)


def settings_of_table(name: str, assignments: Sequence[Assignment] = ()) -> Settings:
    return _settings({"data": {"file": name}}, None, assignments)


def _settings(
    content: dict[str, Any], file: Path | None, assignments: Sequence[Assignment]
) -> Settings:
    for assignment in assignments:
        # The file's positive class is a label of the file's target.
        data = content.get("data") if assignment.key == "data.target" else None
        if isinstance(data, dict) and data.get("target") != assignment.value:
            data.pop("positive", None)
    for assignment in assignments:
        assignment.apply(content)
    with setting_lines(file, origins(assignments)):
        if content.setdefault("format", FORMAT) != FORMAT:
            raise InputError(
                f"format is {content['format']!r}, but this logitlab reads format {FORMAT}. "
                "Upgrade logitlab.",
                "format",
            )
        _check_keys(content, Settings)
        homes = _check_problem_tables(content)
        join_solver_tables(content)
        settings = _converted(content, Settings)
        _check_problems(settings, homes)
    return settings


def _converted(content: Any, section: type[Kind], path: str = "") -> Kind:
    try:
        # to_builtins turns TOML's dates into text.
        return msgspec.convert(msgspec.to_builtins(content), section)
    except msgspec.ValidationError as error:
        reason, _, inner = str(error).replace(" | null", "").partition(" - at ")
        key = (path + inner.partition("$.")[2].removesuffix("`")).rstrip(".")
        raise InputError(f"{key or 'lab.toml'}: {reason}", key.partition("[")[0]) from None


def _check_keys(content: dict[str, Any], section: type[Section], path: str = "") -> None:
    """msgspec would refuse the same mistakes, but not say what was probably meant."""
    known = _keys(section)
    for key, value in content.items():
        if section is SolverSettings and key not in known and isinstance(value, dict):
            continue  # a problem's table
        if key not in known:
            tables = {name: kind for name, kind in _keys(Settings).items() if _is_table(kind)}
            elsewhere = [f"{name}.{key}" for name, kind in tables.items() if key in _keys(kind)]
            hint = f"Did you mean '{elsewhere[0]}'?" if elsewhere else suggest(key, known)
            raise InputError(f"unknown key '{path}{key}'. {hint}", path + key)
        kind = known[key]
        if _is_table(kind) and isinstance(value, dict):
            _check_keys(value, kind, f"{path}{key}.")
        if get_args(kind)[1:] == (type(None),):
            kind = get_args(kind)[0]
        if get_origin(kind) is Literal and value not in get_args(kind):
            hint = suggest(str(value), get_args(kind))
            raise InputError(f"{path}{key}: unknown value {value!r}. {hint}", path + key)


def _keys(section: type[Section]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(section)}


def _is_table(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def _check_problem_tables(content: dict[str, Any]) -> dict[tuple[str, str], str]:
    """Gives the place in the file of each problem's each key."""
    tables = {part: content.get(part, {}) for part in ("problems", "solver")}
    homes: dict[tuple[str, str], str] = {}
    for part, section in ("problems", ProblemSettings), ("solver", MethodSettings):
        if not isinstance(tables[part], dict):
            hint = " To choose among them, set `problems` under [model]." * (part == "problems")
            raise InputError(f"{part} must be a table.{hint}", part)
        for name, table in tables[part].items():
            if part == "solver" and name in _keys(SolverSettings):
                continue
            where, known = f"{part}.{name}", [*STANDARD, *tables["problems"]]
            if not re.fullmatch("[A-Z]", name) and part == "problems":
                raise InputError(
                    f"{where}: name a problem by one capital letter, such as D.", where
                )
            if name not in known:
                hint = f"Or declare [problems.{name.upper()}]."
                raise InputError(f"unknown key '{where}'. {suggest(name, known)} {hint}", where)
            if isinstance(table, dict):
                _check_keys(table, section, f"{where}.")
            _converted(table, section, f"{where}.")
            for key in table:
                if (home := homes.setdefault((name, key), f"{where}.{key}")) != f"{where}.{key}":
                    raise InputError(f"{where}.{key} repeats {home}. Keep one.", f"{where}.{key}")
    return homes


def _check_problems(settings: Settings, homes: dict[tuple[str, str], str]) -> None:
    known, listed = known_problems(settings), settings.model.problems or ()
    for name in listed:
        if name not in known or listed.count(name) > 1:
            reason = "is listed twice." if name in known else f"is unknown. {suggest(name, known)}"
            raise InputError(f"model.problems: '{name}' {reason}", "model.problems")
    for name, chosen in settings.problems.items():
        if not penalty_of(name, chosen):
            takes = " or ".join(PENALTIES[STANDARD.get(name, "none")]) or "no penalty"
            free = next(letter for letter in "DEFGHIJKLMNOPQRSTUVWXYZ?" if letter not in known)
            message = f"problem {name} takes {takes}. For another, declare [problems.{free}]."
            raise InputError(message, f"problems.{name}")
    for posed in posed_problems(settings):
        name, step = posed.method, posed.taught.step
        where, step_at = homes.get((posed.name, "method")), homes.get((posed.name, "step"))
        usable = [n for n, method in METHODS.items() if posed.smooth or not method.needs_gradient]
        if name not in METHODS:
            raise InputError(f"{where}: unknown method '{name}'. {suggest(name, usable)}", where)
        if name not in usable:
            raise InputError(
                f"{where}: {name} needs a gradient, and the L1 penalty has none at 0. "
                f"Choose from: {', '.join(usable)}.",
                where,
            )
        if step and step not in METHODS[name].steps:
            hint = suggest(step, METHODS[name].steps)
            raise InputError(f"{step_at}: {name} does not take '{step}'. {hint}", step_at)
