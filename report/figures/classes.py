"""The layouts that more than two classes need: a panel for each, and names on a matrix."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from report.facts.core import Panel
from report.figures.canvas import PALE, Canvas, line
from report.graphics.kinds import WIDTH_MM
from report.graphics.names import PANEL_HEIGHT, labels, legend_height, panel_columns, wrapped


def class_panels(
    canvas: Canvas, x: ArrayLike, panels: Sequence[Panel], x_word: str, others: Sequence[str]
) -> tuple[list[Axes], list[Axes]]:
    """The classes' coefficients on one scale, then an empty panel for each title in `others`."""
    names = [canvas.term(term) for term in panels[0]["terms"]]
    count, legend = len(panels) + len(others), legend_height(names)
    columns = panel_columns(count)
    rows = -(-count // columns)
    width, height = WIDTH_MM / columns, min(PANEL_HEIGHT, (canvas.height - legend) / rows)
    axes = []
    for at in range(count):
        left, top = at % columns * width, at // columns * height
        bottom = canvas.height - top - height + 9
        axes.append(canvas.axes(left + 11, left + width - 3, bottom, top + 8, x=x_word))
    for ax, panel in zip(axes, panels, strict=False):
        for index, column in enumerate(np.transpose(panel["coef"])):
            ax.plot(x, column, **line(index))
        ax.set_title(wrapped(panel["name"], int(width / 2)), linespacing=1.0)
    low, high = np.transpose([ax.get_ylim() for ax in axes[: len(panels)]])
    for ax in axes[: len(panels)]:
        ax.set_ylim(low.min(), high.max())
        ax.axhline(0, color=PALE, linewidth=0.6, zorder=0)
    for ax, word in zip(axes[len(panels) :], others, strict=True):
        ax.set_title(canvas.words[word])
    canvas.figure.legend(
        axes[0].lines[: len(names)], labels(names), loc="lower center", ncols=3, borderaxespad=0
    )
    return axes[: len(panels)], axes[len(panels) :]
