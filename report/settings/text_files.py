"""Settings and templates as text."""

import io
from pathlib import Path

from report.errors import InputError


def read_text(file: Path) -> str:
    return as_text(file.read_bytes(), file.name)


def as_text(content: bytes, name: str) -> str:
    """A settings or template file, which is UTF-8 with or without a byte order mark."""
    try:
        return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it again as UTF-8.") from None
