"""Keeps keys and grades out of whatever gets published or committed."""

from pathlib import Path

from report.errors import InputError
from report.messages import warn


def check_private(out: Path, lab_folder: Path) -> None:
    _refuse_file(out)
    folder = out.resolve()
    published = {(home / "out").resolve() for home in (Path.cwd(), lab_folder)}
    for place in (folder, *folder.parents):
        of_a_lab = place.name.casefold() == "out" and (place.parent / "lab.toml").is_file()
        if place in published or of_a_lab or _holds_report(place):
            raise InputError(
                f"{out} would be published with the report in {place}. Choose another --out."
            )
    if (folder / ".git").exists() or (folder / "lab.toml").exists():
        raise InputError(
            f"{out} holds a lab or a repository, and all of --out is kept out of git. "
            "Choose a folder inside it."
        )


def check_publishable(out: Path) -> None:
    """The other way round: a report must not be put where keys or grades already are."""
    _refuse_file(out)
    for name in "keys/*/key.pdf", "*/key.pdf", "keys/*/key.html", "*/key.html", "grades.csv":
        if found := next(out.glob(name), None):
            raise InputError(
                f"{out} gets published, and it holds {found.name}. Choose another --out."
            )


def keep_out_of_git(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    ignore = out / ".gitignore"
    if not ignore.exists():
        ignore.write_bytes(b"*\n")
    elif b"*" not in ignore.read_bytes().split():
        warn(f"{ignore} is yours and was left alone. See that it keeps this folder out of git.")


def _refuse_file(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. --out needs a folder.")


def _holds_report(folder: Path) -> bool:
    reports = (folder / f"report.{kind}" for kind in ("html", "pdf"))
    return (folder / "results.json").is_file() and any(file.is_file() for file in reports)
