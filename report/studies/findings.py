"""The result of a study, and its conversion to JSON values."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

Facts = dict[str, Any]


@dataclass(frozen=True)
class Findings:
    facts: Facts
    tables: dict[str, str] = field(default_factory=dict)  # CSV text, by file name


def plain(value: Any) -> Any:
    """The same value as the cache would give back: lists, dicts and Python numbers."""
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner) for inner in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
