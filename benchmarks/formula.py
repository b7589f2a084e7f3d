"""What a formula adds to reading 1,000,000 x 20: python -m benchmarks.formula"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FORMULA = "y ~ . - x0 + log(x0) + I(x1**2) + sex * x2"
ROWS, RUNS = 1_000_000, 5


def write(file: str) -> None:
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv

    rng = np.random.default_rng(0)
    columns = {f"x{j}": rng.uniform(1, 9, ROWS).round(4) for j in range(19)}
    columns |= {"sex": rng.choice(["F", "M"], ROWS), "y": rng.integers(0, 2, ROWS)}
    csv.write_csv(pa.table(columns), file)


def load(file: str, formula: str) -> None:
    start = time.perf_counter()
    from report.dataset import load_dataset
    from report.settings import DataSettings

    load_dataset(Path(file), DataSettings(file="", formula=formula or None))
    print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def in_new_process(*arguments: str) -> list[float]:
    command = [sys.executable, "-m", "benchmarks.formula", *arguments]
    return list(map(float, subprocess.check_output(command).split()))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/table.csv"
        in_new_process("write", file)
        runs = [[in_new_process("load", file, f) for f in ("", FORMULA)] for _ in range(RUNS)]
    for name, found in zip(("no formula", FORMULA), zip(*runs, strict=True), strict=True):
        seconds, megabytes = map(statistics.median, zip(*found, strict=True))
        print(f"{seconds:.2f} s  {megabytes:.0f} MB  {name}")


if __name__ == "__main__":
    if sys.argv[1:]:
        {"write": write, "load": load}[sys.argv[1]](*sys.argv[2:])
    else:
        main()
