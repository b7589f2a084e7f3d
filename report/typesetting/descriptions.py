"""The alternative text of a built-in figure, from the data that it is drawn from."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from report.facts.core import TraceFacts
from report.facts.fitted import CoefficientPath, Quality
from report.facts.methods import Contour, Race
from report.facts.pictures import Conditioning, Correlations, Curves, Distributions, Search
from report.facts.pitfalls import Stall
from report.graphics.names import renamed
from report.settings import INTERCEPT
from report.typesetting import numbers

# Each is a key of [description] in words.toml, with the values of its {names}.
Sentences = Iterator[tuple[str, dict[str, Any]]]
Words = dict[str, str]
_MOST_NAMES = 10


def describe(kind: str, data: Any, words: dict[str, Any]) -> str:
    def spelt(value: Any) -> str:
        if isinstance(value, list):
            left = len(value) - _MOST_NAMES
            rest = " " + words["others"].replace("{}", str(left)) if left > 0 else ""
            return ", ".join(map(spelt, value[:_MOST_NAMES])) + rest
        if isinstance(value, str):
            return renamed(value, INTERCEPT, words["intercept"])
        number = numbers.count(value) if isinstance(value, int) else numbers.significant(value, 4)
        return number.text

    def filled(key: str, values: dict[str, Any]) -> str:
        # In one pass, since a column may itself be named {x}.
        return re.sub(
            r"\{(\w+)\}",
            lambda name: spelt(values[name[1]]) if name[1] in values else name[0],
            words["description"][key],
        )

    told = _FROM_DATA[kind](data, words["figure"]) if kind in _FROM_DATA else [(kind, {})]
    return " ".join(filled(*sentence) for sentence in told)


def _distributions(data: Distributions, words: Words) -> Sentences:
    terms = [feature["term"] for feature in data["features"]]
    yield "distributions", {"terms": terms, "classes": data["classes"]}


def _correlations(data: Correlations, words: Words) -> Sentences:
    terms, matrix = data["terms"], data["matrix"]
    pairs = ((matrix[i][j], terms[j], terms[i]) for i in range(len(terms)) for j in range(i))
    r, first, second = max(pairs, key=lambda pair: abs(pair[0]))
    yield "correlations", {"terms": terms, "first": first, "second": second, "r": round(r, 2)}


def _curves(data: Curves, words: Words) -> Sentences:
    panels = [*data["by_odds"], *data["by_feature"]]
    titles = [one["term"] or one["label"] or words["all_features"] for one in panels]
    miss = max(abs(a - b) for p in panels for a, b in zip(p["observed"], p["fitted"], strict=True))
    yield "curves", {"panels": titles, "miss": round(miss, 2)}


def _conditioning(data: Conditioning, words: Words) -> Sentences:
    standard, raw = data["standard"]["gaps"], data["raw"]["gaps"]
    yield "conditioning", {"first": standard[0], "standard": standard[-1], "raw": raw[-1]}


def _search(data: Search, words: Words) -> Sentences:
    (step, value), *rejected = data["tried"]
    yield "search", {"step": step, "first": data["values"][0], "last": value}
    if rejected:
        yield "search_rejected", {"steps": [step for step, _ in rejected]}


def _convergence(trace: TraceFacts, words: Words) -> Sentences:
    yield "convergence", {"k": trace["k"][-1]}
    gap = trace.get("gap")
    key, curve = ("convergence_gap", gap) if gap else ("convergence_cost", trace["cost"])
    yield key, {"first": curve[0], "last": curve[-1]}
    yield from _largest(trace)


def _largest(run: TraceFacts | CoefficientPath) -> Sentences:
    """Of the coefficients at the right edge of the figure."""

    def ends(terms: Sequence[str], coef: list[list[float]]) -> Iterable[tuple[float, str]]:
        return zip(coef[-1], terms, strict=True)

    if panels := run.get("panels"):
        found = ((*end, p["name"]) for p in panels for end in ends(p["terms"], p["coef"]))
    else:
        found = ((*end, "") for end in ends(run["terms"], run["coef"]))
    value, term, label = max(found, key=lambda end: abs(end[0]))
    key = "largest_in_class" if panels else "largest"
    yield key, {"term": term, "value": value, "class": label}


def _race(races: list[Race], words: Words) -> Sentences:
    yield "race", {}
    for race in races:
        ranked = sorted(race["runners"], key=lambda runner: runner["gaps"][-1])
        methods = [words[runner["name"]] for runner in ranked]
        yield "race_order", {"problem": race["problem"], "methods": methods}


def _contour(data: Contour, words: Words) -> Sentences:
    (x, y), (at_x, at_y) = data["terms"], data["optimum"]
    methods = [words.get(path["name"], path["name"]) for path in data["paths"]]
    yield "contour", {"x": x, "y": y, "at_x": at_x, "at_y": at_y, "methods": methods}


def _stalls(mistakes: list[Stall], words: Words) -> Sentences:
    for m in mistakes:
        ends = {"wrong": m["wrong"]["curve"][-1], "right": m["right"]["curve"][-1]}
        yield "stalls_gradient" if m["smooth"] else "stalls_gap", {"problem": m["problem"], **ends}


def _path(path: CoefficientPath, words: Words) -> Sentences:
    yield "path", {"first": path["lam"][0], "last": path["lam"][-1]}
    yield from _largest(path)
    if chosen := path["validation"]:
        yield "path_validation", {"lam": chosen["lam"], "loss": chosen["least"]}


def _quality(data: Quality, words: Words) -> Sentences:
    matrix = data["confusion"]
    right = sum(row[at] for at, row in enumerate(matrix))
    key = "quality_classes" if data.get("classes") else "quality"
    yield key, {"auc": round(data["auc"], 3), "right": right, "rows": sum(map(sum, matrix))}


_FROM_DATA: dict[str, Callable[[Any, Words], Sentences]] = {
    "distributions": _distributions,
    "correlations": _correlations,
    "curves": _curves,
    "conditioning": _conditioning,
    "search": _search,
    "convergence": _convergence,
    "race": _race,
    "contour": _contour,
    "stalls": _stalls,
    "path": _path,
    "quality": _quality,
}
