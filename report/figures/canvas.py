"""A figure as wide as the text, and the pieces that all figures share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from report.graphics.kinds import WIDTH_MM
from report.graphics.names import labels as name_labels
from report.graphics.names import panel_columns, renamed, wrapped
from report.settings import INTERCEPT

INK, GREY, PALE = "#1d2733", "#7a8591", "#c9d0d8"
_PALETTE = sns.color_palette("colorblind").as_hex()
# Without the pale yellow, and with the most distinct first.
COLOURS = [
    _PALETTE[0],
    _PALETTE[3],
    _PALETTE[2],
    INK,
    _PALETTE[1],
    _PALETTE[4],
    _PALETTE[9],
    _PALETTE[5],
    GREY,
]
_DASHES = ["-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2))]
MARKERS = "os^DvP"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def line(index: int) -> dict[str, Any]:
    """Series differ in dashes as well as in colour, for greyscale and for colour-blind readers."""
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": _DASHES[index % len(_DASHES)]}


class Canvas:
    """Positions are in millimetres. A layout engine would double the time of each figure."""

    def __init__(self, height: float, words: dict[str, str]) -> None:
        self.height, self.words = height, words
        self.figure = Figure((WIDTH_MM / 25.4, height / 25.4))

    def axes(
        self, left: float, right: float, bottom: float = 10, top: float = 4, **labels: str
    ) -> Axes:
        """`bottom` and `top` are margins; a factor such as 1e6 goes in the top one.

        `x`, `y` and `title` are keys of the words.
        """
        width, height = right - left, self.height - bottom - top
        box = left / WIDTH_MM, bottom / self.height, width / WIDTH_MM, height / self.height
        ax = self.figure.add_axes(box)
        texts = {name: self.words[key] for name, key in labels.items()}
        ax.set(xlabel=texts.get("x"), ylabel=texts.get("y"), title=texts.get("title"))
        ax.xaxis.set_label_coords(0.5, -5.4 / height)
        ax.yaxis.set_label_coords(-(9 if "title" in labels else 10.5) / width, 0.5)
        for axis, length in (ax.xaxis, width / 14), (ax.yaxis, height / 7):
            axis.set_major_locator(MaxNLocator(int(np.clip(length, 3, 7)), steps=[1, 2, 5, 10]))
        return ax

    def row(self, *panels: dict[str, Any], inset: float = 0) -> list[Axes]:
        """Panels of equal width, side by side."""
        share = (WIDTH_MM - 2 * inset) / len(panels)
        return [
            self.axes(
                inset + i * share + 14,
                inset + (i + 1) * share - 3,
                top=6 if "title" in labels else 2,
                **labels,
            )
            for i, labels in enumerate(panels)
        ]

    def grid(self, titles: Sequence[str], legend: float, left: float, below: float) -> list[Axes]:
        """Titled panels in rows, above room for a legend. `left` and `below` are their margins."""
        columns = panel_columns(len(titles))
        width = WIDTH_MM / columns
        height = (self.height - legend) / -(-len(titles) // columns)
        indent = max(0, columns - len(titles)) * width / 2
        titles = [wrapped(title, int(width / 1.5)) for title in titles]
        above = 8 if any("\n" in title for title in titles) else 5
        panels = []
        for at, title in enumerate(titles):
            x, top = indent + at % columns * width, at // columns * height
            bottom = self.height - top - height + below
            panels.append(self.axes(x + left, x + width - 3, bottom, top + above))
            panels[-1].set_title(title, linespacing=1.0, fontsize=7.5)
        return panels

    def term(self, name: str) -> str:
        return renamed(name, INTERCEPT, self.words["intercept"])


def log_axis(ax: Axes, which: str, values: ArrayLike, most_ticks: int = 5) -> None:
    """Whole powers of ten that span `values`, labelled without mathtext, which is slow to load."""
    positive = np.asarray(values, float)
    positive = positive[positive > 0]
    powers = np.log10(positive) if positive.size else np.zeros(1)
    low, high = int(np.floor(powers.min())), int(np.ceil(powers.max()))
    high = max(high, low + 1)
    stride = -((low - high) // most_ticks)
    limits = (
        (powers.min() - 0.15, powers.max() + 0.15) if high - low > 3 else (low - 0.05, high + 0.05)
    )
    ticks = [power for power in range(low, high + 1) if power % stride == 0]
    ax.set(**{f"{which}lim": (0.1, 1), f"{which}scale": "log"})  # a flat line cannot be autoscaled
    axis: Axis = getattr(ax, f"{which}axis")
    axis.set_minor_locator(NullLocator())
    labels = [f"10{str(power).translate(_RAISED)}" for power in ticks]
    # Noto Sans lacks some of the raised digits.
    axis.set_ticks([10.0**power for power in ticks], labels, fontfamily="DejaVu Sans", fontsize=7)
    ax.set(**{f"{which}lim": (10.0 ** limits[0], 10.0 ** limits[1])})


def iteration_axis(ax: Axes, last: int, sparse: bool = False) -> None:
    """Stretches the first iterations of a long run, where nearly everything happens."""
    if last <= 12:
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    else:
        ax.set_xscale("function", functions=(np.log1p, np.expm1))
        steps = [0, 1, 3, 10, 30, 100] if last < 300 else [0, 1, 10, 100, 1000, 10_000]
        if sparse and last >= 1000:
            steps = [0, 10, 1000]
        ax.set_xticks([k for k in steps if k <= last])
    ax.set_xlim(0, max(last, 1))


def name_lines(ax: Axes, x: ArrayLike, series: ArrayLike, names: Sequence[str]) -> None:
    """One line for each column of `series`, named at its right end instead of in a legend."""
    columns = np.asarray(series).T
    for index, column in enumerate(columns):
        ax.plot(x, column, **line(index))
    ax.axhline(0, color=PALE, linewidth=0.6, zorder=0)
    low, high = ax.get_ylim()
    ends = (columns[:, -1] - low) / (high - low)
    labels = name_labels(names)
    points = ax.get_window_extent().height * 72 / ax.figure.dpi
    heights = np.array([(label.count("\n") + 1) * 8 + 1 for label in labels]) / points
    span = ax.get_window_extent().width * 72 / ax.figure.dpi
    for index, y in enumerate(_spread(ends, heights)):
        leader = {"color": line(index)["color"], "linewidth": 0.5, "clip_on": False}
        ax.plot(
            [1 + 1 / span, 1 + 9 / span],
            [ends[index], y],
            transform=ax.transAxes,
            scalex=False,
            scaley=False,
            **leader,
        )
        ax.text(
            1 + 11 / span,
            y,
            labels[index],
            transform=ax.transAxes,
            va="center",
            fontsize=7,
            linespacing=1.0,
        )


def _spread(wanted: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Centres near `wanted`, in the same order, at which no two labels overlap."""
    order = np.argsort(wanted, kind="stable")
    stacked = np.cumsum(heights[order]) - heights[order] / 2
    slack = wanted[order] - stacked
    rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    centres = np.empty(len(wanted))
    centres[order] = stacked + np.clip(rising, min(0, 1 - heights.sum()), 1 - heights.sum())
    return centres
