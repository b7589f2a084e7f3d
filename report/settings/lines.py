"""Gives an error about a setting the line of lab.toml, or the option, that holds it."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from report.errors import InputError


@contextmanager
def setting_lines(file: Path | None, overridden: Mapping[str, str]) -> Iterator[None]:
    """`overridden` are the settings for which the file is blameless, each with its option.

    The option is "" where the message is plain enough without it.
    """
    try:
        yield
    except InputError as error:
        setting, error.setting = error.setting, None
        if setting and (places := _places(setting, file, overridden)):
            message = str(error).removeprefix(f"{file.name}: " if file else "")
            error.args = (f"{' or '.join(places)}: {message}",)
        raise


def _places(setting: str, file: Path | None, overridden: Mapping[str, str]) -> list[str]:
    if whole := [key for key in overridden if f"{setting}.".startswith(f"{key}.")]:
        return list(filter(None, [overridden[whole[-1]]]))
    # Where an option gave only a part of a table, the rest is still the file's.
    places = [option for key, option in overridden.items() if key.startswith(f"{setting}.")]
    if file and (line := line_of(setting, file.read_text("utf-8-sig", errors="replace"))):
        places.append(f"{file.name}, line {line}")
    return list(filter(None, places))


def line_of(setting: str, text: str) -> int | None:
    return next((start for start, _, content in _openings(text) if _holds(content, setting)), None)


def line_of_break(text: str) -> int:
    """Where the value starts that is still open at the end of the file."""
    return max((end for _, end, _ in _openings(text)), default=0) + 1


def _openings(text: str) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """tomllib keeps no positions. So: each entry's first and last line, and all up to there."""
    lines, start = text.split("\n"), 1
    for end in range(1, len(lines) + 1):
        try:
            content = tomllib.loads("\n".join(lines[:end]))
        except tomllib.TOMLDecodeError:  # in the middle of a value
            continue
        yield start, end, content
        start = end + 1


def _holds(content: Any, setting: str) -> bool:
    return isinstance(content, dict) and any(
        key == setting or (setting.startswith(f"{key}.") and _holds(value, setting[len(key) + 1 :]))
        for key, value in content.items()
    )
