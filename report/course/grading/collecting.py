"""All that was handed in, from a table, a notebook, a folder or a system's download."""

import io
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, is_zipfile

from msgspec.structs import replace

from report.course.classset.answers import ANSWER_FILE_PREFIX
from report.course.classset.folder import HANDOUT_FILES
from report.course.grading.notebooks import read_notebook
from report.course.grading.submissions import Submission, read_submissions
from report.course.grading.unpacking import Found, Unpacker, is_zip
from report.course.lms.listing import Listing, Person
from report.course.lms.systems import SYSTEMS, check_download, refuse_blind
from report.errors import InputError
from report.messages import warn
from report.reading.limits import check_limit

MAX_TABLE_BYTES = 5 * 2**20  # unpacked, if it is a workbook
MAX_UPLOADED_ROWS = 10
MOST_TROUBLES = 3  # that are listed of one student's upload

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".parquet")
_HANDOUTS = {*HANDOUT_FILES, "worksheet.html"}
_ALONE = "Hand in the file that the notebook saves."


def collect(path: Path, listing: Listing | None, people: Mapping[str, Person]) -> list[Submission]:
    """A bad file among many is one student's problem. A bad single file is bad input."""
    if not path.is_dir() and not is_zip(path.name):
        return _single(path)
    top = path.resolve().name
    groups: dict[tuple[str, ...], list[Submission]] = defaultdict(list)
    names = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for found in Unpacker(listing.upload if listing else lambda *_: None).walk(path):
            names.append(_outermost_name(found))
            groups[found.owner] += _read(found, top, Path(scratch))
    uploads = [one.upload for group in groups.values() for one in group if one.upload]
    if listing:
        check_download(top, listing, uploads, names)
    elif is_zip(path.name):
        refuse_blind(top, names)
    if not listing and any(system.upload(name, False) for name in names for system in SYSTEMS):
        warn("Without --gradebook, a file counts for the id typed in it, whoever uploaded it.")
    ids = {person.number: student for student, person in people.items()}
    handed_in = [
        _of_uploader(one, ids, listing.system) if listing else one
        for owner, group in groups.items()
        for one in (_without_extras(group) if owner else group)
    ]
    if not handed_in:
        raise InputError(f"{path} holds no answer files.")
    # A notebook, and the file that it saved, are one answer.
    shown = {_content(one) for one in handed_in if one.is_notebook and not one.error}
    return [one for one in handed_in if one.is_notebook or _content(one) not in shown]


def _single(path: Path) -> list[Submission]:
    if not _is_notebook(path.name):
        return read_submissions(path)
    with tempfile.TemporaryDirectory() as scratch:
        read = _from_notebook(path.name, path.read_bytes(), Path(scratch))
    if read[0].error:
        raise InputError(read[0].error)
    return [replace(one, file=str(path.resolve()), source=path.name) for one in read]


def _read(found: Found, top: str, scratch: Path) -> list[Submission]:
    name, source = found.name, "/".join((top, *found.parts))
    suffix = PurePosixPath(name).suffix.lower()
    try:
        if _is_notebook(name):
            read = _from_notebook(name, found.read(), scratch)
        elif name in _HANDOUTS or (suffix not in _TABLES and not is_zip(name)):
            read = [Submission("", "", "", error=f"{name} is not a table of answers.", extra=True)]
        else:
            read = _from_table(name, found.read(), scratch)
        if found.upload:
            check_limit(name, len(read), MAX_UPLOADED_ROWS, "rows", _ALONE)
    except InputError as error:
        read = [Submission("", "", "", error=str(error))]
    except Exception as error:  # whatever a reader makes of one file, the class is still graded
        read = [Submission("", "", "", error=f"{name} cannot be read ({type(error).__name__}).")]
    if read[0].error and name in _HANDOUTS and not found.upload:
        return []
    named = PurePosixPath(name).stem.removeprefix(ANSWER_FILE_PREFIX)
    return [
        replace(
            one,
            file=str(found.file.resolve()).encode(errors="replace").decode(),
            source=source + one.source,
            written_id=named if one.error else one.written_id,
            upload=found.upload,
        )
        for one in read
    ]


def _from_notebook(name: str, content: bytes, scratch: Path) -> list[Submission]:
    notebook = read_notebook(name, content)
    try:
        if (answers := notebook.answers) is None:
            raise InputError(f"{name} shows no answers. Run every cell, then save it.")
        read = _from_table(name, answers.encode(), scratch)
    except InputError as error:
        read = [Submission("", "", "", error=str(error))]
    written = notebook.written
    return [replace(one, source="", written=written, is_notebook=True) for one in read]


def _from_table(name: str, content: bytes, scratch: Path) -> list[Submission]:
    """Their sources are only their places in the table."""
    size = len(content)
    if is_zipfile(stream := io.BytesIO(content)):
        size = max(size, sum(entry.file_size for entry in ZipFile(stream).infolist()))
    check_limit(name, size, MAX_TABLE_BYTES, "bytes", _ALONE)
    file = scratch / "handed-in-table"
    file.write_bytes(content)
    try:
        read = read_submissions(file)
    except InputError as error:
        raise InputError(str(error).replace(file.name, name)) from None
    return [replace(one, source=one.source.removeprefix(file.name)) for one in read]


def _without_extras(upload: list[Submission]) -> list[Submission]:
    """Beside an answer, a report or a script needs no remark."""
    read = [one for one in upload if not one.error or one.written]
    troubles = [one for one in upload if one not in read and not (read and one.extra)]
    return read + sorted(troubles, key=lambda one: one.extra)[:MOST_TROUBLES]


def _of_uploader(one: Submission, ids: Mapping[str, str], system: str) -> Submission:
    if not (upload := one.upload):
        return one
    return replace(
        one,
        file=f"{system} {upload.number}",
        written_id=ids.get(upload.number, f"{upload.name} ({system} {upload.number})"),
        typed_id="" if one.error else one.written_id,
    )


def _outermost_name(found: Found) -> str:
    """The part of its path that a system would have named."""
    named = (p for p in found.parts if any(system.upload(p, False) for system in SYSTEMS))
    return next(named, found.parts[-1])


def _is_notebook(name: str) -> bool:
    """A browser may add an extension of its own."""
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def _content(one: Submission) -> object:
    return one.written_id, one.error, frozenset(one.numbers.items())
