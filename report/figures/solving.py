"""Figures of methods at work."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from report.facts.core import TraceFacts
from report.facts.methods import Contour, Race
from report.facts.pitfalls import Stall
from report.figures.canvas import (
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
    """The coefficients, the cost and the step size."""
    k = trace["k"]
    if panels := trace.get("panels"):
        coefficients, (cost, step) = class_panels(canvas, k, panels, "iteration", ("cost", "step"))
        for ax in *coefficients, cost, step:
            iteration_axis(ax, k[-1], sparse=True)
    else:
        cost, step = _beside_named_lines(canvas, trace)
    dots: dict[str, Any] = {
        "marker": "o",
        "markersize": 2.2,
        "markevery": slice(10),
        "clip_on": False,
    }
    cost.plot(k, trace["cost"], **line(0), **dots)
    step.plot(k, trace["step"], **line(0), **dots)
    log_axis(step, "y", trace["step"], most_ticks=3)


def _beside_named_lines(canvas: Canvas, trace: TraceFacts) -> tuple[Axes, Axes]:
    """Draws the coefficients on the left, and gives two panels on the right."""
    k, names = trace["k"], [canvas.term(name) for name in trace["terms"]]
    split, middle = 112, (canvas.height + 6) / 2
    coefficients = canvas.axes(14, split - name_width(names), x="iteration", y="coefficient")
    cost = canvas.axes(split + 16, WIDTH_MM - 2, bottom=middle + 2.5, y="cost")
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
    height = canvas.height
    for left, entry in zip((15, 99) if len(races) > 1 else (55,), races, strict=True):
        ax = canvas.axes(left, left + 64, bottom=23, top=6, x="passes", y="gap")
        ax.set_title(canvas.words["problem"].replace("{}", entry["problem"]))
        values = []
        for index, runner in enumerate(entry["runners"]):
            style: dict[str, Any] = line(index) | {
                "marker": MARKERS[index],
                "markevery": (index % 2 * 0.06, 0.14),
            }
            if runner["name"] == "newton":
                style["markevery"] = 1
            ax.plot(runner["passes"], runner["gaps"], label=canvas.words[runner["name"]], **style)
            values += runner["gaps"]
            if runner["bound"] and runner["name"] != "unit_length":
                passes = runner["passes"][1:]
                ax.plot(passes, runner["bound"][: len(passes)], linewidth=0.5, **line(index))
                values += runner["bound"]
        log_axis(ax, "y", values)
        ax.legend(
            loc="upper center",
            bbox_to_anchor=(0.46, -9.5 / (height - 29)),
            ncols=2,
            columnspacing=1,
        )


def contour(canvas: Canvas, data: Contour) -> None:
    # The grid is 27 by 19 units, and a gradient looks perpendicular only on equal scales.
    ax = canvas.axes(30, 30 + min(95, (canvas.height - 14) * 27 / 19))
    heights = np.array(data["heights"])
    levels = heights.min() + np.ptp(heights) * np.linspace(0.06, 0.95, 11) ** 2
    ax.contour(data["x"], data["y"], heights, levels, colors=PALE, linewidths=0.6)
    for index, path in enumerate(data["paths"]):
        label = canvas.words[path["name"]]
        ax.plot(*np.transpose(path["points"]), marker=MARKERS[index], label=label, **line(index))
    ax.plot(
        *data["optimum"],
        "*",
        color="white",
        markeredgecolor=INK,
        markersize=9,
        label=canvas.words["optimum"],
    )
    x_name, y_name = (canvas.term(name) for name in data["terms"])
    ax.set(xlim=(data["x"][0], data["x"][-1]), ylim=(data["y"][0], data["y"][-1]))
    ax.set(xlabel=wrapped(x_name, 30).replace("\n", ""), ylabel=wrapped(y_name))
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
        ax.legend(loc="upper right", borderaxespad=0)
