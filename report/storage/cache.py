"""A bounded store of plain data, keyed by content. Anything doubtful in it is a miss."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from msgspec import DecodeError, msgpack
from platformdirs import user_cache_path

LIMIT_BYTES = 256 * 2**20
_OWN_FILE = re.compile(r"[0-9a-f]{64}(\.\d+)?\.entry")
_BLOCK = 4096
Value = TypeVar("Value")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_with_state(path: Path) -> tuple[bytes, str | None]:
    """A file's bytes and the digest of those very bytes, which is None if it is absent."""
    if not path.is_file():
        return b"", None
    content = path.read_bytes()
    return content, hashlib.sha256(content).hexdigest()


def cache_folder() -> Path:
    return Path(os.environ.get("LOGITLAB_CACHE") or user_cache_path("logitlab"))


class Cache:
    def __init__(self, folder: Path | None, limit: int = LIMIT_BYTES) -> None:
        """With no folder, nothing is read or kept."""
        self.folder, self.limit = folder, limit
        self._grown = False

    def get(self, key: str) -> Any:
        if self.folder is None:
            return None
        entry = self.folder / f"{key}.entry"
        try:
            content = entry.read_bytes()
            seal, body = content[:32], content[32:]
            if seal != _seal(key, body):
                return None
            os.utime(entry)
            return msgpack.decode(body)
        except (OSError, DecodeError):
            return None

    def put(self, key: str, value: object) -> None:
        if self.folder is None:
            return
        # A cache that cannot be written only makes the next build slower.
        with suppress(OSError, OverflowError, UnicodeError):
            body = msgpack.encode(value)
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            draft = self.folder / f"{key}.{os.getpid()}.entry"
            draft.write_bytes(_seal(key, body) + body)
            draft.replace(self.folder / f"{key}.entry")
            self._grown = True

    def remembered(self, key: str, make: Callable[[], Value]) -> Value:
        value: Value | None = self.get(key)
        if value is None:
            self.put(key, value := make())
        return value

    def trim(self) -> None:
        """Drop the least recently used entries until the rest fit the limit."""
        if self.folder is None or not self._grown:
            return
        entries = []
        for entry in os.scandir(self.folder):
            with suppress(OSError):  # another build may be trimming too
                if _OWN_FILE.fullmatch(entry.name):
                    status = entry.stat()
                    entries.append((status.st_mtime_ns, max(status.st_size, _BLOCK), entry.path))
        total = 0
        for _, size, path in sorted(entries, reverse=True):
            total += size
            if total > self.limit:
                with suppress(OSError):
                    Path(path).unlink()


def _seal(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()
