"""Figures of the data."""

from string import ascii_lowercase

import numpy as np
import seaborn as sns

from report.facts.pictures import Correlations, Curves, Distributions
from report.figures.canvas import COLOURS, INK, Canvas, line
from report.graphics.kinds import WIDTH_MM
from report.graphics.names import labels, legend_height
from solvers.losses.logistic import sigmoid


def distributions(canvas: Canvas, data: Distributions) -> None:
    features, classes = data["features"], data["classes"]
    panels = canvas.grid([f["term"] for f in features], legend_height(classes), left=4, below=5)
    for ax, feature in zip(panels, features, strict=True):
        ax.set(yticks=[], xlabel=" ", ylabel=" ")  # or seaborn would make every tick, each time
        for index, bins in enumerate(feature["by_class"]):
            edges = bins["edges"]
            sns.histplot(
                x=np.convolve(edges, [0.5, 0.5], "valid"), weights=bins["counts"], bins=edges,
                stat="density", element="step", fill=False, linewidth=1, ax=ax, **line(index),
            )  # fmt: skip
        ax.set(xlabel="", ylabel="", ylim=(0, None))
        if ax.dataLim.width <= 2 and set(feature["by_class"][0]["edges"]) <= {-0.5, 0.5, 1.5}:
            ax.set(xticks=[0, 1], xlim=(-0.6, 1.6))
        sns.despine(ax=ax, left=True)
    keys = [panels[0].plot([], [], **line(index))[0] for index in range(len(classes))]
    canvas.figure.legend(keys, labels(classes), loc="lower center", ncols=3, borderaxespad=0)


def correlations(canvas: Canvas, data: Correlations) -> None:
    """Below the diagonal. Columns go by letters: numbers would be taken for the j of βj."""
    names, matrix = labels(data["terms"]), np.array(data["matrix"])
    count = len(names)
    half = 6 * count
    ax = canvas.axes(WIDTH_MM / 2 - half + 15, WIDTH_MM / 2 + half + 15, 5, 1)
    shades = sns.diverging_palette(30, 240, as_cmap=True)
    lower = np.ma.masked_where(~np.tri(count, dtype=bool), matrix)
    ax.pcolormesh(lower, cmap=shades, vmin=-1, vmax=1, edgecolors="white", linewidth=1)
    for row, column in zip(*np.tril_indices(count), strict=True):
        r = matrix[row, column]
        text, colour = f"{r:z.2f}".replace("-", "−"), "white" if abs(r) > 0.7 else INK
        ax.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour, fontsize=7.5)
    places, letters = np.arange(count) + 0.5, [f"({c})" for c in ascii_lowercase[:count]]
    ax.set_xticks(places, letters)
    ax.set_yticks(
        places, [" ".join(row) for row in zip(names, letters, strict=True)], linespacing=0.95
    )
    ax.invert_yaxis()
    ax.tick_params(length=0)
    sns.despine(ax=ax, left=True, bottom=True)


def curves(canvas: Canvas, data: Curves) -> None:
    """The observed share of a class in each bin, and the probability that was fitted."""
    each = [*data["by_odds"], *data["by_feature"]]
    titles = [one["term"] or one["label"] or canvas.words["all_features"] for one in each]
    panels = canvas.grid(titles, 6, left=9, below=9)
    for ax, one in zip(panels, each, strict=True):
        if one in data["by_odds"]:
            odds = np.linspace(min(one["x"]) - 0.5, max(one["x"]) + 0.5, 50)
            ax.plot(odds, sigmoid(odds), **line(0))
            ax.set_xlabel(canvas.words["log_odds"])
        else:
            ax.plot(one["x"], one["fitted"], **line(0))
            ax.set_xlabel(canvas.words["original_units"])
        ax.plot(one["x"], one["observed"], "o", color=COLOURS[1], clip_on=False)
        ax.set(ylim=(-0.03, 1.03), yticks=[0, 0.5, 1])
    words = [canvas.words["fitted"], canvas.words["share"]]
    canvas.figure.legend(panels[0].lines, words, loc="lower center", ncols=2, borderaxespad=0)
