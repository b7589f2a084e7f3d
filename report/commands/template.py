"""`logitlab template`"""

import re
from argparse import Namespace
from pathlib import Path
from typing import get_args

from report.errors import InputError, suggest
from report.settings import Language
from report.settings.assignments import from_option
from report.settings.problems import posed_problems
from report.settings.template_folder import bundled_templates
from report.settings.text_files import read_text
from report.settings.toml_file import read_settings, settings_of_table
from report.typesetting.overrides import block_names, declared_chapter, parent_of

_BLOCK = re.compile(r"\{% block (\w+) %\}\n?(.*?)\{% endblock %\}", re.DOTALL)


def run(options: Namespace) -> int:
    file, given = Path("lab.toml"), list(map(from_option, options.set))
    settings = read_settings(file, given) if file.exists() else settings_of_table("", given)
    texts = {name: read_text(file) for name, file in bundled_templates().items()}
    for posed in posed_problems(settings):
        for language in get_args(Language):
            chapter = declared_chapter(language, posed.penalty)
            texts.setdefault(f"{language}/{posed.chapter}.md", chapter)
    if options.name is None:
        for name in sorted(texts):
            blocks = block_names(_spelt_out(name, texts))
            print(f"{name}  (blocks: {', '.join(blocks)})" if blocks else name)
        return 0
    if options.name not in texts:
        raise InputError(f"There is no template '{options.name}'. {suggest(options.name, texts)}")

    usual = Path(settings.report.templates or "templates")
    folder = options.templates or usual
    copy = folder / options.name
    if copy.exists():
        raise InputError(f"{copy} exists already. Edit it, or move it away first.")
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(_spelt_out(options.name, texts).encode())
    print(f"Wrote {copy}")
    if not file.exists() or folder.resolve() != usual.resolve():
        print(f"No lab.toml here leads to that folder, so build with: --templates {folder}")
    return 0


def _spelt_out(name: str, texts: dict[str, str]) -> str:
    """A chapter with the text that it inherits written into it, so that all of it can be edited."""
    if "/penalties/" in name or not (parent := parent_of(texts[name])):
        return texts[name]
    blocks = (
        f"{{% block {b} %}}\n{body}{{% endblock %}}" for b, body in _blocks(name, texts).items()
    )
    return "\n\n".join([f'{{% extends "{parent}" %}}', *blocks]) + "\n"


def _blocks(name: str, texts: dict[str, str]) -> dict[str, str]:
    parent = parent_of(texts[name])
    blocks = _blocks(parent, texts) if parent else {}
    for block, body in _BLOCK.findall(texts[name]):
        blocks[block] = body.replace("{{ super() }}\n", blocks.get(block, ""))
    return blocks
