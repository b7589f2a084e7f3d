"""Refuses the parts of an override that would otherwise be dropped without a word."""

import re
from collections.abc import Callable
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes

from report.errors import InputError, suggest

_EXTENDS = re.compile(r"""\{%-?\s*extends\s+["']([^"']+)""")
# A class set loads the same overrides for every student.
_sound: set[int] = set()


def block_names(source: str) -> list[str]:
    return re.findall(r"\{%-?\s*block\s+(\w+)", source)


def parent_of(source: str) -> str | None:
    return parent[1] if (parent := _EXTENDS.search(source)) else None


def declared_chapter(language: str, penalty: str) -> str:
    """The chapter of a problem that has no file of its own."""
    return f'{{% extends "{language}/penalties/{penalty}.md" %}}\n'


def inherited_macros(own: str, bundled: str, bundled_name: str) -> str:
    """What gives a copied file of macros those that a later release added to the original."""
    ours, theirs = (set(re.findall(r"\{%-?\s*macro\s+(\w+)", text)) for text in (bundled, own))
    if block_names(bundled) or not ours - theirs:
        return ""
    taken = "".join(f"{{% set {macro} = bundled_.{macro} %}}" for macro in sorted(ours - theirs))
    return f'{{% import "{bundled_name}" as bundled_ %}}{taken}'


def check_extension(
    environment: Environment, name: str, source: str, read: Callable[[str], str]
) -> None:
    """Of a template that extends another, Jinja2 shows only the blocks that the other has."""
    known, seen, text = list[str](), {name}, source
    while (parent := parent_of(text)) and parent not in seen:
        seen.add(parent)
        known += block_names(text := read(parent))
    if not known or (sound := hash((source, *known))) in _sound:
        return
    for node in environment.parse(source, name).body:
        if isinstance(node, nodes.Block) and node.name not in known:
            message = f"the template that it extends has no block '{node.name}'."
            raise TemplateSyntaxError(f"{message} {suggest(node.name, known)}", node.lineno, name)
        blank = isinstance(node, nodes.Output) and all(
            isinstance(part, nodes.TemplateData) and not part.data.strip() for part in node.nodes
        )
        if isinstance(node, nodes.Output | nodes.CallBlock) and not blank:
            message = "this text is in no block, so it would not be shown. Move it into one."
            raise TemplateSyntaxError(message, node.lineno, name)
    _sound.add(sound)


def merged_words(base: dict[str, Any], changes: dict[str, Any], place: str) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if key not in base:
            raise InputError(f"{place}{key}' is unknown. {suggest(key, base)}")
        if type(value) is not type(base[key]):
            raise InputError(
                f"{place}{key}' must be {'a table' if isinstance(base[key], dict) else 'text'}."
            )
        merged[key] = (
            merged_words(base[key], value, f"{place}{key}.") if isinstance(value, dict) else value
        )
    return merged
