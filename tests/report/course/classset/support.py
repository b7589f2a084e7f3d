"""What the tests of `class` and of `grade` share."""

import csv
import re
from pathlib import Path

import pypdf

from report.commands.cli import main
from report.course.classset.jobs import solve_student
from report.course.classset.notebook import starter_notebook
from report.course.classset.roster import Student
from report.course.classset.sheets import Memory
from report.course.classset.tolerances import marking_schemes
from report.course.classset.variants import Course, data_csv, find_variant
from report.course.classset.worksheet import Worksheet, given_facts
from report.course.grading.gradebook import Gradebook
from report.course.grading.submissions import read_submissions
from report.dataset import load_dataset
from report.pipeline.supplier import CachedSupplier
from report.pipeline.worker import ThisProcess
from report.settings.lab import open_lab
from report.settings.locations import BUNDLED_LAB
from report.storage.cache import digest
from report.studies.description import describe_data
from report.studies.setup import setup_facts
from tests.report.course.classset.student import completed, run_cells
from tests.running import write

NAMES = {"007": "학생 일번", "ab1": "=학생 *이번* <b>"}
STUDENT = {"id": "007", "name": "", "answer_file": "answers-007.csv", "table_rows": 768}
STORE = Memory()


def pdf_text(file):
    """Without spaces, and with all that a reader can dig out: metadata and images' descriptions."""
    reader = pypdf.PdfReader(file)
    objects = [reader.get_object(number) for number in range(1, reader.trailer["/Size"])]
    hidden = [str(o.get("/Alt", "")) for o in objects if isinstance(o, dict)]
    hidden += [*map(str, reader.metadata.values()), reader.xmp_metadata.stream.get_data().decode()]
    text = "".join([*(page.extract_text() for page in reader.pages), *hidden])
    return re.sub(r"[\s\u2060]", "", text)


def worksheet_of(course):
    _, variant = find_variant(course, "007")
    asked = {problem: scheme.unique for problem, scheme in marking_schemes(variant).items()}
    name = digest(data_csv(variant.dataset).decode(), repr(variant.settings))
    supplier = CachedSupplier(STORE, ThisProcess(), name, "report.studies.session:study", variant)
    points = course.lab.settings.class_set.points if course.marks_method else None
    sheet = Worksheet(course.lab, supplier, STORE, points)
    given = given_facts(supplier.study("core")()["facts"])
    sheet.compose(given | {"student": STUDENT, "asked": asked, "questions": []})
    return sheet.html("print"), sheet.remarks, supplier


class Variant:
    """One student's key and notebook, without the documents that take long to set."""

    def __init__(self, course, folder, student="007"):
        self.key = solve_student(course, Student(student, ""), {})
        self.experiment = find_variant(course, student)[1]
        self.folder = folder / student
        write(self.folder, {"data.csv": data_csv(self.experiment.dataset)})
        given = {"data": describe_data(self.experiment), "setup": setup_facts(self.experiment)}
        self.starter = starter_notebook(course.lab, given_facts(given), self.key, self.experiment)
        self._gradebook = Gradebook(folder, {student: self.key})

    def hand_in(self, *edits):
        penalised = self.key.model.penalise_intercept
        return self.marked(
            run_cells(completed(self.starter, *edits, penalised=penalised), self.folder)
        )

    def marked(self, file):
        (entry,) = self._gradebook.entries(read_submissions(file))
        return entry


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


def course_of(source=BUNDLED_LAB, marks_method=True, **options):
    lab = open_lab(source, **options)
    return Course.of(lab, load_dataset(lab.table, lab.settings.data), marks_method)


def snapshot(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
