"""The built-in figures. Each is a function of this name in that module of report.figures."""

WIDTH_MM = 166
FIGURES = {
    "sigmoid": "theory",
    "outputs": "theory",
    "sigmoids": "theory",
    "losses": "theory",
    "descent": "theory",
    "plateau": "theory",
    "subgradient": "theory",
    "balls": "theory",
    "distributions": "data",
    "correlations": "data",
    "curves": "data",
    "conditioning": "solving",
    "search": "solving",
    "convergence": "solving",
    "race": "solving",
    "contour": "solving",
    "stalls": "solving",
    "path": "fitted",
    "quality": "fitted",
}


class FigureDataError(ValueError):
    """A template gave a figure something that it cannot draw."""
