"""Time and memory of cold builds as the table grows: `python -m benchmarks.scale`."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.memory import time_and_peak
from benchmarks.quarto import ROOT


def write_table(file: Path, rows: int, columns: int) -> None:
    """Correlated columns of different sizes."""
    rng = np.random.default_rng(rows + columns)
    features = rng.normal(size=(rows, columns)) + 0.5 * rng.normal(size=(rows, 1))
    y = rng.logistic(size=rows) < features @ rng.normal(size=columns) / np.sqrt(columns) - 0.5
    table = pd.DataFrame((features * 10.0 ** rng.integers(0, 4, columns)).round(4)).add_prefix("x")
    table.assign(y=y.astype(int)).to_csv(file, index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=["100000x20", "1000000x20", "5000x300"])
    print("| build | time | peak memory |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:

        def measure(name: str, *arguments: str) -> None:
            command = [sys.executable, str(ROOT / "build.py"), "--no-cache", *arguments]
            seconds, peak = time_and_peak(command, Path(scratch))
            print(f"| {name} | {seconds:.1f} s | {peak / 1e6:,.0f} MB |", flush=True)

        measure("bundled lab, chapters data, a, b, c and checks", "--sections", "data,a,b,c,checks")
        measure("bundled lab")
        for shape in parser.parse_args().shapes:
            rows, columns = map(int, shape.split("x"))
            write_table(Path(scratch, "table.csv"), rows, columns)
            measure(f"CSV of {rows:,} x {columns}", "table.csv")


if __name__ == "__main__":
    main()
