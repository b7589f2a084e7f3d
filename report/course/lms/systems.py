"""Which system a file is from, and whether a download and a gradebook belong together."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from report.course.lms import canvas, moodle
from report.course.lms.listing import BLIND, TEAM, Listing, Upload
from report.errors import InputError
from report.reading.sheet import Sheet, read_sheet
from report.reading.text import fold

SYSTEMS = moodle.Worksheet, canvas.Gradebook


def find_listing(path: Path) -> Listing | None:
    if path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        return None
    try:
        sheet = read_sheet(path)
    except InputError:  # the reader of tables knows more kinds, and has its own complaints
        return None
    return _recognised(sheet)


def _recognised(sheet: Sheet) -> Listing | None:
    return next((system(sheet) for system in SYSTEMS if system.fits(sheet)), None)


def read_listing(path: Path) -> Listing:
    if listing := _recognised(read_sheet(path)):
        return listing
    raise InputError(
        f"{path.name} is neither Moodle's grading worksheet nor Canvas's gradebook. "
        "Give the CSV file as it was downloaded."
    )


def refuse_blind(download: str, names: Sequence[str]) -> None:
    if any(system.is_blind(names) for system in SYSTEMS):
        raise InputError(f"{download} {BLIND}")


def check_download(
    download: str, listing: Listing, uploads: Sequence[Upload], names: Sequence[str]
) -> None:
    """Most uploaders must be listed under their own name: a team's number may be anyone's too."""
    file = listing.sheet.file
    if not uploads:
        refuse_blind(download, names)
        for other in SYSTEMS:
            if 2 * sum(bool(other.upload(name, False)) for name in names) > len(names):
                raise InputError(f"{download} is from {other.system}, and {file} is not.")
        return
    listed = {person.number: person.name for person in listing.people}
    uploaders = {upload.number: upload.name for upload in uploads}
    known = [number for number in uploaders if number in listed]
    agreeing = sum(_is_alike(uploaders[number], listed[number]) for number in known)
    if 2 * agreeing >= len(uploaders):
        return
    refuse_blind(download, names)
    students = sum(any(_is_alike(u, name) for name in listed.values()) for u in uploaders.values())
    if 2 * students >= len(uploaders):
        raise InputError(
            f"{download} and {file} number their students differently. Download both from one "
            f"assignment in {listing.system}."
        )
    raise InputError(
        f"The names in {download} are not those in {file}. Either it is of another course, or it "
        + TEAM
    )


def _is_alike(in_file_name: str, listed: str) -> bool:
    """A file's name drops punctuation, may swap the names, and may add the student's group."""
    one, other = (Counter(filter(str.isalnum, fold(name))) for name in (in_file_name, listed))
    added_to = "-" in in_file_name and other <= one
    return one == other or added_to or not one
