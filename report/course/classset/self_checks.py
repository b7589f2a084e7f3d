"""A toy table and what right functions give on it. None of it comes from a student's rows."""

from typing import Any

import numpy as np

from report.course.classset.probes import draw_point, probe_at
from report.course.classset.variants import indicator_columns
from report.dataset import Dataset
from report.studies.experiment import Experiment

FEWEST_ROWS, MOST_ROWS = 12, 60


def self_checks(variant: Experiment) -> dict[str, Any]:
    """The toy has the variant's kinds of columns, so that code which counts on them runs on it."""
    real, rng = variant.dataset, np.random.default_rng(0)
    rows = int(np.clip(max(3 * len(real.names), 3 * len(real.classes)), FEWEST_ROWS, MOST_ROWS))
    levels = np.where(indicator_columns(real.features), 2, 7)
    features = np.column_stack([rng.permutation(rows) % count for count in levels])
    y = rng.permutation(rows) % len(real.classes)
    numbers = features.astype(float), y.astype(float)
    dataset = Dataset(*numbers, real.names, real.target, real.classes, rows)
    toy = Experiment(dataset, variant.settings)
    point = draw_point(toy.design, rng)
    expected = {}
    for name, problem in toy.problems.items():
        probe = probe_at(problem, point)
        expected[name] = {
            "point": probe.point,
            "objective": [_short([probe.objective])],
            "gradient": [_short(probe.gradient)],
            "solve": list(dict.fromkeys(_short(path[-1]) for path in probe.paths)),
        }
    return {
        "table": np.column_stack([features, y]).tolist(),
        "last_row": _short(toy.design.X[-1].tolist()),
        "expected": expected,
    }


def _short(values: list[float]) -> tuple[float, ...]:
    return tuple(float(f"{value:.7g}") for value in values)
