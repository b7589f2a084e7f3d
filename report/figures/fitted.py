"""Figures of the fitted model."""

from itertools import chain

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes

from report.facts.fitted import CoefficientPath, Quality
from report.figures.canvas import (
    COLOURS,
    GREY,
    INK,
    Canvas,
    line,
    log_axis,
    name_lines,
)
from report.figures.classes import class_panels
from report.graphics.kinds import WIDTH_MM
from report.graphics.names import name_width, shortened


def path(canvas: Canvas, curve: CoefficientPath) -> None:
    """The coefficients along λ, and beside them the validation loss if there is one."""
    chosen, lam = curve["validation"], curve["lam"]
    if by_class := curve.get("panels"):
        others = ["validation_loss"] * bool(chosen)
        panels = [*chain(*class_panels(canvas, lam, by_class, "strength", others))]
    else:
        split = 114 if chosen else WIDTH_MM - 15
        panels = [canvas.axes(14, split - name_width(curve["terms"]), x="lambda", y="coefficient")]
        name_lines(panels[0], lam, curve["coef"], curve["terms"])
        if chosen:
            panels.append(canvas.axes(split + 15, WIDTH_MM - 2, x="lambda", y="validation_loss"))
    if chosen:
        panels[-1].plot(lam, chosen["loss"], marker="o", markersize=2.2, **line(0))
        # The strongest penalties lose so much that the dip would vanish beside them.
        rise, best = np.array(chosen["loss"]) - chosen["least"], int(np.argmin(chosen["loss"]))
        span = max(2.5 * rise[best:].max(), 1.2 * rise[max(0, best - 2)], 1e-3)
        panels[-1].set_ylim(chosen["least"] - span / 8, chosen["least"] + span)
        panels[-1].plot(chosen["lam"], chosen["least"], "o", color=COLOURS[1], clip_on=False)
    for ax in panels:
        log_axis(ax, "x", lam, most_ticks=3 if by_class else 6)
        ax.set_xlim(lam[0], lam[-1])
        if chosen:
            ax.axvline(chosen["lam"], color=GREY, linewidth=0.7, linestyle="--", clip_on=False)


def quality(canvas: Canvas, data: Quality) -> None:
    """ROC, calibration and the confusion matrix. More classes make the matrix larger."""
    words = {"x": "predicted_class", "y": "true_class", "title": "confusion"}
    if each := data.get("classes"):
        names, half = shortened([one["name"] for one in each]), canvas.height / 2
        roc = canvas.axes(13, 48, half + 10, 6, x="false_rate", y="true_rate", title="roc")
        calibration = canvas.axes(
            13, 48, 10, half + 6, x="confidence", y="accuracy", title="calibration"
        )
        for index, one in enumerate(each):
            roc.plot(*one["roc"], label=names[index], **line(index))
        roc.legend(loc="upper left", bbox_to_anchor=(1, 1.1), fontsize=7, handlelength=2)
        matrix = canvas.axes(100, 165, max(22, canvas.height - 71), 6, **words)
        _confusion(matrix, data["confusion"], names, 10 if len(each) < 6 else 65 / len(each))
        matrix.tick_params(axis="x", labelrotation=90)
        matrix.tick_params(labelsize=7 if len(each) > 10 else 7.5)
        matrix.xaxis.set_label_coords(0.5, -18 / 65)
        matrix.yaxis.set_label_coords(-19 / 65, 0.5)
    else:
        roc = canvas.axes(13, 52, top=6, x="false_rate", y="true_rate", title="roc")
        calibration = canvas.axes(68, 107, top=6, x="predicted", y="observed", title="calibration")
        roc.plot(*data["roc"], **line(0))
        matrix = canvas.axes(125, 164, 10, 6, **words)
        _confusion(
            matrix, data["confusion"], [canvas.words["negative"], canvas.words["positive"]], 10
        )
        for label in matrix.get_yticklabels():
            label.set(rotation=90, va="center")
        matrix.yaxis.set_label_coords(-0.16, 0.5)
    calibration.plot(*data["calibration"], marker="o", **line(0))
    for ax in roc, calibration:
        ax.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, linestyle="--", zorder=0)
        ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])


def _confusion(ax: Axes, confusion: list[list[int]], names: list[str], size: float) -> None:
    counts = np.array(confusion)
    shades = sns.light_palette(COLOURS[0], as_cmap=True)
    ax.pcolormesh(counts, cmap=shades, vmin=0, edgecolors="white", linewidth=1)
    for (row, column), count in np.ndenumerate(counts):
        # Among many classes, the shades say more than a field of zeros and small print would.
        if size >= 5 and (count or len(counts) < 6):
            colour = "white" if count > 0.65 * counts.max() else INK
            place = column + 0.5, row + 0.5
            ax.text(*place, f"{count:,}", ha="center", va="center", color=colour, fontsize=size)
    ax.set_xticks(np.arange(len(names)) + 0.5, names)
    ax.set_yticks(np.arange(len(names)) + 0.5, names)
    ax.invert_yaxis()
    ax.tick_params(length=0)
    sns.despine(ax=ax, left=True, bottom=True)
