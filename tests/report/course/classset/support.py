"""What the tests of `class` and of `grade` share."""

import csv
from pathlib import Path

from report.commands.cli import main
from report.course.classset.variants import Course
from report.dataset import load_dataset
from report.settings.lab import open_lab
from report.settings.locations import BUNDLED_LAB

NAMES = {"007": "학생 일번", "ab1": "=학생 *이번* <b>"}


def logitlab(*arguments):
    return main([str(argument) for argument in arguments])


def write_rows(file, rows):
    with Path(file).open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(rows)
    return file


def read_rows(file):
    with Path(file).open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def make_class(out, names=NAMES, source=BUNDLED_LAB):
    roster = write_rows(out.parent / "roster.csv", [("학번", "이름"), *names.items()])
    return logitlab("class", roster, source, "--out", out, "--jobs", 1)


def bundled_class(tmp_path_factory):
    """Made once for both folders of tests, which must leave it as it is."""
    out = tmp_path_factory.getbasetemp() / "bundled-class"
    if not out.exists():
        assert make_class(out) == 0
    return out


def write_lab(folder, table, settings=""):
    file = folder / "lab.toml"
    file.write_text(f"[data]\nfile = '{Path(table).as_posix()}'\n{settings}", encoding="utf-8")
    return file


def course_of(source=BUNDLED_LAB, **options):
    lab = open_lab(source, **options)
    return Course.of(lab, load_dataset(lab.table, lab.settings.data))


def snapshot(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
