"""Gives an error about a setting the line of lab.toml that holds it."""

import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from report.errors import InputError


@contextmanager
def setting_lines(file: Path | None, overridden: Collection[str] = ()) -> Iterator[None]:
    """`overridden` are the settings that the command line gave, for which the file is blameless."""
    try:
        yield
    except InputError as error:
        setting, error.setting = error.setting, None
        if file and setting and setting not in overridden:
            line = line_of(setting, file.read_text(encoding="utf-8-sig", errors="replace"))
            if line:
                message = str(error).removeprefix(f"{file.name}: ")
                error.args = (f"{file.name}, line {line}: {message}",)
        raise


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
