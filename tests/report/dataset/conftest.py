import csv
from itertools import cycle, islice

import pytest

from report.dataset import load_dataset
from report.settings import DataSettings


@pytest.fixture
def load(tmp_path):
    """Loads columns, each repeated to `rows`, between a numeric `x` and a target `y`."""

    def load(columns, rows=40, separator=",", **settings):
        columns = {"x": [3, 1, 4, 1, 5, 9, 2], **columns}
        columns["y"] = columns.pop("y", [0, 1])
        path = tmp_path / "t.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            body = islice(zip(*map(cycle, columns.values()), strict=True), rows)
            csv.writer(file, delimiter=separator).writerows([columns, *body])
        return load_dataset(path, DataSettings(file="", **settings))

    return load
