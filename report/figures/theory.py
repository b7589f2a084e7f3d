"""Figures of ideas, which need no data."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from scipy.special import erf

from report.figures.canvas import COLOURS, GREY, INK, PALE, Canvas, line
from report.graphics.kinds import WIDTH_MM
from solvers.arrays import Array
from solvers.losses import logistic
from solvers.penalties.lasso import soft_threshold

SIGNAL = np.linspace(-6, 6, 121)


def _guides(ax: Axes, *levels: float) -> None:
    ax.axvline(0, color=PALE, linewidth=0.6, zorder=0)
    for level in levels:
        ax.axhline(level, color=PALE, linewidth=0.6, zorder=0)


def sigmoid(canvas: Canvas, data: None) -> None:
    (ax,) = canvas.row({"x": "signal", "y": "probability"}, inset=25)
    p = logistic.sigmoid(SIGNAL)
    ax.plot(SIGNAL, p, label="σ(s)", **line(0))
    ax.plot(SIGNAL, p * (1 - p), label=canvas.words["sigmoid_slope"], **line(1))
    _guides(ax, 0.5, 1)
    ax.set_yticks([0, 0.25, 0.5, 0.75, 1])
    ax.legend(loc="upper left", borderaxespad=0.9)


def outputs(canvas: Canvas, data: None) -> None:
    titles = "sign_output", "identity_output", "sigmoid_output"
    panels = canvas.row(*({"x": "signal", "y": "output", "title": title} for title in titles))
    panels[0].plot([-6, 0, np.nan, 0, 6], [-1, -1, np.nan, 1, 1], **line(0))
    panels[1].plot(SIGNAL, SIGNAL, **line(0))
    panels[2].plot(SIGNAL, logistic.sigmoid(SIGNAL), **line(0))
    for ax, ticks in zip(panels, np.array([[-1, 0, 1], [-5, 0, 5], [0, 0.5, 1]]), strict=True):
        _guides(ax, ticks[1])
        ax.set_yticks(ticks)


def sigmoids(canvas: Canvas, data: None) -> None:
    ax = canvas.axes(24, 114, top=2, x="signal", y="output")
    curves = {
        "2σ(s) − 1": 2 * logistic.sigmoid(SIGNAL) - 1,
        "tanh(s)": np.tanh(SIGNAL),
        "erf(s)": erf(SIGNAL),
        "softsign(s) = s / (1 + |s|)": SIGNAL / (1 + np.abs(SIGNAL)),
    }
    for index, (name, values) in enumerate(curves.items()):
        ax.plot(SIGNAL, values, label=name, **line(index))
    _guides(ax, 0)
    ax.set_yticks([-1, 0, 1])
    ax.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))


def losses(canvas: Canvas, data: None) -> None:
    (ax,) = canvas.row({"x": "signal", "y": "loss"}, inset=25)
    for index, (label, y) in enumerate({"y = +1": 1, "y = −1": -1}.items()):
        ax.plot(SIGNAL, logistic.softplus(-y * SIGNAL), **line(index))
        ax.text(-y * 3, 4.4, label, ha="center")
    _guides(ax, 0)


def _walk(ax: Axes, error: Callable[[Array], Array], span: Array, points: list[float]) -> None:
    ax.plot(span, error(span), color=GREY)
    visited = np.array(points)
    ax.plot(visited, error(visited), marker="o", color=COLOURS[0], linewidth=0.8)
    ax.set(xticks=[], yticks=[])
    ax.xaxis.set_label_coords(0.5, -0.05)
    ax.yaxis.set_label_coords(-0.02, 0.5)


def descent(canvas: Canvas, data: None) -> None:
    """Six steps on E(w) = w² by each of three rules, with time running down under the curve."""
    moves: dict[str, Callable[[float], float]] = {
        "step_small": lambda slope: 0.13 * np.sign(slope),
        "step_large": lambda slope: 2.5 * np.sign(slope),
        "step_proportional": lambda slope: 0.22 * slope,
    }
    middle, span = canvas.height / 2 - 2, np.linspace(-2, 2, 61)
    for at, (title, move) in enumerate(moves.items()):
        points = [-1.5]
        for _ in range(6):
            points.append(points[-1] - move(2 * points[-1]))
        left, right = at * WIDTH_MM / 3 + 9, (at + 1) * WIDTH_MM / 3 - 3
        curve = canvas.axes(left, right, middle + 2, 6, y="error", title=title)
        _walk(curve, np.square, span, points)
        time = canvas.axes(left, right, 5, canvas.height - middle, x="weight", y="iteration")
        time.plot(points, range(7), marker="o", color=COLOURS[0], linewidth=0.8)
        time.set(xticks=[], yticks=[0, 3, 6], xlim=curve.get_xlim(), ylim=(6.6, -0.6))
        time.xaxis.set_label_coords(0.5, -0.08)
        for ax in curve, time:
            ax.yaxis.set_label_coords(-0.09, 0.5)
            _guides(ax)


def plateau(canvas: Canvas, data: None) -> None:
    """A convex curve on which descent passes a gradient test far from the minimum."""

    def error(w: Array) -> Array:
        return (
            logistic.softplus(-3 * w) / 3
            + 0.04 * np.hypot(w - 14, 1)
            + logistic.softplus(3 * w - 50) / 3
        )

    def slope(w: float) -> float:
        return float(np.diff(error(np.array([w - 1e-6, w + 1e-6])))[0]) / 2e-6

    points, span = [-2.0], np.linspace(-2.3, 18.5, 160)
    while abs(slope(points[-1])) > 0.08:
        points.append(points[-1] - 0.7 * slope(points[-1]))
    (ax,) = canvas.row({"x": "weight", "y": "error"}, inset=15)
    _walk(ax, error, span, points)
    arrow = {"arrowstyle": "-", "color": GREY, "linewidth": 0.6}
    for word, w in ("stops_here", points[-1]), ("true_minimum", span[error(span).argmin()]):
        spot = w, float(error(np.array(w)))
        ax.annotate(
            canvas.words[word],
            spot,
            (0, 22),
            textcoords="offset points",
            arrowprops=arrow,
            ha="left" if word == "stops_here" else "center",
        )


def subgradient(canvas: Canvas, data: None) -> None:
    supports, slopes, threshold = canvas.row(
        {"x": "u", "title": "supporting_lines"},
        {"x": "u", "title": "subdifferential"},
        {"x": "u", "title": "soft_threshold"},
    )
    u = np.linspace(-2, 2, 5)
    for slope in -0.6, 0, 0.6:
        supports.plot(u, slope * u, linewidth=0.8, **line(1))
    supports.plot(u, np.abs(u), **line(0))
    slopes.plot([-2, 0, 0, 2], [-1, -1, 1, 1], **line(0))
    slopes.plot(0, 0, "o", color=COLOURS[1])
    slopes.text(0.15, 0, "sign(0) = 0", va="center", fontsize=7.5)
    slopes.set_yticks([-1, 0, 1])
    threshold.plot(u, u, color=GREY, linewidth=0.6, linestyle=":")
    threshold.plot(u, soft_threshold(u, 1), **line(0))
    threshold.set_xticks([-1, 0, 1], ["−τ", "0", "τ"])
    threshold.set_yticks([0])


def balls(canvas: Canvas, data: None) -> None:
    """The least contour of a quadratic loss that meets each unit ball."""
    centre, curvature = np.array([1.3, 2.0]), np.array([[1, -0.25], [-0.25, 1.6]])
    angle, side = np.linspace(0, 2 * np.pi, 241), canvas.height - 11
    circle = np.array([np.cos(angle), np.sin(angle)])
    unit_contour = np.linalg.solve(np.linalg.cholesky(curvature).T, circle)
    for left, order in (WIDTH_MM / 2 - side - 12, 2), (WIDTH_MM / 2 + 12, 1):
        ax = canvas.axes(left, left + side, 5, 6)
        ball = circle / np.linalg.norm(circle, order, axis=0)
        away = ball - centre[:, None]
        losses = (away * (curvature @ away)).sum(axis=0)
        for share in 0.35, 0.68, 1:
            contour = centre[:, None] + share * np.sqrt(losses.min()) * unit_contour
            ax.plot(*contour, color=COLOURS[1], linewidth=1.1 if share == 1 else 0.5)
        ax.fill(*ball, facecolor="#cce3f0", edgecolor=COLOURS[0])
        ax.plot(*ball[:, losses.argmin()], "o", color=INK, markersize=4)
        ax.plot(*centre, "+", color=COLOURS[1], markersize=6)
        ax.set(xlim=(-1.3, 3.4), ylim=(-1.2, 3.5), xticks=[0], yticks=[0], title=f"L{order}")
        ax.text(3.4, -0.1, "β₁", ha="right", va="top", fontfamily="DejaVu Sans")
        ax.text(-0.1, 3.5, "β₂", ha="right", va="top", fontfamily="DejaVu Sans")
        _guides(ax, 0)
