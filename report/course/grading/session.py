"""One run of grading, from what was handed in to the folder of grades."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from threadpoolctl import threadpool_limits

from report.course.classset.folder import HANDOUTS, KEYS
from report.course.classset.ids import Register
from report.course.classset.key import Key, read_keys
from report.course.classset.questions import stored_questions
from report.course.classset.wording import PlainTemplates
from report.course.grading.collecting import collect
from report.course.grading.gradebook import Gradebook
from report.course.grading.overview import overview
from report.course.grading.record import RECORD, Record
from report.course.grading.returning import FEEDBACK_ZIP, GRADEBOOK, Return
from report.course.grading.sharing import mark_ahead
from report.course.grading.standing import standing
from report.course.grading.writing import feedback, grades_csv
from report.course.grading.written import WRITTEN, flag_changes, take_marks, written_csv
from report.course.lms.systems import read_listing
from report.errors import InputError
from report.messages import warn
from report.settings import Language
from report.settings.lab import open_lab
from report.settings.locations import BUNDLED_LAB
from report.storage.output import write_output
from report.storage.privacy import check_private, keep_out_of_git

GRADES, SUMMARY = "grades.csv", "summary.txt"


@dataclass(frozen=True)
class Grades:
    scores: dict[str, float]  # out of 100, by id
    summary: str
    files: list[Path]  # with feedback/ as one


def grade(
    answers: Path,
    folder: Path,
    out: Path,
    *,
    gradebook: Path | None,
    column: str | None,
    language: Language | None,
    templates: Path | None,
) -> Grades:
    if (folder / KEYS).is_dir() and not (folder / KEYS / "results.json").exists():
        folder /= KEYS
    keys, questions = _one_class(folder), stored_questions(folder)
    _check_places(out, folder, answers, gradebook)
    if column is not None and not gradebook:
        raise InputError("--column picks a column of --gradebook, which is not given.")
    listing = read_listing(gradebook) if gradebook else None
    marks_at = listing.mark_column(column) if listing else 0
    people = listing.students(Register(keys).find) if listing else {}

    marker, record = Gradebook(folder, keys), Record(out, keys)
    unrecorded = not record.found and (out / GRADES).exists()
    sheet, shown = out / WRITTEN, record.written_answers()
    taken_in = questions and sheet.exists() and take_marks(sheet, record.marks, questions, keys)
    if sheet.with_suffix(".xlsx").exists():
        warn(f"Marks are read from {sheet} alone. Save {sheet.stem}.xlsx as that file.")
    with threadpool_limits(1):  # the tables are small
        record.add(collect(answers, listing, people), marker.marked)
        mark_ahead(marker, folder, keys, record.by_student())
        entries = marker.entries(record.submissions)
    written = record.written_answers()
    if record.found:
        flag_changes(record.marks, shown, written)
    standings = [standing(entry, questions, written, record.marks) for entry in entries]

    @cache
    def wording(language: Language) -> PlainTemplates:
        # Feedback needs a lab only to find its templates.
        return PlainTemplates(open_lab(BUNDLED_LAB, language=language, templates=templates))

    texts = {
        key.id: feedback(one, wording(language or key.language))
        for one in standings
        if (key := one.entry.key)
    }
    summary = overview(standings, record.by_student())
    files = {GRADES: grades_csv(standings), SUMMARY: f"{summary}\n".encode()}
    if questions:
        files[WRITTEN] = written_csv(questions, keys.values(), written, record.marks)
    if listing:
        back = Return(listing, people, standings)
        files[GRADEBOOK] = back.gradebook(marks_at)
        files[FEEDBACK_ZIP] = back.feedback(texts, record.submissions)
    named = [out / name for name in (*files, "feedback")]
    files |= {f"feedback/{student}.txt": text.encode() for student, text in texts.items()}
    keep_out_of_git(out)
    for notice in write_output(
        out,
        {RECORD: record.encode()} | files,
        keep_edits=True,
        keep_earlier=unrecorded,
        taken_in=[WRITTEN] if taken_in else [],
    ):
        warn(notice)
    if unrecorded:
        warn(f"{out} had no record of earlier answers. Grade them again to add their marks.")
    return Grades({one.entry.id: one.score for one in standings if one.entry.key}, summary, named)


def _check_places(out: Path, keys: Path, answers: Path, gradebook: Path | None) -> None:
    check_private(out, Path.cwd())
    for other in (keys, keys.resolve().parent / HANDOUTS, answers):
        if out.resolve().is_relative_to(other.resolve()):
            raise InputError(f"Grades do not belong inside {other}. Choose another --out.")
    if gradebook and gradebook.resolve() == (out / GRADEBOOK).resolve():
        raise InputError(f"{gradebook} is where the result goes. Give the downloaded file.")


def _one_class(folder: Path) -> dict[str, Key]:
    keys = read_keys(folder)
    if not keys:
        raise InputError(f"{folder} holds no keys. Give the keys folder of `logitlab class`.")
    first = next(iter(keys.values()))
    if stranger := next((key for key in keys.values() if key.recipe != first.recipe), None):
        raise InputError(f"{folder}: the keys of {first.id} and {stranger.id} are of two classes.")
    return keys
