"""The files in a folder or a zip, and in the zips among them. No name in a zip is ever a path."""

import io
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from bs4 import UnicodeDammit

from report.course.lms.listing import Upload
from report.errors import InputError
from report.reading.delimited import ENCODINGS
from report.reading.limits import check_limit
from report.reading.text import clean

MAX_ENTRIES = 20_000  # of one zip
MAX_DOWNLOAD_BYTES = 8 * 2**30
MAX_FILE_BYTES = 50 * 2**20
MAX_STUDENT_BYTES = 150 * 2**20
MAX_STUDENT_FILES = 40
MAX_DEPTH = 3  # zips in one another, the download included

_ENCRYPTED, _UTF8_NAMES = 0x1, 0x800
_LITTER = {
    *("desktop.ini", "thumbs.db", "ehthumbs.db", "$recycle.bin", "system volume information"),
    *("__macosx", "icon", "__pycache__", "@eadir"),
}
_SMALLER = "Hand in the answers alone."

Namer = Callable[[str, bool], Upload | None]


@dataclass(frozen=True)
class Found:
    file: Path  # on disk: itself, or the zip that it is in
    parts: tuple[str, ...]
    read: Callable[[], bytes]  # raises InputError
    upload: Upload | None = None
    owner: tuple[str, ...] = ()  # whose limits it counts against. Empty outside a zip.

    @property
    def name(self) -> str:
        """As its author called it."""
        prefixed = self.upload and self.upload.file and self.parts[-1].endswith(self.upload.file)
        return self.upload.file if self.upload and prefixed else self.parts[-1]


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


class Unpacker:
    """A file can be read only until the next is asked for."""

    def __init__(self, namer: Namer) -> None:
        self._namer = namer
        self._bytes: Counter[tuple[str, ...]] = Counter()
        self._files: Counter[tuple[str, ...]] = Counter()

    def walk(self, path: Path) -> Iterator[Found]:
        if not path.is_dir():
            yield from self._members(Found(path, (), path.read_bytes), path, 1)
            return
        for file in sorted(filter(Path.is_file, path.rglob("*"))):
            parts = tuple(map(clean, file.relative_to(path).parts))
            found = Found(file, (), partial(_read_whole, file))
            if named := self._named(found, parts):
                yield from self._opened(named, 1)

    def _named(self, within: Found, parts: tuple[str, ...]) -> Found | None:
        """None for what a system or a program leaves lying about. The outermost uploader counts."""
        upload = within.upload
        for at, part in enumerate(parts, 1):
            if not upload and not part.startswith("._"):
                upload = self._namer(part, at < len(parts))
                part = upload.file if upload else part
            if part.startswith((".", "~$")) or part.casefold() in _LITTER:
                return None
        owner = (upload.number,) if upload else within.owner
        return Found(within.file, within.parts + parts, within.read, upload, owner)

    def _opened(self, found: Found, depth: int) -> Iterator[Found]:
        if not is_zip(found.name):
            yield found
            return
        try:
            if depth > MAX_DEPTH:
                raise InputError(f"{found.name} lies in more than {MAX_DEPTH} zips. {_SMALLER}")
            source = found.file if depth == 1 else io.BytesIO(found.read())
            yield from self._members(found, source, depth)
        except InputError as error:
            yield Found(found.file, found.parts, partial(_fail, error), found.upload, found.owner)

    def _members(self, zipped: Found, source: Path | IO[bytes], depth: int) -> Iterator[Found]:
        name = zipped.name if zipped.parts else zipped.file.name
        try:
            archive = ZipFile(source)
        except (BadZipFile, ValueError, NotImplementedError):
            raise InputError(f"{name} is not a zip, or is damaged.") from None
        with archive:
            entries = archive.infolist()
            check_limit(name, len(entries), MAX_ENTRIES, "files", _SMALLER)
            total = sum(min(entry.file_size, MAX_FILE_BYTES) for entry in entries)
            check_limit(name, total, MAX_DOWNLOAD_BYTES, "unpacked bytes", _SMALLER)
            listed = [(parts, entry) for entry in entries if (parts := _parts(entry))]
            # The shallowest first, so that a project's libraries do not use up its limits.
            for parts, entry in sorted(listed, key=lambda pair: (len(pair[0]), pair[0])):
                if named := self._named(zipped, parts):
                    owner = named.owner or named.parts
                    read = partial(self._unpack, archive, entry, named.name, owner)
                    member = Found(named.file, named.parts, read, named.upload, owner)
                    yield from self._opened(member, depth + 1)

    def _unpack(self, archive: ZipFile, entry: ZipInfo, name: str, owner: tuple[str, ...]) -> bytes:
        check_limit(name, entry.file_size, MAX_FILE_BYTES, "bytes", _SMALLER)
        self._bytes[owner] += entry.file_size
        self._files[owner] += 1
        check_limit(name, self._bytes[owner], MAX_STUDENT_BYTES, "bytes of one student", _SMALLER)
        check_limit(name, self._files[owner], MAX_STUDENT_FILES, "files of one student", _SMALLER)
        # Python unpacks the other methods without a bound.
        if entry.flag_bits & _ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(f"{name} has a password or an unusual compression. Zip it plainly.")
        try:
            with archive.open(entry) as stream:
                return stream.read(entry.file_size + 1)
        except Exception:  # zipfile and zlib have many ways to say so
            raise InputError(f"{name} is damaged.") from None


def _parts(entry: ZipInfo) -> tuple[str, ...]:
    """Empty for a folder. Windows and macOS write names without saying in which encoding."""
    name = entry.orig_filename
    if not entry.flag_bits & _UTF8_NAMES and not name.isascii():
        name = UnicodeDammit(name.encode("cp437"), user_encodings=ENCODINGS).unicode_markup or name
    parts = [clean(part) for part in name.replace("\\", "/").split("/")]
    return tuple(part for part in parts if part not in ("", ".", "..")) if parts[-1] else ()


def _read_whole(file: Path) -> bytes:
    check_limit(file.name, file.stat().st_size, MAX_FILE_BYTES, "bytes", _SMALLER)
    return file.read_bytes()


def _fail(error: InputError) -> bytes:
    raise error
