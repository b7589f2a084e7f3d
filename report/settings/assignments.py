"""Keys of lab.toml that are given on the command line, or from Python."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any, get_args, get_origin

import msgspec

from report.errors import InputError, to_paste
from report.settings import MethodSettings, Section, Settings, SolverSettings

_PART = r""""[^"]*"|'[^']*'|[^."'=]+"""
_KEY = rf"(?:{_PART})(?:\.(?:{_PART}))*"
# [solver.A] and [problems.A] are one table.
_TWINS = {"solver": "problems", "problems": "solver"}


@dataclass(frozen=True)
class Assignment:
    path: tuple[str, ...]
    value: Any  # None takes the key out, so that its default holds.
    origin: str  # as an error names it

    @property
    def key(self) -> str:
        return ".".join(self.path)

    def apply(self, content: dict[str, Any]) -> None:
        *tables, last = self.path
        twin = _TWINS.get(self.path[0])
        if twin and len(self.path) > 2 and isinstance(content.get(twin), dict):
            other = content[twin].get(self.path[1])
            if isinstance(other, dict) and self.path[2] in other:
                tables[0] = twin
        for name in tables:
            if not isinstance(content.get(name), dict):
                content[name] = {}
            content = content[name]
        if self.value is None:
            content.pop(last, None)
        else:
            content[last] = self.value


def origins(assignments: Sequence[Assignment]) -> dict[str, str]:
    """The option to blame for each key."""
    return {
        ".".join([table, *given.path[1:]]): given.origin
        for given in assignments
        for table in (given.path[0], _TWINS.get(given.path[0], given.path[0]))
    }


def from_option(text: str) -> Assignment:
    """KEY=VALUE. The value is TOML, or what is left of it once a shell has eaten its quotes."""
    if not (match := re.fullmatch(rf"({_KEY})=(.*)", text, re.DOTALL)):
        example = to_paste("report.language", "en")
        raise InputError(f"--set {text}: write KEY=VALUE, as in {example}")
    (path, kind), written = _locate(match[1]), match[2].strip()
    origin = to_paste(match[1], written)
    if not written and kind is not Any:
        return Assignment(path, None, origin)
    items = [item.strip() for item in written.removeprefix("[").removesuffix("]").split(",")]
    value = _toml_or_text(written)
    # Whichever the key takes: 2024 may name a sheet, and age,dose is a list.
    readings = [value, written, list(map(_toml_or_text, items)), [i.strip("\"'") for i in items]]
    return Assignment(path, next((r for r in readings if _takes(kind, r)), value), origin)


def from_mapping(settings: Mapping[str, object], prefix: str = "") -> Iterator[Assignment]:
    """Keys may be dotted, or nested as in lab.toml."""
    if not isinstance(settings, Mapping):
        raise InputError('settings must be a dict, such as {"model.lambda": 2}.')
    for name, value in settings.items():
        key = f"{prefix}{name}"
        if not re.fullmatch(_KEY, key):
            raise InputError(f"settings: {key!r} is no key of lab.toml.")
        path, _ = _locate(key)
        origin = f"settings[{key!r}]"
        if isinstance(value, Mapping) and len(path) == 1:
            yield from from_mapping(value, f"{key}.")
            continue
        try:
            yield Assignment(path, msgspec.to_builtins(value, enc_hook=_plain), origin)
        except TypeError:
            raise InputError(f"{origin}: lab.toml cannot hold a {type(value).__name__}.") from None


def _plain(value: Any) -> Any:
    if isinstance(value, PathLike):
        return fspath(value)
    if hasattr(value, "tolist"):  # NumPy's numbers, and a DataFrame's columns.
        return value.tolist()
    raise TypeError


def _locate(key: str) -> tuple[tuple[str, ...], Any]:
    """The parts of a dotted key, and the type that it takes; Any if it is unknown."""
    parts = [part.strip().strip("\"'") for part in re.findall(_PART, key)]
    kind: Any = Settings
    for at, part in enumerate(parts):
        if isinstance(kind, type) and issubclass(kind, Section):
            fields = {field.encode_name: field.type for field in msgspec.structs.fields(kind)}
            kind = fields.get(part, MethodSettings if kind is SolverSettings else Any)
            continue
        table = next((k for k in (kind, *get_args(kind)) if get_origin(k) is dict), None)
        if table is None:  # An unknown key, which is reported whole.
            cut = len(parts) - 1 if kind is Any else at - 1
            return (*parts[:cut], ".".join(parts[cut:])), Any
        kind = get_args(table)[1]
        if not (isinstance(kind, type) and issubclass(kind, Section)):
            return (*parts[:at], ".".join(parts[at:])), kind  # A column's name may hold dots.
    return tuple(parts), kind


def _toml_or_text(text: str) -> Any:
    # With a comma after it, a value cannot hide a second key, or lose "#1" as a comment.
    with suppress(tomllib.TOMLDecodeError, ValueError, KeyError):
        (value,) = tomllib.loads(f"values = [{text},]")["values"]
        return msgspec.to_builtins(value)
    return text


def _takes(kind: Any, value: object) -> bool:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return False
    return True
