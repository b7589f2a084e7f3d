"""`logitlab init`"""

import json
import re
import shutil
from argparse import Namespace
from importlib import metadata
from pathlib import Path

from report.commands.starter import starter_settings
from report.errors import InputError
from report.messages import warn
from report.settings.assignments import from_option
from report.settings.lab import open_lab
from report.settings.locations import TEMPLATES
from report.settings.text_files import read_text
from report.storage.cache import file_digest

_STARTERS = TEMPLATES / "init"


def run(options: Namespace) -> int:
    folder, table = options.folder, options.data
    if (folder / "lab.toml").exists():
        raise InputError(f"{folder / 'lab.toml'} exists already, and init overwrites nothing.")
    inside = table.resolve().is_relative_to(folder.resolve())
    name = table.resolve().relative_to(folder.resolve()) if inside else Path(table.name)
    copy = folder / name
    given = list(map(from_option, options.set))
    lab = open_lab(table, target=options.target, assignments=given, home=folder)
    if lab.file:
        raise InputError(f"{table}: --data needs a table.")
    settings, refusal = starter_settings(lab, name, given)
    source = _install_source()
    files = {
        "lab.toml": settings,
        "templates/ko/data.md": read_text(_STARTERS / "override.md"),
        ".github/workflows/publish.yml": read_text(_STARTERS / "publish.yml").replace(
            "@SOURCE@", source
        ),
    }
    if copy.exists() and file_digest(copy) != file_digest(table):
        raise InputError(f"{copy} exists already and is another table. init overwrites nothing.")

    for file_name, text in files.items():
        file = folder / file_name
        if file.exists():
            print(f"Kept {file}")
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="\n")
        print(f"Wrote {file}")
    with (folder / ".gitignore").open("ab") as ignored:
        own_table = re.sub(r"([\\\[*? ])", r"\\\1", name.as_posix())
        rules = f"{read_text(_STARTERS / 'gitignore')}!/{own_table}\n"
        ignored.write(b"\n" * (ignored.tell() > 0) + rules.encode())
    print(f"Listed keys, grades and all other tables, such as rosters, in {folder / '.gitignore'}")
    if not copy.exists():
        shutil.copyfile(table, copy)
        print(f"Copied the table to {copy}. If its rows are private, keep the repository private.")
    print(
        "The workflow publishes the report on GitHub Pages. That site is public, even from a "
        "private repository."
    )
    if not source:
        print("To publish, set the repository variable LOGITLAB_SOURCE to logitlab's git URL.")
    if refusal:
        warn(refusal)
        print(f"First fill in the TO DO in {folder / 'lab.toml'}, or correct {copy}.")
    print(f"Next: logitlab build {folder / 'lab.toml'}")
    return 0


def _install_source() -> str:
    """The public git URL that this logitlab was installed from, if it was."""
    for distribution in metadata.distributions(name="logitlab"):
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        if "vcs_info" in origin and re.fullmatch(r"https://[\w./~-]+", origin["url"]):
            return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"
    return ""
