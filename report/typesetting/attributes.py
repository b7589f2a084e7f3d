"""Pandoc's `{#label .class key="value"}`, and the prefixes that Quarto gives to labels."""

import re
from typing import NamedTuple

from report.typesetting.code_spans import literal

STATEMENTS = {
    "thm": "theorem", "lem": "lemma", "prp": "proposition", "cor": "corollary",
    "cnj": "conjecture", "def": "definition", "exm": "example", "exr": "exercise",
    "sol": "solution", "rem": "remark",
}  # fmt: skip
PREFIXES = STATEMENTS | {
    "fig": "figure", "tbl": "table", "eq": "equation", "sec": "section", "lst": "listing",
}  # fmt: skip
VALUE = r"\{\{[^{}\n]*\}\}"  # of Jinja2, so that a chapter can build its labels
BRACES = rf"""\{{(?![{{%])(?:"[^"\n]*"|{VALUE}|[^{{}}"\n])*+\}}"""
_ATTRIBUTE = re.compile(
    rf"""\s*(?: \#(?P<label>(?:{VALUE}|[\w:.-])+) | \.(?P<style>[\w-]+) | (?P<minus>-)(?!\S)
    | (?P<key>[\w-]+)=(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)'|(?P<bare>[^\s"']+)) ),?\s*""",
    re.VERBOSE,
)


class Attributes(NamedTuple):
    label: str
    classes: list[str]
    values: dict[str, str]


def parse_attributes(braces: str) -> Attributes:
    """Raises ValueError if anything in the braces is no attribute."""
    label, classes, values = "", [], {}
    rest = braces[1:-1].strip()
    while rest:
        if not (found := _ATTRIBUTE.match(rest)):
            raise ValueError(f"""'{rest[:30]}' is none of #label, .class and key="value\"""")
        if found["key"]:
            values[found["key"]] = found["double"] or found["single"] or found["bare"] or ""
        elif found["label"]:
            label = found["label"]
        else:
            classes.append(found["style"] or "unnumbered")
        rest = rest[found.end() :]
    return Attributes(label, classes, values)


def kind_of(label: str) -> str | None:
    prefix, hyphen, _ = label.partition("-")
    return PREFIXES.get(prefix) if hyphen else None


def expression(text: str) -> str:
    """Jinja2's expression for a text with values in it."""
    parts = re.split(f"({VALUE})", text)
    return " ~ ".join(f"({p[2:-2]})" if i % 2 else literal(p) for i, p in enumerate(parts))
