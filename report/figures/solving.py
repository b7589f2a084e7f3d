"""Figures of methods at work."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from report.facts.core import TraceFacts
from report.facts.methods import Contour, Race
from report.facts.pictures import Conditioning, Search
from report.facts.pitfalls import Stall
from report.figures.canvas import (
    COLOURS,
    GREY,
    INK,
    MARKERS,
    PALE,
    Canvas,
    iteration_axis,
    line,
    log_axis,
    name_lines,
)
from report.figures.classes import class_panels
from report.graphics.kinds import WIDTH_MM
from report.graphics.names import name_width, wrapped


def convergence(canvas: Canvas, trace: TraceFacts) -> None:
    """The coefficients, the gap and the step size. Without an optimum there is only the cost."""
    k, gap = trace["k"], trace.get("gap")
    measure = "gap" if gap else "cost"
    if panels := trace.get("panels"):
        coefficients, (cost, step) = class_panels(canvas, k, panels, "iteration", (measure, "step"))
        for ax in *coefficients, cost, step:
            iteration_axis(ax, k[-1], sparse=True)
    else:
        cost, step = _beside_named_lines(canvas, trace, measure)
    dots: dict[str, Any] = {
        "marker": "o",
        "markersize": 2.2,
        "markevery": slice(10),
        "clip_on": False,
    }
    cost.plot(k, gap or trace["cost"], **line(0), **dots)
    if gap:
        log_axis(cost, "y", gap, most_ticks=3)
    step.plot(k, trace["step"], **line(0), **dots)
    log_axis(step, "y", trace["step"], most_ticks=3)


def _beside_named_lines(canvas: Canvas, trace: TraceFacts, measure: str) -> tuple[Axes, Axes]:
    """Draws the coefficients on the left, and gives two panels on the right."""
    k, names = trace["k"], [canvas.term(name) for name in trace["terms"]]
    split, middle = 112, (canvas.height + 6) / 2
    coefficients = canvas.axes(14, split - name_width(names), x="iteration", y="coefficient")
    cost = canvas.axes(split + 16, WIDTH_MM - 2, bottom=middle + 2.5, y=measure)
    step = canvas.axes(
        split + 16, WIDTH_MM - 2, top=canvas.height - middle + 2.5, x="iteration", y="step"
    )
    for ax in cost, step:
        ax.yaxis.set_label_coords(-0.33, 0.5)
    for ax in coefficients, cost, step:
        iteration_axis(ax, k[-1])
    name_lines(coefficients, k, trace["coef"], names)
    return cost, step


def race(canvas: Canvas, races: list[Race]) -> None:
    """A panel for each method, with its rivals in grey."""
    entries = [(entry, runner) for entry in races for runner in entry["runners"]]
    titles = [f"{entry['problem']}: {canvas.words[runner['name']]}" for entry, runner in entries]
    panels = canvas.grid(titles, 7.5, left=13, below=2)
    last = max(runner["passes"][-1] for _, runner in entries)
    for at, (ax, (entry, runner)) in enumerate(zip(panels, entries, strict=True)):
        for rival in entry["runners"]:
            ax.plot(rival["passes"], rival["gaps"], color=PALE, linewidth=0.6)
        if runner["bound"] and runner["name"] != "unit_length":
            passes = runner["passes"][1:]
            ax.plot(passes, runner["bound"][: len(passes)], linewidth=0.8, **line(1))
        ax.plot(runner["passes"], runner["gaps"], **line(0))
        gaps = np.concatenate([rival["gaps"] for rival in entry["runners"]])
        # Down to rounding error, the slower methods would all look flat.
        log_axis(ax, "y", [10 * gaps.max(), max(gaps.min(), 1e-8 * gaps.max())], most_ticks=4)
        if at % 3 == 0:
            ax.set_ylabel(canvas.words["gap"])
            ax.yaxis.set_label_coords(-0.24, 0.5)
        if at >= len(panels) - 3:
            ax.set_xlabel(canvas.words["passes"])
        ax.tick_params(labelbottom=at >= len(panels) - 3)
        ax.set_xlim(0, last)


def contour(canvas: Canvas, data: Contour) -> None:
    """A panel for each path."""
    heights, paths = np.array(data["heights"]), data["paths"]
    levels = heights.min() + np.ptp(heights) * np.linspace(0.06, 0.95, 8) ** 2
    x_name, y_name = (canvas.term(name) for name in data["terms"])
    rows = -(-len(paths) // 2)
    tall = (canvas.height - 9) / rows - 7
    # The grid is 27 by 19 units, and a gradient looks perpendicular only on equal scales.
    wide = min(66, tall * 27 / 19)
    for at, path in enumerate(paths):
        left, top = WIDTH_MM / 2 + (8 if at % 2 else 2 - wide), at // 2 * (tall + 7) + 5
        ax = canvas.axes(left, left + wide, canvas.height - top - tall, top, title=path["name"])
        ax.contour(data["x"], data["y"], heights, levels, colors=PALE, linewidths=0.6)
        ax.plot(*np.transpose(path["points"]), marker="o", markersize=2.4, linewidth=0.8, **line(0))
        ax.plot(*data["optimum"], "+", color=COLOURS[1], markersize=8, markeredgewidth=1.1)
        ax.set(xlim=(data["x"][0], data["x"][-1]), ylim=(data["y"][0], data["y"][-1]))
        lowest, first = at // 2 == rows - 1, at % 2 == 0
        ax.tick_params(labelbottom=lowest, labelleft=first)
        ax.set(xlabel=wrapped(x_name, 13).replace("\n", "") * lowest)
        ax.set(ylabel=wrapped(y_name, 16) * first)


def search(canvas: Canvas, data: Search) -> None:
    ax = canvas.axes(24, 114, x="step", y="cost")
    ax.yaxis.set_label_coords(-14 / 90, 0.5)
    t, words = data["t"], canvas.words
    ax.plot(t, data["values"], label="f(β − tg)", **line(0))
    ax.plot(t, data["armijo"], label=words["armijo"], **line(1))
    accepted, *rejected = data["tried"]
    if rejected:
        ax.plot(*np.transpose(rejected), "x", color=INK, markersize=5, label=words["rejected"])
    ax.plot(*accepted, "o", color=INK, markersize=5, label=words["accepted"])
    if data["limit"] < t[-1]:
        ax.axvline(data["limit"], color=GREY, linewidth=0.7, linestyle=":", label="2/L")
    low, high = min(data["values"]), max(data["values"])
    ax.set(xlim=(0, t[-1]), ylim=(low - 0.35 * (high - low), high + 0.05 * (high - low)))
    ax.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))


def conditioning(canvas: Canvas, data: Conditioning) -> None:
    ax = canvas.axes(24, 114, top=2, x="iteration", y="gap")
    for index, (word, run) in enumerate((("standard", data["standard"]), ("raw", data["raw"]))):
        ax.plot(run["gaps"], label=canvas.words[word], **line(index))
    gaps = data["standard"]["gaps"]
    rate = gaps[0] * max(0, 1 - 1 / data["standard"]["ratio"]) ** np.arange(len(gaps))
    ax.plot(rate, color=GREY, linewidth=0.8, linestyle=":", label=canvas.words["rate"])
    log_axis(ax, "y", gaps + data["raw"]["gaps"])
    ax.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))


def stalls(canvas: Canvas, mistakes: list[Stall]) -> None:
    panels = canvas.row(
        *(
            {
                "x": "iteration",
                "y": "gradient_norm" if m["smooth"] else "best_gap",
                "title": "problem",
            }
            for m in mistakes
        ),
        inset=35 * (len(mistakes) == 1),
    )
    for ax, mistake in zip(panels, mistakes, strict=True):
        ax.set_title(canvas.words["problem"].replace("{}", mistake["problem"]))
        curves = {"remedy": mistake["right"]["curve"], "recipe": mistake["wrong"]["curve"]}
        for index, (word, curve) in enumerate(curves.items()):
            end: dict[str, Any] = {"marker": MARKERS[index], "markevery": [len(curve) - 1]}
            ax.plot(curve, label=canvas.words[word], **line(index), **end)
        log_axis(ax, "y", [value for curve in curves.values() for value in curve], most_ticks=4)
        ax.legend(loc="best", borderaxespad=0)
