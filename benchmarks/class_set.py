"""Time `logitlab class` beside a Quarto loop, and watch its memory: python -m benchmarks.class_set

Ours is the whole command from a cold start, divided by the students. One turn of Quarto renders
the PDF of one student's key and of their sheet, through parameters, on a variant that we drew.
"""

import argparse
import csv
import statistics
import sys
import tempfile
from itertools import islice
from pathlib import Path

from benchmarks.memory import time_and_peak
from benchmarks.quarto import ROOT, QuartoLab


def run_class(folder: Path, students: int, jobs: int) -> tuple[float, int]:
    """The wall time, and the peak of the memory resident in all its processes together."""
    folder.mkdir()
    roster = folder / "roster.csv"
    rows = (f"{number:06},학생 {number}\n" for number in range(1, students + 1))
    roster.write_text("id,name\n" + "".join(rows), encoding="utf-8")
    command = [sys.executable, "-m", "report", "class", str(roster), "--jobs", str(jobs)]
    return time_and_peak([*command, "--out", str(folder)], ROOT)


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
    parser.add_argument("--small", type=int, default=8, help="students in the small class")
    parser.add_argument("--large", type=int, default=60, help="students in the large class")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--turns", type=int, default=3, help="of the Quarto loop; 0 skips it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lines = ["| run | students | seconds | a student | peak memory |", "|---|--:|--:|--:|--:|"]
        for size, students in ("small", options.small), ("large", options.large):
            seconds, peak = run_class(Path(scratch, size), students, options.jobs)
            each = seconds / students
            lines.append(
                f"| logitlab | {students} | {seconds:.1f} | {each:.2f} | {peak / 1e6:.0f} MB |"
            )
        print(*lines, sep="\n", flush=True)
        if options.turns:
            with QuartoLab() as quarto:
                times = quarto_turns(quarto, Path(scratch, "large"), options.turns)
            turn = statistics.median(times)
            print(f"| Quarto | {len(times)} | {sum(times):.1f} | {turn:.2f} | |")
            print(f"\nlogitlab is {turn / each:.1f} times as fast, with {options.large} students.")


if __name__ == "__main__":
    main()
