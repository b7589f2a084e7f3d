"""The two files that go back to Moodle or Canvas."""

import io
from collections import defaultdict
from collections.abc import Mapping, Sequence

from report.course.grading.standing import Standing
from report.course.grading.submissions import Submission
from report.course.lms.listing import Listing, Person, Upload
from report.course.lms.packing import pack
from report.messages import warn
from report.reading.text import quote_some

GRADEBOOK, FEEDBACK_ZIP = "gradebook.csv", "feedback.zip"


class Return:
    """Only of those whose mark is final: an upload must not give half a mark, or a 0 unasked."""

    def __init__(
        self, listing: Listing, people: Mapping[str, Person], standings: Sequence[Standing]
    ) -> None:
        self._listing, self._people = listing, people
        students = [one for one in standings if one.entry.key]
        present = [one for one in students if one.took_part]
        self._final = [one for one in present if not one.waiting and one.entry.id in people]
        rows = {person.row for person in people.values()}
        left = {
            "handed in nothing": [one.entry.id for one in students if not one.took_part],
            "have written answers to be marked": [one.entry.id for one in present if one.waiting],
            "have no key": [person.name for person in listing.people if person.row not in rows],
            f"are not in {listing.sheet.file}": [
                one.entry.id for one in present if one.entry.id not in people
            ],
        }
        for why, who in left.items():
            if who:
                warn(f"{GRADEBOOK} has no new mark for {len(who)} who {why}: {quote_some(who)}.")

    def gradebook(self, column: int) -> bytes:
        shares = ((self._people[one.entry.id], one.share) for one in self._final)
        content, replaced = self._listing.filled(column, shares)
        if replaced:
            warn(f"{GRADEBOOK} replaces {len(replaced)} marks: {quote_some(replaced, 20)}.")
        return content

    def feedback(self, texts: Mapping[str, str], submissions: Sequence[Submission]) -> bytes:
        uploads: dict[str, list[Upload]] = defaultdict(list)
        for one in reversed(submissions):  # a resubmission has new attachments
            if one.upload:
                uploads[one.upload.number].append(one.upload)
        files = {}
        for student in (one.entry.id for one in self._final):
            person = self._people[student]
            files[student] = self._listing.feedback_file(
                person, uploads[person.number], texts[student]
            )
        if unreached := [student for student, file in files.items() if not file]:
            warn(
                f"{FEEDBACK_ZIP} cannot reach {len(unreached)} who uploaded no notebook, CSV, text "
                f"or zip: {quote_some(unreached)}. Send them their file from feedback/."
            )
        pack(packed := io.BytesIO(), filter(None, files.values()))
        return packed.getvalue()
