"""Refuses an override that is saved where it would never be read."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import get_args

from report.errors import InputError
from report.settings import Language
from report.settings.locations import TEMPLATES

_LANGUAGES = get_args(Language)
_EXTENDS = re.compile(r"""\{%[-+]?\s*extends\s+["']bundled/([^"']+)""")
_TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".toml", ".css", ".html", ".js")
# Beside lab.toml, a page.html or a data.md may well be something else.
_ONLY_OURS = ("custom.css", "words.toml")
_DEPTH = 4


def bundled_templates() -> dict[str, Path]:
    return {
        file.relative_to(TEMPLATES).as_posix(): file
        for file in sorted(TEMPLATES.rglob("*"))
        if file.is_file() and file.parent.name != "init"
    }


def check_overrides(folder: Path, language: str, chapters: tuple[str, ...]) -> None:
    """`folder` is the instructor's template folder."""
    bundled = list(bundled_templates())
    texts = {file.relative_to(folder).as_posix(): _text(file) for file in _files(folder, _DEPTH)}
    for name, text in texts.items():
        path = PurePosixPath(name)
        places = _places(path, text, bundled, language)
        if name in bundled:
            if places and name not in places:
                raise _misplaced(folder / name, folder / places[0])
        elif places and not any((folder / place).is_file() for place in places):  # or a backup
            included = re.compile(f"[\"']{re.escape(name)}[\"']")
            is_chapter = any(name == f"{own}/{c}.md" for own in _LANGUAGES for c in chapters)
            if not is_chapter and not any(map(included.search, texts.values())):
                raise _misplaced(folder / name, folder / places[0])


def check_lab_folder(folder: Path, templates: Path, language: str) -> None:
    """Overrides that were saved beside the template folder instead of in it."""
    beside = [
        file
        for inner in (*_LANGUAGES, "shared", "template", "Templates")
        if (folder / inner).is_dir()
        for file in _files(folder / inner, _DEPTH)
    ]
    bundled = list(bundled_templates())
    for file in (*_files(folder, 1), *beside):
        name = file.relative_to(folder).as_posix()
        if file.resolve().is_relative_to(templates.resolve()):
            continue
        if not _places(PurePosixPath(name), "", bundled, language):
            continue
        text = _text(file)
        if file in beside or name in _ONLY_OURS or _EXTENDS.search(text):
            places = _places(PurePosixPath(name), text, bundled, language)
            if places and not any((templates / place).is_file() for place in places):
                raise _misplaced(file, templates / places[0])


def _places(path: PurePosixPath, text: str, bundled: list[str], language: str) -> list[str]:
    """The bundled templates that a file may be meant to replace, the likeliest first."""
    # Editors add a suffix of their own.
    plain = re.sub(r"(\.\w+)\.(txt|md)$", r"\1", path.name.lower()).replace(".markdown", ".md")
    places = [name for name in bundled if name.rpartition("/")[2] == plain]
    if (parent := _EXTENDS.search(text)) and parent[1] in places:
        return [parent[1]]
    folder = str(path.parent).lower()
    if (here := str(PurePosixPath(folder, plain))) in places:
        return [here]
    if folder in _LANGUAGES and plain.endswith(".md"):  # a chapter of the instructor's own
        return []
    spoken = next((part for part in folder.split("/") if part in _LANGUAGES), None)
    spoken = spoken or ("ko" if re.search("[가-힣]", text) else None)
    places = [name for name in places if name.startswith(f"{spoken}/")] or places
    return sorted(places, key=lambda name: (not name.startswith(f"{language}/"), len(name)))


def _files(folder: Path, depth: int) -> Iterator[Path]:
    for entry in sorted(folder.glob("[!.]*")):
        if entry.suffix.lower() in _TEXT_SUFFIXES and entry.is_file():
            yield entry
        elif depth > 1 and entry.is_dir():
            yield from _files(entry, depth - 1)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")


def _misplaced(file: Path, place: Path) -> InputError:
    return InputError(
        f"{file} looks like an override in the wrong place. Move it to {place}, "
        "or rename it if it is none.",
        inputs=(file, place),
    )
