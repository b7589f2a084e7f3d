"""The YAML at the top of lecture notes. Only the title and the bibliography matter to a chapter."""

import re
from typing import NamedTuple

_BLOCK = re.compile(
    r"\s*---[ \t]*\n(?=(?:#.*\n)*[\w-]+:)(?P<yaml>(?s:.*?))\n(?:---|\.\.\.)[ \t]*(?=\n|\Z)"
)


class FrontMatter(NamedTuple):
    end: int = 0
    title: str = ""
    bibliography: tuple[str, ...] = ()


def read_front_matter(source: str) -> FrontMatter:
    """Raises ValueError if it is not valid."""
    if not (block := _BLOCK.match(source)):
        return FrontMatter()
    import yaml

    try:
        fields = yaml.load(block["yaml"], yaml.BaseLoader)  # every value stays text
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", error)
        raise ValueError(f"the front matter is not valid YAML: {problem}") from None
    if not isinstance(fields, dict):
        raise ValueError("the front matter needs a space after each colon")
    title, files = fields.get("title", ""), fields.get("bibliography") or []
    files = files if isinstance(files, list) else [files]
    if not all(isinstance(text, str) for text in (title, *files)):
        raise ValueError("the front matter's title and bibliography must be text in quotes")
    return FrontMatter(block.end(), " ".join(title.split()), tuple(files))
