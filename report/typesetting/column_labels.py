"""`[data] labels`: what the reader sees in place of the columns' names."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from report.errors import InputError, suggest
from report.facts.data import DataFacts
from report.settings import INTERCEPT
from report.settings.lab import Lab
from report.typesetting.variables import Deferred, column_labels

# The facts that name a column or a term. So does `name`, but only under `data`.
_NAMING = frozenset(
    {"target", "term", "terms", "column", "columns", "zeros", "grown", "unclear", "numbered"}
)
_QUOTED = r"""'[^']*'|"[^"]*\""""


class Labelled(str):
    """Reads as the label, but compares as the name, so that a template's tests still hold."""

    column: str

    def __eq__(self, other: object) -> bool:
        return self.column == (other.column if isinstance(other, Labelled) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.column)


class ColumnLabels:
    def __init__(self, lab: Lab, columns: Iterable[str], data: DataFacts) -> None:
        """`columns` are all of the table's, used or not."""
        columns = list(columns)
        terms = [term for term in (data["target"], *data["terms"]) if term != INTERCEPT]
        known = dict.fromkeys([*columns, *terms, *(e["column"] for e in data["encoded"])])
        self._labels: dict[str, str] = {}
        for key, label in column_labels(lab).items():
            name = _find(key, known)
            if label and (twin := next((n for n, s in self._labels.items() if s == label), None)):
                message = f"data.labels: '{twin}' and '{name}' are both labelled '{label}'."
                raise InputError(message, f"data.labels.{key}")
            if label:
                self._labels[name] = label
        # Each is matched whole, so that no label lands inside a level or another column's name.
        self._levels = {
            f"{e['column']}={level}": (e["column"], level)
            for e in data["encoded"]
            for level in e["levels"]
        }
        self._columns = set(columns)
        parts = sorted({*columns, *self._levels, *self._labels}, key=len, reverse=True)
        names = "|".join(map(re.escape, parts))
        self._part = re.compile(rf"`({names})`|(?<![\w.])({names})(?![\w(])|{_QUOTED}")

    def applied(self, value: Any, key: str = "", in_data: bool = False) -> Any:
        """A copy of some facts, with every name in them labelled."""
        if isinstance(value, Deferred):
            return Deferred(lambda: self.applied(dict(value)))
        if isinstance(value, dict):
            return {k: self.applied(v, k, in_data or k == "data") for k, v in value.items()}
        if isinstance(value, list) and value and not isinstance(value[0], float):
            return [self.applied(inner, key, in_data) for inner in value]
        if isinstance(value, str) and (key in _NAMING or (in_data and key == "name")):
            labelled = Labelled(value if value == INTERCEPT else self._shown(value))
            labelled.column = value
            return labelled
        return value

    def _shown(self, term: str) -> str:
        if term in self._labels or term in self._columns:
            return self._labels.get(term, term)
        if term in self._levels:
            column, level = self._levels[term]
            return f"{self._shown(column)}={level}"

        def part(match: re.Match[str]) -> str:
            name = match[1] or match[2]
            return self._shown(name) if name and self._shown(name) != name else match[0]

        return self._part.sub(part, term)


def _find(key: str, known: dict[str, None]) -> str:
    """Whatever its case and spacing, as in the other settings."""
    alike = [key] if key in known else [name for name in known if _folded(name) == _folded(key)]
    if len(alike) != 1:
        message = f"data.labels: the table has no column '{key}'. {suggest(key, known)}"
        raise InputError(message, f"data.labels.{key}")
    return alike[0]


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
