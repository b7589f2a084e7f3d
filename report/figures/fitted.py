"""Figures of the fitted model."""

import numpy as np
import seaborn as sns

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
from report.graphics.kinds import WIDTH_MM
from report.graphics.names import name_width


def path(canvas: Canvas, curve: CoefficientPath) -> None:
    """The coefficients along λ, and beside them the validation loss if there is one."""
    chosen, lam = curve["validation"], curve["lam"]
    split = 114 if chosen else WIDTH_MM - 15
    panels = [canvas.axes(14, split - name_width(curve["terms"]), x="lambda", y="coefficient")]
    name_lines(panels[0], lam, curve["coef"], curve["terms"])
    if chosen:
        panels.append(canvas.axes(split + 15, WIDTH_MM - 2, x="lambda", y="validation_loss"))
        panels[1].plot(lam, chosen["loss"], marker="o", markersize=2.2, **line(0))
    for ax in panels:
        log_axis(ax, "x", lam, most_ticks=6)
        ax.set_xlim(lam[0], lam[-1])
        if chosen:
            ax.axvline(chosen["lam"], color=GREY, linewidth=0.7, linestyle="--", clip_on=False)


def quality(canvas: Canvas, data: Quality) -> None:
    roc = canvas.axes(13, 52, top=6, x="false_rate", y="true_rate", title="roc")
    calibration = canvas.axes(68, 107, top=6, x="predicted", y="observed", title="calibration")
    roc.plot(*data["roc"], **line(0))
    calibration.plot(*data["calibration"], marker="o", **line(0))
    for ax in roc, calibration:
        ax.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, linestyle="--", zorder=0)
        ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])

    matrix = canvas.axes(125, 164, top=6, x="predicted_class", y="true_class", title="confusion")
    counts = np.array(data["confusion"])
    shades = sns.light_palette(COLOURS[0], as_cmap=True)
    matrix.pcolormesh(counts, cmap=shades, vmin=0, edgecolors="white", linewidth=1)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if count > 0.65 * counts.max() else INK
        matrix.text(
            column + 0.5,
            row + 0.5,
            f"{count:,}",
            ha="center",
            va="center",
            color=colour,
            fontsize=10,
        )
    classes = [canvas.words[word] for word in ("negative", "positive")]
    matrix.set_xticks([0.5, 1.5], classes)
    matrix.set_yticks([0.5, 1.5], classes, rotation=90, va="center")
    matrix.yaxis.set_label_coords(-0.16, 0.5)
    matrix.invert_yaxis()
    matrix.tick_params(length=0)
    sns.despine(ax=matrix, left=True, bottom=True)
