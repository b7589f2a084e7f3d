"""Times our builds beside Quarto's, taking turns in one run: `python -m benchmarks.report`."""

import argparse
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from urllib.request import urlopen

from benchmarks.quarto import ROOT, QuartoLab, timed

SHORT = ["--sections", "data,a,b,c"]
HTML = ["--format", "html"]
_edits = itertools.count()


def edit(file: Path, before: str) -> str:
    """Puts a new sentence before each `before`, since the first may be in a branch not taken."""
    sentence = f"{next(_edits)}번째로 고친 문장이다."
    file.write_text(file.read_text("utf-8").replace(before, f"{sentence} {before}"), "utf-8")
    return sentence


class OurLab:
    def __init__(self, folder: Path) -> None:
        self.folder, self.chapter = folder, folder / "templates" / "ko" / "a.md"
        self.environment = {"LOGITLAB_CACHE": str(folder / "cache"), "PYTHONPATH": str(ROOT)}
        for name in "lab.toml", "diabetes2.csv":
            shutil.copy(ROOT / "data" / name, folder)
        self.command("template", "ko/a.md")

    def command(self, *arguments: str) -> float:
        return timed([sys.executable, "-m", "report", *arguments], self.folder, **self.environment)

    def build(self, *arguments: str) -> float:
        return self.command("build", "--templates", "templates", *arguments)

    def edited(self, *arguments: str) -> float:
        sentence, seconds = edit(self.chapter, "관측이 서로"), self.build(*arguments)
        if sentence not in (self.folder / "out" / "report.html").read_text("utf-8"):
            sys.exit("The edited sentence is not in the report.")
        return seconds

    def data_edited(self, *arguments: str) -> float:
        """Raises the first row's glucose, which changes every fit."""
        table = self.folder / "diabetes2.csv"
        header, first, *rest = table.read_text("utf-8").splitlines()
        count, glucose, others = first.split(",", 2)
        table.write_text(
            "\n".join([header, f"{count},{int(glucose) + 3},{others}", *rest]), "utf-8"
        )
        return self.build(*arguments)

    def served_edits(self, runs: int) -> float:
        """From saving the file until the server hands out the new page."""
        command = [sys.executable, "-m", "report", "serve", "--templates", "templates", "--port=0"]
        environment, times = os.environ | self.environment, []
        with subprocess.Popen(
            command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, text=True
        ) as server:
            url = server.stdout.readline().split()[2]
            server.stdout.readline()  # the first build is done
            for _ in range(runs + 1):
                time.sleep(0.2)
                start, sentence = time.perf_counter(), edit(self.chapter, "관측이 서로")
                while sentence.encode() not in urlopen(url).read():
                    time.sleep(0.01)
                times.append(time.perf_counter() - start)
            server.terminate()
        return statistics.median(times[1:])


def medians(runs: int, *cases: Callable[[], float]) -> list[float]:
    """The first round only warms the disk cache."""
    rounds = [[case() for case in cases] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    # Without bytecode, both sides would compile their libraries anew in every run.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    def row(case: str, ours: float, theirs: float, target: float) -> None:
        print(
            f"| {case} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}x | {target}x |",
            flush=True,
        )

    print("| case | logitlab | Quarto | ratio | target |\n| --- | --- | --- | --- | --- |")
    with QuartoLab() as quarto, tempfile.TemporaryDirectory() as scratch:
        lab = OurLab(Path(scratch))

        def quarto_cold() -> float:
            quarto.forget()
            return quarto.render()

        def quarto_frozen() -> float:
            return quarto.render("--use-freezer")

        def quarto_edited() -> float:
            edit(quarto.folder / "lab.qmd", "관측이 서로")
            return quarto.render("--to", "html")

        peer, short, whole, new_data = medians(
            runs,
            quarto_cold,
            lambda: lab.build("--no-cache", *SHORT),
            lambda: lab.build("--no-cache"),
            lambda: lab.data_edited(*SHORT),
        )
        row("cold, chapters data, a, b and c", short, peer, 4)
        row("cold, the whole report", whole, peer, 1.5)
        row("the data edited, four chapters (Quarto cold)", new_data, peer, 5)
        # Freezing needs a project.
        (quarto.folder / "_quarto.yml").write_text(
            "project: {type: default}\nexecute: {freeze: auto}\n"
        )
        peer, ours = medians(runs, quarto_frozen, lab.build)
        row("nothing changed, the whole report", ours, peer, 10)
        peer, short = medians(runs, quarto_frozen, lambda: lab.edited(*SHORT))
        row("one sentence edited, HTML and PDF, four chapters (Quarto frozen)", short, peer, 3)
        peer, short, whole = medians(
            runs, quarto_edited, lambda: lab.edited(*HTML, *SHORT), lambda: lab.edited(*HTML)
        )
        row("one sentence edited, HTML, four chapters", short, peer, 5)
        row("one sentence edited, HTML, the whole report", whole, peer, 5)
        row("the same under `serve`", lab.served_edits(runs), peer, 10)
        print(f"\n`--help`: {medians(runs, lambda: lab.command('--help'))[0]:.2f} s")


if __name__ == "__main__":
    main()
