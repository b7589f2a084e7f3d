"""`logitlab grade`"""

from argparse import Namespace
from functools import cache
from pathlib import Path

from report.course.classset.folder import HANDOUTS, KEYS
from report.course.classset.key import Key, read_keys
from report.course.classset.wording import PlainTemplates
from report.course.grading.gradebook import Gradebook
from report.course.grading.record import RECORD, Record
from report.course.grading.submissions import read_submissions
from report.course.grading.writing import feedback, grades_csv, summary
from report.errors import InputError
from report.messages import warn
from report.settings import Language
from report.settings.lab import open_lab
from report.settings.locations import BUNDLED_LAB
from report.storage.output import write_output
from report.storage.privacy import check_private, keep_out_of_git


def run(options: Namespace) -> int:
    folder, out = options.keys, options.out
    if (folder / KEYS).is_dir() and not (folder / KEYS / "results.json").exists():
        folder /= KEYS
    keys = _one_class(folder)
    check_private(out, Path.cwd())
    for other in (folder, folder.resolve().parent / HANDOUTS, options.answers):
        if out.resolve().is_relative_to(other.resolve()):
            raise InputError(f"Grades do not belong inside {other}. Choose another --out.")
    gradebook, record = Gradebook(folder, keys), Record(out, keys)
    unrecorded = not record.found and (out / "grades.csv").exists()
    record.add(read_submissions(options.answers), gradebook.marked)
    entries = gradebook.entries(record.submissions)

    @cache
    def templates(language: Language) -> PlainTemplates:
        # Feedback needs a lab only to find its templates.
        return PlainTemplates(open_lab(BUNDLED_LAB, language=language, templates=options.templates))

    files = {RECORD: record.encode(), "grades.csv": grades_csv(entries)}
    for entry in entries:
        if entry.key:
            language = options.lang or entry.key.language
            files[f"feedback/{entry.id}.txt"] = feedback(entry, templates(language))
    keep_out_of_git(out)
    for notice in write_output(out, files, keep_edits=True, keep_earlier=unrecorded):
        warn(notice)
    if unrecorded:
        warn(f"{out} had no record of earlier answers. Grade them again to add their marks.")
    print(*summary(entries), f"Wrote {out}/grades.csv, {out}/feedback/", sep="\n")
    return 0


def _one_class(folder: Path) -> dict[str, Key]:
    keys = read_keys(folder)
    if not keys:
        raise InputError(f"{folder} holds no keys. Give the keys folder of `logitlab class`.")
    first = next(iter(keys.values()))
    if stranger := next((key for key in keys.values() if key.recipe != first.recipe), None):
        raise InputError(f"{folder}: the keys of {first.id} and {stranger.id} are of two classes.")
    return keys
