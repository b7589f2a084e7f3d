"""Where the bundled files are: inside the package in a wheel, beside it in a checkout."""

from importlib.util import find_spec
from pathlib import Path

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
