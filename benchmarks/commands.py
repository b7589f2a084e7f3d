"""Each command and the Python API, on a usual table and a larger: python -m benchmarks.commands"""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.class_set import run_grade, write_roster
from benchmarks.quarto import ROOT, timed

STUDENTS = 8
FORMULA = "data.formula=합격 ~ . - 소득 - 등급 + log(소득) + I(x0**2) + 성별 * x1"
API = "import logitlab, pandas; logitlab.build(pandas.read_csv('table.csv').drop(columns='등급'))"
API_CLASS = "import logitlab, pandas; logitlab.make_class('roster.csv', pandas.read_csv('two.csv'))"
API_GRADE = "import logitlab; logitlab.grade('two/download.zip', 'two', gradebook='roster.csv')"


def survey(rows: int, seed: int) -> pd.DataFrame:
    """Correlated numbers, a skewed one with gaps, and categories. 등급 has five classes."""
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(rows, 8)) + 0.5 * rng.normal(size=(rows, 1))
    signal = numbers @ rng.normal(size=8) / 3
    table = pd.DataFrame(numbers.round(3)).add_prefix("x")
    table["소득"] = np.where(rng.random(rows) < 0.02, np.nan, rng.lognormal(8, 1, rows).round())
    table["성별"] = rng.choice(["남", "여"], rows)
    table["지역"] = rng.choice(["서울", "부산", "대구", "광주"], rows)
    table["등급"] = pd.qcut(signal + rng.logistic(size=rows), 5, list("ABCDF"))
    return table.assign(합격=(rng.logistic(size=rows) < signal).astype(int))


def cases(folder: Path, table: pd.DataFrame) -> Iterator[tuple[str, float]]:
    def python(*arguments: str, cache: str = "") -> float:
        own = {"LOGITLAB_CACHE": cache or tempfile.mkdtemp(dir=folder), "PYTHONPATH": str(ROOT)}
        return timed([sys.executable, *arguments], folder, **own)

    def logitlab(*arguments: str, cache: str = "") -> float:
        return python("-m", "report", *arguments, cache=cache)

    table.to_csv(folder / "table.csv", index=False)
    table.drop(columns="등급").to_csv(folder / "two.csv", index=False)
    table.drop(columns="합격").to_csv(folder / "five.csv", index=False)
    table.drop(columns="등급").to_excel(folder / "two.xlsx", index=False)
    write_roster(folder, STUDENTS)
    yield "`init`, Excel", logitlab("init", "lab", "--data", "two.xlsx")
    yield "`template`", logitlab("template", "ko/a.md", "--templates", "lab/templates")
    yield "`build`, Excel", logitlab("build", "lab", cache="kept")
    yield "`build`, nothing changed", logitlab("build", "lab", cache="kept")
    yield "`build`, a formula", logitlab("build", "table.csv", "--set", FORMULA)
    yield "`build`, five classes", logitlab("build", "five.csv")
    yield "`logitlab.build`, a DataFrame", python("-c", API)
    for name, file in ("two", "two.csv"), ("five", "five.csv"):
        made = logitlab("class", "roster.csv", file, "--out", name)
        yield f"`class`, {STUDENTS} students, {name} classes", made
        write_roster(folder / name, STUDENTS)
        yield "`grade`, their download, half wrong", run_grade(folder / name, 0.5)[0]
    yield "`logitlab.make_class`, a DataFrame, two classes", python("-c", API_CLASS)
    yield "`logitlab.grade`, two classes", python("-c", API_GRADE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[1_000, 10_000])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| run |", *(f"{rows:,} rows |" for rows in options.rows))
    print("| --- |", *("--- |" for _ in options.rows))
    with tempfile.TemporaryDirectory() as scratch:
        sizes = [
            cases(Path(tempfile.mkdtemp(dir=scratch)), survey(rows, options.seed))
            for rows in options.rows
        ]
        for row in zip(*sizes, strict=True):
            print(f"| {row[0][0]} |", *(f"{seconds:.1f} s |" for _, seconds in row), flush=True)


if __name__ == "__main__":
    main()
