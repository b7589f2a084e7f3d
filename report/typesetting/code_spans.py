"""Code in a template prints as typed, but for Jinja2's own tags and the values that exist."""

import re
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, Undefined, nodes
from jinja2.utils import missing

RAW = r"\{%[-+]?\s*raw\s*-?%\}.*?(?:endraw\s*[-+]?%\}|\Z)"
OPENING_BRACE = "{{ '{'|safe }}"
_TAGS = "if|elif|else|for|set|with|block|call|filter|macro|include|import|from|autoescape"
_PIECES = re.compile(
    rf"""
      (?P<kept> {RAW} | \{{%[-+]?\s*(?:end)?(?:{_TAGS})\b.*?%\}} | \{{\#-?\s(?:(?!\{{\#).)*?\#\}} )
    | (?P<opening>\{{\{{(?:-(?=\s))?) (?!\{{) (?P<value>(?:(?!\{{\{{).)*?) (?P<closing>-?\}}\}})
    | \{{(?=[{{\#%])
    """,
    re.VERBOSE | re.DOTALL,
)
_parser = Environment()


def as_typed(code: str) -> str:
    def replace(match: re.Match[str]) -> str:
        if match["kept"]:
            return match[0]
        if not match["opening"]:
            return OPENING_BRACE
        value, typed = match["value"].replace("\n", " "), f"{literal(match[0])}|safe"
        if not (condition := _condition(value)):
            return f"{{{{ {typed} }}}}"
        return f"{match['opening']} ({value}) if {condition} else {typed} {match['closing']}"

    return _PIECES.sub(replace, code)


def is_known(value: Any) -> bool:
    """Whether a name exists. One that was set to a member that does not exist is a mistake."""
    return not isinstance(value, Undefined) or value._undefined_obj is not missing


def literal(text: str) -> str:
    """A Jinja2 string with as many line ends as `text`, so that later lines keep their numbers."""
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _condition(value: str) -> str:
    """When `value` is meant for Jinja2. Empty if it never is."""
    try:
        parsed = _parser.parse(f"{{{{ {value} }}}}")
    except TemplateSyntaxError:
        return ""
    names = dict.fromkeys(node.name for node in parsed.find_all(nodes.Name))
    tests = [f"{name} is known" for name in names]
    if value.strip() in names:  # nobody means to print the function `table`
        tests.append(f"({value} is undefined or {value} is not callable)")
    return " and ".join(tests)
