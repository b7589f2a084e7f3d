"""The layout that more than two classes need: a panel of coefficients for each."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from report.facts.core import Panel
from report.figures.canvas import PALE, Canvas, line
from report.graphics.names import labels, legend_height


def class_panels(
    canvas: Canvas, x: ArrayLike, panels: Sequence[Panel], x_word: str, others: Sequence[str]
) -> tuple[list[Axes], list[Axes]]:
    """The classes' coefficients on one scale, then an empty panel for each title in `others`."""
    names = [canvas.term(term) for term in panels[0]["terms"]]
    titles = [*(panel["name"] for panel in panels), *(canvas.words[word] for word in others)]
    axes = canvas.grid(titles, legend_height(names), left=11, below=9)
    for ax in axes:
        ax.set_xlabel(canvas.words[x_word])
    for ax, panel in zip(axes, panels, strict=False):
        for index, column in enumerate(np.transpose(panel["coef"])):
            ax.plot(x, column, **line(index))
    low, high = np.transpose([ax.get_ylim() for ax in axes[: len(panels)]])
    for ax in axes[: len(panels)]:
        ax.set_ylim(low.min(), high.max())
        ax.axhline(0, color=PALE, linewidth=0.6, zorder=0)
    canvas.figure.legend(
        axes[0].lines[: len(names)], labels(names), loc="lower center", ncols=3, borderaxespad=0
    )
    return axes[: len(panels)], axes[len(panels) :]
