"""`logitlab template`"""

from argparse import Namespace
from pathlib import Path

from report.errors import InputError, suggest
from report.lab import read_settings, read_text
from report.locations import TEMPLATES
from report.typesetting.overrides import block_names


def run(options: Namespace) -> int:
    files = {
        file.relative_to(TEMPLATES).as_posix(): file
        for file in sorted(TEMPLATES.rglob("*"))
        if file.is_file() and file.parent.name != "init"
    }
    if options.name is None:
        for name, file in files.items():
            blocks = block_names(read_text(file))
            print(f"{name}  (blocks: {', '.join(blocks)})" if blocks else name)
        return 0
    if options.name not in files:
        raise InputError(f"There is no template '{options.name}'. {suggest(options.name, files)}")

    configured = Path("lab.toml").exists() and read_settings(Path("lab.toml")).report.templates
    copy = (options.templates or Path(configured or "templates")) / options.name
    if copy.exists():
        raise InputError(f"{copy} exists already. Edit it, or move it away first.")
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(files[options.name].read_bytes())
    print(f"Wrote {copy}")
    return 0
