"""`logitlab class`"""

from argparse import Namespace

from report.commands import lab_from
from report.course.classset.delivery import HANDOUTS_ZIP
from report.course.classset.folder import HANDOUTS, KEYS
from report.course.classset.session import make_class


def run(options: Namespace) -> int:
    out = options.out
    made = make_class(options.roster, lab_from(options), out, options.gradebook, options.jobs)
    for line in made.failed:
        print(f"FAILED, and not written: {line}")
    print(f"Students: {made.written} written, {made.kept} already there.")
    print(f"Hand out {out / HANDOUTS}/ID, and keep {out / KEYS} to yourself.")
    if made.delivery and made.delivery.name == HANDOUTS_ZIP:
        print(f"In Moodle, upload {made.delivery} as the assignment's feedback files.")
    elif made.delivery:
        print(f"{made.delivery} lists each student's files for a mail merge.")
    return 1 if made.failed else 0
