"""One run of making a class set, from a roster to the file that hands it out."""

from dataclasses import dataclass
from pathlib import Path

from report.course.classset.delivery import deliver
from report.course.classset.folder import KEYS
from report.course.classset.ids import Register
from report.course.classset.jobs import default_jobs
from report.course.classset.key import read_keys
from report.course.classset.making import ClassSet
from report.course.classset.roster import read_roster
from report.course.lms import moodle
from report.course.lms.systems import find_listing, read_listing
from report.errors import InputError
from report.settings.lab import Lab
from report.settings.lines import setting_lines
from report.storage.privacy import check_private


@dataclass(frozen=True)
class MadeClass:
    written: int
    kept: int
    failed: list[str]  # a line for each student
    delivery: Path | None  # the zip for Moodle, or the sheet for a mail merge


def make_class(
    roster: Path, lab: Lab, out: Path, gradebook: Path | None, jobs: int | None
) -> MadeClass:
    check_private(out, lab.folder)
    students = read_roster(roster)
    listing = read_listing(gradebook) if gradebook else find_listing(roster)
    if gradebook and listing:
        if not isinstance(listing, moodle.Worksheet):
            raise InputError("Canvas cannot hand out files. Leave --gradebook out.")
        listing.students(Register(student.id for student in students).find)  # refuses early
    with setting_lines(lab.file, lab.overridden):
        outcome = ClassSet(lab, out).update(students, jobs or default_jobs())
    delivery = deliver(out, read_keys(out / KEYS), students, listing)
    return MadeClass(outcome.written, outcome.kept, outcome.failed, delivery)
