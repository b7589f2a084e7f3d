"""The system's Pango and Fontconfig, which WeasyPrint needs."""

import contextlib
import ctypes.util
import io
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from report.errors import InputError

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
            import weasyprint  # noqa: F401
    except OSError:
        return (
            "The PDF needs the Pango library, which was not found. Use logitlab's environment.yml "
            f"with conda, or {_INSTALL}"
        )
    finally:
        ctypes.util.find_library = search
    return None


def font_configuration() -> Any:
    """With its fonts in a folder whose path is ASCII.

    WeasyPrint gives Fontconfig each path both in UTF-8 and in the locale's encoding. Where those
    differ, as with a Hangul user name under CP949, other fonts stand in without a word.
    """
    from weasyprint.text.fonts import FontConfiguration

    for parent in tempfile.gettempdir(), os.environ.get("PUBLIC", "/tmp"):
        if parent.isascii():
            with contextlib.suppress(OSError):
                configuration = FontConfiguration()
                configuration._folder = Path(tempfile.mkdtemp(prefix="logitlab-", dir=parent))
                return configuration  # which removes the folder
    raise InputError("The PDF needs a temporary folder with an ASCII path. Set TEMP to one.")
