"""Finds templates and images, the instructor's first, and notes every file that it looked for."""

import io
import re
import tomllib
from base64 import b64encode
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, TemplateNotFound

from report.errors import InputError
from report.settings.lab import Lab
from report.settings.locations import TEMPLATES
from report.settings.problems import posed_problems
from report.settings.text_files import as_text
from report.storage.cache import read_with_state
from report.typesetting.latex import prepare, unclosed_comment
from report.typesetting.overrides import (
    check_extension,
    declared_chapter,
    inherited_macros,
    merged_words,
)

BUNDLED = "bundled/"
_EMBEDDED = {
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".gif": "gif",
    ".webp": "webp",
    ".svg": "svg+xml",
}
_parsed_toml = lru_cache(8)(tomllib.loads)


class Sources(BaseLoader):
    """A name that starts with `bundled/` skips the instructor's folder, so overrides can extend."""

    def __init__(self, lab: Lab) -> None:
        self._own = [lab.templates] if lab.templates else []
        self._lab_folder = lab.folder
        self._posed = {posed.chapter: posed.penalty for posed in posed_problems(lab.settings)}
        self.inputs: dict[str, str | None] = {}
        self._contents: dict[Path, bytes] = {}
        self._resolved = cache(Path.resolve)
        self.texts: dict[str, str] = {}
        self.replaced: set[str] = set()  # the names that the instructor's folder supplied
        self.constant_formulas: list[tuple[str, bool]] = []

    def get_source(
        self, environment: Environment, name: str
    ) -> tuple[str, str, Callable[[], bool]]:
        source = self.text(name)
        if name.endswith(".md"):
            source, formulas = prepare(source, name)
            self.constant_formulas += formulas
            if (TEMPLATES / name).is_file() and TEMPLATES / name not in self._contents:  # replaced
                source += inherited_macros(source, self.text(BUNDLED + name), BUNDLED + name)
        elif name.endswith(".html") and (line := unclosed_comment(source)):
            raise InputError(f"{name}, line {line}: this <!-- is never closed")
        if name in self.replaced:
            check_extension(environment, name, source, self.text)
        # The name stands for the file, so that messages show no path of this machine.
        return source, name, lambda: True

    def text(self, name: str) -> str:
        own = [] if name.startswith(BUNDLED) else self._own
        file = self._find(name.removeprefix(BUNDLED), [*own, TEMPLATES])
        language, _, chapter = name.removeprefix(BUNDLED).removesuffix(".md").partition("/")
        if file is None and chapter in self._posed and language != "shared":
            return declared_chapter(language, self._posed[chapter])
        if file is None:
            raise TemplateNotFound(name, f"there is no template '{name}'")
        if not file.is_relative_to(self._resolved(TEMPLATES)):
            self.replaced.add(name)
        self.texts[name] = as_text(self._contents[file], file.name)
        return self.texts[name]

    def words(self, language: str) -> dict[str, Any]:
        """The bundled labels, with those that the instructor's words.toml replaces."""
        name = f"{language}/words.toml"
        try:
            bundled, own = (_parsed_toml(self.text(file)) for file in (BUNDLED + name, name))
            return merged_words(bundled, own, f"{name}: '")
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{name}: {error}") from None

    def image(self, name: str, language: str) -> str:
        """A data address. Raises ValueError for anything but an image in the lab's own folders."""
        if name.startswith("data:"):
            return name
        if re.match(r"\w\w+:|//", name):
            raise ValueError(f"'{name}' is on the network; save it in the template folder instead")
        folders = self._folders(language)
        file = self._find(name, folders) if Path(name).suffix.lower() in _EMBEDDED else None
        if file is None:
            raise ValueError(
                f"there is no image '{name}' in the lab's folder or the template folder"
            )
        content, kind = self._contents[file], _EMBEDDED[file.suffix.lower()]
        _check_image(name, content, kind)
        return f"data:image/{kind};base64,{b64encode(content).decode()}"

    def bibliography(self, name: str, language: str) -> str:
        file = self._find(name, self._folders(language)) if name.lower().endswith(".bib") else None
        if file is None:
            raise ValueError(
                f"there is no .bib file '{name}' in the lab's folder or the template folder"
            )
        return as_text(self._contents[file], file.name)

    def locate(self, *spellings: str) -> str | None:
        """The first template and line that hold a text."""
        for name, source in self.texts.items():
            for text in filter(source.__contains__, spellings):
                return f"{name}, line {source[: source.index(text)].count(chr(10)) + 1}"
        return None

    def _folders(self, language: str) -> list[Path]:
        return [*(own / language for own in self._own), *self._own, self._lab_folder]

    def _find(self, name: str, folders: list[Path]) -> Path | None:
        allowed: list[Path] = list(map(self._resolved, folders))
        for folder in allowed:
            file = folder / name
            # Resolved, so that neither `..` nor a link leads out.
            if any(self._resolved(file).is_relative_to(root) for root in allowed):
                # Once, so that a report comes from the very bytes that it is cached under.
                if file not in self._contents:
                    self._contents[file], self.inputs[str(file)] = read_with_state(file)
                if self.inputs[str(file)]:
                    return file
        return None


def _check_image(name: str, content: bytes, kind: str) -> None:
    from xml.etree import ElementTree

    from PIL import Image

    try:
        if kind == "svg+xml":
            ElementTree.fromstring(content)
        else:
            Image.open(io.BytesIO(content)).load()
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise ValueError(f"'{name}' is damaged, too large, or no image") from None
