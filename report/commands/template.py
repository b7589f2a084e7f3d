"""`logitlab template`"""

from argparse import Namespace
from pathlib import Path

from report.errors import InputError, suggest
from report.lab import read_settings, read_text
from report.template_folder import bundled_templates
from report.typesetting.overrides import block_names


def run(options: Namespace) -> int:
    files = bundled_templates()
    if options.name is None:
        for name, file in files.items():
            blocks = block_names(read_text(file))
            print(f"{name}  (blocks: {', '.join(blocks)})" if blocks else name)
        return 0
    if options.name not in files:
        raise InputError(f"There is no template '{options.name}'. {suggest(options.name, files)}")

    configured = Path("lab.toml").exists() and read_settings(Path("lab.toml")).report.templates
    usual = Path(configured or "templates")
    folder = options.templates or usual
    copy = folder / options.name
    if copy.exists():
        raise InputError(f"{copy} exists already. Edit it, or move it away first.")
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(files[options.name].read_bytes())
    print(f"Wrote {copy}")
    if not Path("lab.toml").exists() or folder.resolve() != usual.resolve():
        print(f"No lab.toml here leads to that folder, so build with: --templates {folder}")
    return 0
