"""What a system's list of students offers, whichever system it is from."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from msgspec import Struct

from report.errors import InputError
from report.reading import parse_number
from report.reading.sheet import Sheet
from report.reading.text import quote
from report.storage.spreadsheet import inert

BLIND = (
    "is of a blind-marked (anonymous) assignment, which hides who is who. Reveal the identities, "
    "and download it again."
)
TEAM = "is of a team (group) assignment, but each student has their own data and mark."


class Upload(Struct, frozen=True):
    """What a system put into the name of a file that it was given."""

    name: str
    number: str
    file: str
    attachment: str = ""


@dataclass(frozen=True)
class Person:
    row: int  # of the sheet
    number: str  # the system's, as in the names of their files
    name: str
    id: str  # in a class set that is made from this list
    ids: Sequence[str]  # what any class set may know them by, the likeliest first
    email: str


class Listing(ABC):
    system: ClassVar[str]
    sheet: Sheet
    people: list[Person]

    @staticmethod
    @abstractmethod
    def upload(name: str, is_folder: bool) -> Upload | None:
        """From one part of a path in the download of all submissions."""

    @staticmethod
    @abstractmethod
    def is_blind(names: Sequence[str]) -> bool:
        """Whether a download with these names at its top level hides the students."""

    @abstractmethod
    def mark_column(self, wanted: str | None) -> int: ...

    @abstractmethod
    def maximum(self, person: Person, column: int) -> str: ...

    @abstractmethod
    def students_columns(self) -> range:
        """Those that students can write in."""

    @abstractmethod
    def feedback_file(
        self, person: Person, uploads: Sequence[Upload], text: str
    ) -> tuple[str, bytes] | None:
        """Named so that it reaches this person, if anything can."""

    def students(self, find: Callable[[str], str | None]) -> dict[str, Person]:
        """By their id in a class set. A likelier id is never displaced by a chance match."""
        found: dict[str, Person] = {}
        for rank in range(max((len(person.ids) for person in self.people), default=0)):
            taken, new = {person.row for person in found.values()}, dict[str, Person]()
            for person in self.people:
                student = None if person.row in taken else find(person.ids[rank])
                if student and student not in found and new.setdefault(student, person) != person:
                    raise InputError(f"{self.sheet.file} lists {quote(student)} twice.")
            found |= new
        if not found:
            raise InputError(
                f"{self.sheet.file} has none of this class's ids. It needs the column that the "
                "ids of the class set came from, such as the ID number or the e-mail address."
            )
        return found

    def filled(
        self, column: int, shares: Iterable[tuple[Person, float]]
    ) -> tuple[bytes, list[str]]:
        """The file with each share of the maximum in it, and the other marks that these replace."""
        rows, replaced = [list(row) for row in self.sheet.rows], []
        for person, share in shares:
            maximum, before = self.maximum(person, column), rows[person.row][column].strip()
            if before.upper() == "EX":  # excused
                continue
            mark = round(share * (amount(maximum) or 0), 2)
            if before and amount(before) != mark:
                replaced.append(f"{person.name} {before} → {mark:g}")
            comma = re.search(r",\d\d?$", maximum)
            rows[person.row][column] = f"{mark:.2f}".replace(".", "," if comma else ".")
        for person in self.people:
            for at in self.students_columns():
                cell = rows[person.row][at]
                if cell != "-" and amount(cell) is None:
                    rows[person.row][at] = inert(cell)
        return self.sheet.encode(rows), replaced

    def _with_points(self, column: int) -> int:
        if not all(amount(self.maximum(person, column)) for person in self.people):
            raise InputError(
                f"{self.sheet.file}: {quote(self.sheet.rows[0][column])} has no maximum in points "
                f"to scale the marks to. Give the assignment one in {self.system}."
            )
        return column


def amount(cell: str) -> float | None:
    """Points, which have at most two decimals."""
    cell = cell.strip()
    return parse_number(cell, "," if re.search(r",\d\d?$", cell) else ".")


def is_address(cell: str) -> bool:
    return bool(re.fullmatch(r"[^@\s]+@[^@\s]+\.[^@\s]+", cell))


def full_name(first: str, last: str) -> str:
    return last + first if re.fullmatch("[가-힣]+", last + first) else f"{first} {last}".strip()


def by_title(titles: Mapping[str, int], *wanted: str) -> int | None:
    return next((titles[title] for title in wanted if title in titles), None)
