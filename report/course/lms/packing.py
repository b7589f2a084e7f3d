"""Zips for uploading."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def pack(target: Path | IO[bytes], files: Iterable[tuple[str, bytes]]) -> None:
    """Without dates, so that the same files give the same bytes."""
    with ZipFile(target, "w") as archive:
        for name, content in files:
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED, compresslevel=1)
