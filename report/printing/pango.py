"""The system's Pango and Fontconfig, which WeasyPrint needs."""

import contextlib
import ctypes.util
import io
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from report.errors import InputError
from report.importing import import_lean

_INSTALL = {
    "darwin": "run brew install pango, and if it is still not found, export "
    "DYLD_FALLBACK_LIBRARY_PATH=$(brew --prefix)/lib",
    "win32": "install MSYS2, run pacman -S mingw-w64-ucrt-x86_64-pango in its UCRT64 shell, and "
    "unless it is in C:\\msys64, set WEASYPRINT_DLL_DIRECTORIES to its ucrt64\\bin",
}.get(sys.platform, "run sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0")


def missing_library() -> str | None:
    """Loads WeasyPrint. Returns what to install if it cannot be loaded."""
    search = ctypes.util.find_library
    if sys.platform == "linux":
        # WeasyPrint tries the Windows names first, and each miss would run the C compiler.
        ctypes.util.find_library = lambda name: None
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # its own advice is a link
            import_lean("report.printing.pdf")
    except OSError:
        return (
            "The PDF needs the Pango library, which was not found. Use logitlab's environment.yml "
            f"with conda, or {_INSTALL}"
        )
    finally:
        ctypes.util.find_library = search
    return None


@contextlib.contextmanager
def font_configuration() -> Iterator[Any]:
    from weasyprint.text.ffi import ffi, pangoft2
    from weasyprint.text.fonts import FontConfiguration

    folder, configuration = _ascii_folder(), FontConfiguration()
    configuration._folder = folder  # which it removes
    try:
        yield configuration
    finally:
        # Pango would never free Fontconfig's settings, so a class set would keep growing.
        font_map = ffi.cast("PangoFcFontMap *", configuration.font_map)
        pangoft2.pango_fc_font_map_set_config(font_map, ffi.NULL)


def _ascii_folder() -> Path:
    """WeasyPrint gives Fontconfig each font's path both in UTF-8 and in the locale's encoding.

    Where those differ, as with a Hangul user name under CP949, other fonts stand in without a word.
    """
    for parent in tempfile.gettempdir(), os.environ.get("PUBLIC", "/tmp"):
        if parent.isascii():
            with contextlib.suppress(OSError):
                return Path(tempfile.mkdtemp(prefix="logitlab-", dir=parent))
    raise InputError("The PDF needs a temporary folder with an ASCII path. Set TEMP to one.")
