"""The HTML's interactive figures: their data, and the scripts that draw it. Print has none."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from html import escape
from typing import Any, Literal, TypedDict

import msgspec
from markupsafe import Markup

from report.errors import suggest
from report.facts.core import TraceFacts
from report.facts.fitted import CoefficientPath, Sweep
from report.facts.methods import Runner, Steps
from report.graphics.names import renamed
from report.settings import INTERCEPT
from report.typesetting.embedding import FONTS
from report.typesetting.environment import not_data
from report.typesetting.fragments import Fragments
from report.typesetting.sources import Sources


class _Iterations(TypedDict):
    names: list[str]  # of the method behind each trace
    traces: list[TraceFacts]
    total: int  # terms, shown or not
    tied: bool


class _Path(TypedDict):
    penalty: Literal["ridge", "lasso"]
    path: CoefficientPath
    total: int


class _Race(TypedDict):
    problem: str
    runners: list[Runner]


class _Races(TypedDict):
    races: list[_Race]


class _Steps(TypedDict):
    steps: Steps
    held: bool  # whether there are other coefficients


class _Threshold(TypedDict):
    sweeps: list[Sweep]
    classes: list[str]
    fewest: int


# What each script under templates/explorers/ takes.
_KINDS: dict[str, Any] = {
    "iterations": _Iterations, "path": _Path, "race": _Races, "steps": _Steps,
    "threshold": _Threshold,
}  # fmt: skip
_SCRIPTS = ("elements", "chart", "controls", "panel", "series", *_KINDS)
# Words that the explorers share with the tables and the figures beside them.
_BORROWED = {
    "table": ("threshold", "sensitivity", "specificity", "accuracy", "rounding"),
    "figure": (
        "coefficient", "cost", "gap", "optimum", "passes", "lambda", "validation_loss",
        "true_rate", "false_rate", "confusion", "predicted_class", "true_class", "fixed",
        "unit_length", "minibatch", "stochastic", "accelerated", "newton", "subgradient", "ista",
        "fista",
    ),
}  # fmt: skip
# The scripts write these, so the embedded fonts need them.
_SIGNS = "0123456789−–×%=/L"
_OPENING = '<div class="explorer'


class Explorers:
    def __init__(self, fragments: Fragments, words: dict[str, Any]) -> None:
        self._fragments, self._intercept = fragments, words["intercept"]
        self._words = {key: words[group][key] for group in _BORROWED for key in _BORROWED[group]}
        self._words |= words["explorer"] | {"signs": _SIGNS}

    def functions(self) -> dict[str, Callable[..., Markup]]:
        return {"explore": self.explore, "explorer": self.explorer}

    def explore(self, kind: str, **data: Any) -> Markup:
        """One of the built-in explorers."""
        if kind not in _KINDS:
            raise ValueError(f"there is no explorer '{kind}'. {suggest(str(kind), _KINDS)}")
        try:
            content = msgspec.convert(_plain(data), _KINDS[kind])
        except msgspec.ValidationError as error:
            raise ValueError(f"the explorer '{kind}' cannot show this data: {error}") from None
        return self._element("-panel", content | {"kind": kind})

    def explorer(
        self, axis: str, positions: list[float], terms: list[str], coef: Any, cost: Any
    ) -> Markup:
        """A slider over any series. Copies of explorer.js read this very element."""
        words = self._words
        axes = [name for name in words if f"{name}_cost" in words]
        if axis not in axes:
            raise ValueError(f"the explorer has no axis '{axis}'. {suggest(str(axis), axes)}")
        _check_series(positions, terms, coef, cost)
        content = {
            "kind": "series", "axis": words[axis], "costName": words[f"{axis}_cost"],
            "hint": words["hint"], "positions": positions, "terms": terms, "coef": coef,
            "cost": cost,
        }  # fmt: skip
        return self._element("", _plain(content))

    def _element(self, suffix: str, content: dict[str, Any]) -> Markup:
        shown = self._shown(content) | {"words": self._words}
        data = escape(json.dumps(shown, ensure_ascii=False, separators=(",", ":")))
        return self._fragments.block(f'{_OPENING}{suffix}" hidden data-trace="{data}"></div>', "")

    def _shown(self, value: Any, key: str = "") -> Any:
        if isinstance(value, float):  # seven digits are as many as the reader is shown
            return float(f"{value:.7g}") if math.isfinite(value) else None
        if isinstance(value, list):
            return [self._shown(inner, key) for inner in value]
        if isinstance(value, dict):
            return {name: self._shown(inner, name) for name, inner in value.items()}
        if isinstance(value, str):
            text = renamed(value, INTERCEPT, self._intercept) if key == "terms" else value
            return self._fragments.printable(text)
        return value


def equipped(page: str, sources: Sources) -> str:
    """Explorers bring their own style and scripts, so they work under any copy of page.html."""
    if _OPENING not in page:
        return page
    code = "\n".join(sources.text(f"explorers/{name}.js") for name in _SCRIPTS)
    page = page.replace(_OPENING, f'<script>"use strict";{{\n{code}}}</script>{_OPENING}', 1)
    return page.replace(FONTS, f"{FONTS}\n{sources.text('explorer.css')}", 1)


def _plain(data: Any) -> Any:
    return json.loads(json.dumps(data, default=not_data))


def _check_series(positions: Any, terms: Any, coef: Any, cost: Any) -> None:
    """The script would fail in the reader's browser, and the slider stay hidden."""
    shape = tuple[list[float], list[str], list[list[float | None]], list[float | None]]
    with suppress(msgspec.ValidationError):
        msgspec.convert(_plain([positions, terms, coef, cost]), shape)
        if len(positions) == len(coef) == len(cost) and set(map(len, coef)) == {len(terms)}:
            return
    raise ValueError(
        "the explorer needs, for each position, a cost and a list with one number for each term"
    )
