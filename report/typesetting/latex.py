"""Finds the LaTeX in a Markdown template before Jinja2 reads it.

Each formula becomes a call of `formula`, which then knows its template and line. Inside one,
Jinja2 needs a space or a dotted name (`{{ x }}`, `{{setup.lam}}`, `{% if %}`), so that `x^{{2}}`,
`{#1}` and `{%` remain LaTeX.
"""

import re
from typing import NamedTuple

from report.typesetting.code_spans import OPENING_BRACE, RAW, as_typed, literal
from report.typesetting.equations import ENVIRONMENTS

_JINJA = r"\{\{-?\s[^\n]*?\s-?\}\}|\{%-?\s[^\n]*?\s-?%\}|\{\{[a-z]{2,}\.[A-Za-z][^{}\n]*\}\}"
# In \text{if $x$} the dollars do not end the formula.
_INLINE = r"(?:\\(?:text|mbox)\w*\{[^{}\n]*\}|\\.|[^$`\\\n]|\n(?!\s*\n))"
# One that holds the start of another was left open, and would swallow the text between them.
_COMMENT = r"<!--(?:(?!<!--).)*?-->"
_SPANS = re.compile(
    rf"""
      (?P<braced> \{{\#(?:[^\s{{}}-][^{{}}\n]*(?<!\#))?\}} )
    | (?P<negative> \{{\{{-(?=\d) )
    | (?P<skip> {RAW} | \{{\#(?:(?!\{{\#\s).)*?\#\}} | \{{\{{.*?\}}\}} | \{{%.*?%\}}
        | {_COMMENT} | \\[$\\<`] )
    | (?P<code> (?P<fence>`{{3,}}+|~{{3,}}+).+?(?P=fence)
        | (?P<ticks>``?+)(?:(?!\n\s*\n).)+?(?P=ticks) )
    # A reference brings its own word.
    | (?:(?<!\w)(?:식|표|그림|Equation|Table|Figure)[ ~]?)?\\(?:eq)?ref\{{(?P<reference>[\w:.-]+)\}}
    | \\label\{{(?P<label>[\w:.-]+)\}}
    | \$\$(?P<display>.+?)\$\$
    | \\\[(?P<bracketed>.+?)\\\]
    | (?P<environment>\\begin\{{(?P<name>(?:{ENVIRONMENTS})\*?)\}}.+?\\end\{{(?P=name)\}})
    | \\\((?P<parenthesised>.+?)\\\)
    # Between prices, as in "$5 or $10", there is no formula.
    | \$(?P<inline> (?![\s\d]){_INLINE}+?(?<!\s)(?=\$) | \d{_INLINE}*?(?<!\s)(?=\$(?!\d))
        | (?:(?=[^$\n]*[\\^_=])(?:\\.|[^$`\\\n])+|[ ]+[A-Za-z][ ]+)(?=\$(?!\d)) )\$
    | (?P<unclosed> \$\$ | <!-- | \{{\#
        | (?i:<(?P<tag>script|style|title|iframe)(?:\s[^<>]*)?>(?!.*</(?P=tag))) )
    | (?P<stray>\\[A-Za-z]+)
    | (?P<footnote>\[\^\w+\])
    """,
    re.VERBOSE | re.DOTALL,
)
_LABEL = re.compile(r"\{#([^\W\d][\w:.-]*)\}")
_HEADING = re.compile(r"[> ]*#{1,6}[ \t].*\0[ \t#]*(\n|\Z)|.+\0[ \t]*\n *(=+|-+) *\Z")
_REFUSALS = {
    "unclosed": "this {} is never closed",
    "stray": "{} stands outside any formula. Put it between $ signs, or use Markdown for text",
    "footnote": "{} is a footnote, and there are none. Put the remark in brackets",
}


class Prepared(NamedTuple):
    source: str
    constant_formulas: list[tuple[str, bool]]  # TeX without Jinja2 in it, and whether displayed


def prepare(source: str) -> Prepared:
    constant = []

    def replace(match: re.Match[str]) -> str:
        if match["skip"]:
            return match[0]
        if match["code"]:
            return as_typed(match[0])
        if match["negative"]:  # Jinja2 would take the sign for an order to trim spaces
            return "{{ -"
        anchor = _LABEL.fullmatch(match[0]) if _ends_heading(match) else None
        if match["braced"] and not anchor:
            return OPENING_BRACE + match[0][1:]
        if match["reference"]:
            return f"{{{{ ref('{match['reference']}') }}}}"
        if label := anchor[1] if anchor else match["label"]:
            return f'<a id="{label}"></a>'
        if match.lastgroup in _REFUSALS:
            return f"{{{{ fail({literal(_REFUSALS[match.lastgroup].format(match[0]))}) }}}}"
        displayed = match["display"] or match["bracketed"] or match["environment"]
        tex = displayed or match["inline"] or match["parenthesised"]
        line = source[source.rfind("\n", 0, match.start()) + 1 : match.start()]
        if depth := line[: len(line) - len(line.lstrip("> "))].count(">"):  # in a block quote
            tex = re.sub(rf"\n(?: *>){{1,{depth}}}", "\n", tex)
        parts = re.split(f"({_JINJA})", tex)
        if len(parts) == 1:
            constant.append((tex, bool(displayed)))
            # A literal compiles much faster than a call block.
            return f"{{{{ formula({bool(displayed)}, {literal(tex)}) }}}}"
        parts[::2] = [re.sub(r"\{(?=[{#%]|\Z)", OPENING_BRACE, part) for part in parts[::2]]
        # The + signs keep the spaces and line ends around the formula.
        return f"{{%+ call formula({bool(displayed)}) %}}{''.join(parts)}{{%+ endcall +%}}"

    return Prepared(_SPANS.sub(replace, source), constant)


def unclosed_comment(page: str) -> int | None:
    """The line of an HTML template on which a comment is left open."""
    for found in re.finditer(rf"\{{#.*?#\}}|{_COMMENT}|(<!--)", page, re.DOTALL):
        if found[1]:
            return page.count("\n", 0, found.start()) + 1
    return None


def _ends_heading(match: re.Match[str]) -> bool:
    if not match["braced"]:
        return False
    before = match.string[: match.start()].rpartition("\n")[2]
    after = "\n".join(match.string[match.end() :].split("\n", 2)[:2])
    return bool(_HEADING.match(re.sub(r"\{%.*?%\}|\{#.*?#\}|<!--.*?-->", "", f"{before}\0{after}")))
