"""`logitlab class`"""

from argparse import Namespace

from joblib import cpu_count

from report.commands import lab_from
from report.course.classset.folder import HANDOUTS, KEYS
from report.course.classset.making import ClassSet
from report.course.classset.roster import read_roster
from report.settings.lines import setting_lines
from report.storage.privacy import check_private

# Each worker holds the typesetter and the numerical libraries, so more must be asked for.
MOST_DEFAULT_JOBS = 8


def run(options: Namespace) -> int:
    lab, out = lab_from(options), options.out
    check_private(out, lab.folder)
    roster = read_roster(options.roster)
    jobs = options.jobs or min(cpu_count(), MOST_DEFAULT_JOBS)
    with setting_lines(lab.file, lab.overridden):
        outcome = ClassSet(lab, out).update(roster, jobs)
    for line in outcome.failed:
        print(f"FAILED, and not written: {line}")
    print(f"Students: {outcome.written} written, {outcome.kept} already there.")
    print(f"Hand out {out / HANDOUTS}/ID, and keep {out / KEYS} to yourself.")
    return 1 if outcome.failed else 0
