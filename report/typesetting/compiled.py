"""Compiled templates, kept because compiling is half of a rebuild.

The lab's cache never holds code. A bundled template is part of the program, so its bytecode lies
with the program's own, under the same rules. An instructor's is kept in memory alone.
"""

import sys
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path
from types import CodeType

import jinja2
from jinja2 import BytecodeCache, Environment, FileSystemBytecodeCache
from jinja2.bccache import Bucket

from report.storage.cache import digest, file_digest
from report.typesetting.sources import Sources

_HERE = Path(__file__).parent
# What decides the code that a template compiles to.
_COMPILER = digest(
    jinja2.__version__, [file_digest(_HERE / name) for name in ("limits.py", "environment.py")]
)
_FOLDER = Path(cache_from_source(__file__)).parent
_on_disk = FileSystemBytecodeCache(str(_FOLDER), f"%s.{sys.implementation.cache_tag}.jinja")
_in_memory: dict[str, tuple[str, CodeType | None]] = {}


class Compiled(BytecodeCache):
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._bundled: set[str] = set()

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(_COMPILER + source)

    def get_bucket(
        self, environment: Environment, name: str, filename: str | None, source: str
    ) -> Bucket:
        # Escaping is compiled in, and a notebook's template may include a page's.
        filename = f"{filename} {environment.autoescape}"
        if name not in self._sources.replaced:
            self._bundled.add(self.get_cache_key(name, filename))
        return super().get_bucket(environment, name, filename, source)

    def load_bytecode(self, bucket: Bucket) -> None:
        checksum, code = _in_memory.get(bucket.key, ("", None))
        if checksum == bucket.checksum:
            bucket.code = code
        elif bucket.key in self._bundled:
            with suppress(OSError, EOFError, ValueError):
                _on_disk.load_bytecode(bucket)
            if bucket.code:
                _in_memory[bucket.key] = bucket.checksum, bucket.code

    def dump_bytecode(self, bucket: Bucket) -> None:
        _in_memory[bucket.key] = bucket.checksum, bucket.code
        if bucket.key in self._bundled and not sys.dont_write_bytecode:
            with suppress(OSError):  # the installation may be read-only
                _on_disk.dump_bytecode(bucket)
