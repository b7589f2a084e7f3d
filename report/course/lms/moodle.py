"""Moodle. Its headings are translated, so its files are known by their shape."""

import re
from collections.abc import Sequence

from report.course.lms.listing import (
    BLIND,
    TEAM,
    Listing,
    Person,
    Upload,
    amount,
    by_title,
    is_address,
)
from report.errors import InputError, suggest
from report.reading.sheet import Sheet
from report.reading.text import clean, fold, quote

# Folded headings, in English and Korean.
ID_NUMBER = ("idnumber", "id번호", "학번")
FIRST_AND_LAST = (("firstname", "lastname"), ("이름", "성"))
_STATUS = ("status", "상태")
_GRADE = ("grade", "성적")
_TEAM = ("group", "모둠", "그룹")

_IDENTIFIER = re.compile(r"(\D+?) ?(\d+)")
_UPLOAD = re.compile(r"(.*?)_(\d+)_assignsubmission_[a-z]+_?(.*)", re.DOTALL)
_FEWEST_COLUMNS = 5


class Worksheet(Listing):
    system = "Moodle"

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, titles = sheet, sheet.titles
        rows = {at: list(map(clean, row)) for at, row in sheet.body.items()}
        status = by_title(titles, *_STATUS)
        end = status or min(self._grade_columns(), default=len(sheet.rows[0])) - 1
        if end < 2 or all(fold(row[1]) == fold(row[0]) for row in rows.values()):
            raise InputError(f"{sheet.file} {BLIND}")
        if by_title(titles, *_TEAM):
            raise InputError(f"{sheet.file} {TEAM}")
        fields = range(2, end)
        email = next((at for at in fields if any(is_address(r[at]) for r in rows.values())), None)
        likely = by_title(titles, *ID_NUMBER), email
        order = [*filter(None, likely), *(at for at in fields if at not in likely)]
        self.people = [
            Person(
                at,
                re.sub(r"\D", "", row[0]),
                row[1],
                next((row[field] for field in likely if field and row[field]), ""),
                [row[field] for field in order],
                row[email] if email else "",
            )
            for at, row in rows.items()
        ]

    @staticmethod
    def fits(sheet: Sheet) -> bool:
        found = [_IDENTIFIER.fullmatch(clean(row[0])) for row in sheet.body.values()]
        words = {match and match[1] for match in found}
        if len(words) != 1 or None in words or len(sheet.rows[0]) < _FEWEST_COLUMNS:
            return False
        return sheet.titles.get("identifier") == 0 or bool(_before_maximum(sheet))

    @staticmethod
    def upload(name: str, is_folder: bool) -> Upload | None:
        match = _UPLOAD.fullmatch(name)
        return Upload(*match.groups()) if match else None

    @staticmethod
    def is_blind(names: Sequence[str]) -> bool:
        """Everyone is called Participant, in some language."""
        found = {u.number: u.name for name in names if (u := Worksheet.upload(name, False))}
        called = {fold(name).removesuffix(number) for number, name in found.items()}
        return len(called) == 1 and (
            len(found) > 2 or called <= {"participant", "참가자", "참여자"}
        )

    def mark_column(self, wanted: str | None) -> int:
        header = self.sheet.rows[0]
        found = (
            self._grade_columns() if wanted is None else [self.sheet.titles.get(fold(wanted), 0)]
        )
        if wanted is not None and not 0 < found[0] < len(header) - 1:
            raise InputError(
                f"{self.sheet.file} has no grade column {quote(wanted)}. {suggest(wanted, header)}"
            )
        if len(found) != 1:
            raise InputError(f"{self.sheet.file}: name the column of the grades with --column.")
        return self._with_points(found[0])

    def maximum(self, person: Person, column: int) -> str:
        return self.sheet.rows[person.row][column + 1]

    def students_columns(self) -> range:
        """The last is the instructor's feedback, which Moodle reads back."""
        return range(1, len(self.sheet.rows[0]) - 1)

    def feedback_file(
        self, person: Person, uploads: Sequence[Upload], text: str
    ) -> tuple[str, bytes]:
        # The mark keeps a browser from guessing the encoding.
        return addressed(person, "feedback.txt"), text.encode("utf-8-sig")

    def _grade_columns(self) -> list[int]:
        titled = by_title(self.sheet.titles, *_GRADE)
        return [titled] if titled else _before_maximum(self.sheet)


def addressed(person: Person, file: str) -> str:
    """A name in a zip of feedback files. Moodle cuts it at underscores."""
    name = " ".join(re.findall(r"[^\W_]+", person.name))[:60] or "Participant"
    return f"{name}_{person.number}_assignsubmission_file_{file}"


def _before_maximum(sheet: Sheet) -> list[int]:
    """The columns that are blank or marks, and are followed by one maximum for everyone."""
    columns = [set(map(clean, cells)) for cells in zip(*sheet.body.values(), strict=False)]
    return [
        at
        for at in range(2, len(columns) - 1)
        if len(columns[at + 1]) == 1
        and (most := amount(min(columns[at + 1])))
        and all((mark := amount(cell or "0")) is not None and mark <= most for cell in columns[at])
    ]
