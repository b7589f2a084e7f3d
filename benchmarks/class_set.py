"""Time `logitlab class` and `grade`, and watch their memory: python -m benchmarks.class_set

Ours is the whole command from a cold start, divided by the students. One turn of Quarto renders
the PDF of one student's key and of their sheet, through parameters, on a variant that we drew.
"""

import argparse
import csv
import json
import os
import statistics
import sys
import tempfile
from itertools import islice
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.memory import time_and_peak
from benchmarks.quarto import ROOT, QuartoLab
from report.course.grading.notebooks import BEGIN, END


def measure(*arguments: object) -> tuple[float, float, int]:
    """Wall seconds, CPU seconds, and the peak of the memory resident in all processes together."""
    before = os.times()
    seconds, peak = time_and_peak([sys.executable, "-m", "report", *map(str, arguments)], ROOT)
    return seconds, sum(os.times()[2:4]) - sum(before[2:4]), peak


def write_roster(folder: Path, students: int) -> None:
    """Moodle's grading worksheet, so the zip of handouts is made too."""
    header = "Identifier,Full name,ID number,Status,Grade,Maximum grade,Last modified (grade)\n"
    rows = (f"Participant {n},학생 {n},{n:06},Submitted,,10.00,-\n" for n in range(1, students + 1))
    (folder / "roster.csv").write_text(header + "".join(rows), encoding="utf-8")


def run_class(folder: Path, students: int, jobs: int) -> tuple[float, float, int]:
    folder.mkdir()
    write_roster(folder, students)
    return measure("class", folder / "roster.csv", "--jobs", jobs, "--out", folder)


def run_grade(folder: Path, wrong: float) -> tuple[float, float, int]:
    """Notebooks with a plot each. The share `wrong` is wrong throughout, which costs the most."""
    with (folder / "keys" / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        right = list(csv.DictReader(file))
    with ZipFile(folder / "download.zip", "w", ZIP_DEFLATED) as download:
        for n, row in enumerate(right, 1):
            factor = 1.2 if n <= wrong * len(right) else 1
            cells = {k: float(v) * factor for k, v in row.items() if "_" in k and v}
            table = f"id,{','.join(cells)}\n{row['id']},{','.join(map(str, cells.values()))}"
            printed = {
                "output_type": "stream",
                "name": "stdout",
                "text": f"{BEGIN}\n{table}\n{END}",
            }
            plot = {"output_type": "display_data", "data": {"image/png": os.urandom(10**5).hex()}}
            notebook = json.loads((folder / "handouts" / row["id"] / "starter.ipynb").read_bytes())
            notebook["cells"][-1]["outputs"] = [plot, printed]
            download.writestr(
                f"학생 {n}_{n}_assignsubmission_file/과제.ipynb", json.dumps(notebook)
            )
    options = (
        "--keys",
        folder,
        "--gradebook",
        folder / "roster.csv",
        "--out",
        folder / f"grades-{wrong}",
    )
    return measure("grade", folder / "download.zip", *options)


def quarto_turns(quarto: QuartoLab, folder: Path, turns: int) -> list[float]:
    with (folder / "keys" / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        students = list(islice(csv.DictReader(file), turns + 1))
    times = []
    for student in students:
        data = folder / "handouts" / student["id"] / "data.csv"
        common = "--to", "typst", "-P", f"csv:{data}", "-P", f"lam:{student['lambda']}"
        key = quarto.render(*common, "--output", "key.pdf")
        # The sheet shows no code and no results, so it need not run anything.
        sheet = quarto.render(*common, "--output", "sheet.pdf", "--no-execute", "-M", "echo:false")
        times.append(key + sheet)
    return times[1:]  # the first turn fills Quarto's caches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=20, help="students in the small class")
    parser.add_argument("--large", type=int, default=200, help="students in the large class")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--turns", type=int, default=3, help="of the Quarto loop; 0 skips it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print("| run | students | seconds | CPU seconds | a student | peak memory |")
        print("|---|--:|--:|--:|--:|--:|")
        for size, students in ("small", options.small), ("large", options.large):
            made = run_class(Path(scratch, size), students, options.jobs)
            each = made[0] / students
            runs = {"class": made} | {
                f"grade, {wrong:.0%} wrong": run_grade(Path(scratch, size), wrong)
                for wrong in (0, 0.25)
            }
            for run, (seconds, cpu, peak) in runs.items():
                figures = f"{seconds:.1f} | {cpu:.1f} | {seconds / students:.2f} | {peak / 1e6:.0f}"
                print(f"| {run} | {students} | {figures} MB |", flush=True)
        if options.turns:
            with QuartoLab() as quarto:
                times = quarto_turns(quarto, Path(scratch, "large"), options.turns)
            turn = statistics.median(times)
            print(f"| Quarto | {len(times)} | {sum(times):.1f} | | {turn:.2f} | |")
            print(f"\nlogitlab is {turn / each:.1f} times as fast, with {options.large} students.")


if __name__ == "__main__":
    main()
