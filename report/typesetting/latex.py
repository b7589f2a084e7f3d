"""Finds the LaTeX in a Markdown template before Jinja2 reads it.

Each formula becomes a call of `formula`, which then knows its template and line. Inside one,
Jinja2 needs a space (`{{ x }}`, `{% if %}`), so that `x^{{2}}`, `{#1}` and `{%` remain LaTeX.
"""

import re
from typing import NamedTuple

_JINJA = r"\{\{-?\s[^\n]*?\s-?\}\}|\{%-?\s[^\n]*?\s-?%\}"
_ENVIRONMENTS = "equation|align|gather"
_SPANS = re.compile(
    rf"""
      (?P<skip> \{{%-?\s*raw\s*-?%\}}.*?endraw\s*-?%\}}
        | \{{\#.*?\#\}} | \{{\{{.*?\}}\}} | \{{%.*?%\}}
        | (?P<ticks>`+).+?(?P=ticks) | \\[$\\] )
    | \\(?:eq)?ref\{{(?P<reference>[\w:.-]+)\}}
    | \$\$(?P<display>.+?)\$\$
    | \\\[(?P<bracketed>.+?)\\\]
    | (?P<environment>\\begin\{{(?P<name>(?:{_ENVIRONMENTS})\*?)\}}.+?\\end\{{(?P=name)\}})
    | \\\((?P<parenthesised>.+?)\\\)
    | \$(?!\s)(?P<inline>(?:\\.|[^$`\\\n]|\n(?!\s*\n))+?)(?<!\s)\$(?!\d)
    | (?P<unclosed>\$\$)
    """,
    re.VERBOSE | re.DOTALL,
)


class Prepared(NamedTuple):
    source: str
    constant_formulas: list[tuple[str, bool]]  # TeX without Jinja2 in it, and whether displayed


def prepare(source: str) -> Prepared:
    constant = []

    def replace(match: re.Match[str]) -> str:
        if match["skip"]:
            return match[0]
        if match["reference"]:
            return f"{{{{ ref('{match['reference']}') }}}}"
        if match["unclosed"]:
            return "{{ fail('this $$ is never closed') }}"
        displayed = match["display"] or match["bracketed"] or match["environment"]
        tex = displayed or match["inline"] or match["parenthesised"]
        parts = re.split(f"({_JINJA})", tex)
        if len(parts) == 1:
            constant.append((tex, bool(displayed)))
            # A literal compiles much faster than a call block.
            literal = tex.replace("\\", "\\\\").replace("'", "\\'")
            return f"{{{{ formula({bool(displayed)}, '{literal}') }}}}"
        parts[::2] = [re.sub(r"\{(?=[{#%]|\Z)", "{{ '{'|safe }}", part) for part in parts[::2]]
        # The + signs keep the spaces and line ends around the formula.
        return f"{{%+ call formula({bool(displayed)}) %}}{''.join(parts)}{{%+ endcall +%}}"

    return Prepared(_SPANS.sub(replace, source), constant)


class Equation(NamedTuple):
    tex: str
    labels: list[str]
    tag: str | None


def parse_equation(tex: str, display: bool) -> Equation:
    """Takes out what MathJax would mishandle. Numbers are set in HTML, so \\label and \\tag go."""
    if re.search(r"(?<!\\)%[^\n]*\Z|\d%", tex):
        raise ValueError(r"% starts a comment and cuts the formula short; write \%")
    labels = re.findall(r"\\label\{([^{}]*)\}", tex)
    tags = re.findall(r"\\tag\*?\{([^{}]*)\}", tex)
    if len(tags) > 1:
        raise ValueError(r"a formula can have only one \tag")
    tex = re.sub(r"\\(label|tag\*?)\{[^{}]*\}|\\(begin|end)\{equation\*?\}", "", tex)
    tex = re.sub(r"(\\(?:begin|end)\{(?:align|gather))\*?\}", r"\1ed}", tex)
    tex = re.sub(r"(?<!\\)%.*", "", tex).strip()
    # Outside any environment, MathJax 3 ignores a line break.
    if r"\\" in re.sub(r"\\begin\{.*\\end\{\w+\*?\}", "", tex, flags=re.DOTALL):
        tex = rf"\begin{{gathered}}{tex}\end{{gathered}}"
    if (labels or tags) and not display:
        raise ValueError(r"\label and \tag need a displayed formula")
    return Equation(tex, labels, tags[0] if tags else None)
