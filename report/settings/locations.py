"""Where the bundled files are: inside the package in a wheel, beside it in a checkout."""

from importlib.util import find_spec
from pathlib import Path
from unicodedata import normalize

from report.errors import InputError

PACKAGE = Path(__file__).resolve().parent.parent
_HOME = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
TEMPLATES = _HOME / "templates"
BUNDLED_LAB = _HOME / "data" / "lab.toml"
SOLVERS = PACKAGE.parent / "solvers"


def package_folder(name: str) -> Path:
    """The folder of an installed package, found without importing it."""
    spec = find_spec(name)
    if spec is None or not spec.submodule_search_locations:
        raise InputError(f"The package '{name}' is missing. Install logitlab again with pip.")
    return Path(next(iter(spec.submodule_search_locations)))


def as_saved(file: Path) -> Path:
    """macOS spells Hangul in file names by its letters (NFD), and people type syllables (NFC)."""
    if file.exists() or file.parent == file:
        return file
    folder, name = as_saved(file.parent), normalize("NFC", file.name)
    siblings = folder.iterdir() if folder.is_dir() else ()
    return next((other for other in siblings if normalize("NFC", other.name) == name), file)
