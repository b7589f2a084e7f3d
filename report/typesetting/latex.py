"""Finds the LaTeX in a Markdown template before Jinja2 reads it.

Each formula becomes a call of `formula`, which then knows its template and line. Inside one,
Jinja2 needs a space or a dotted name (`{{ x }}`, `{{setup.lam}}`, `{% if %}`), so that `x^{{2}}`,
`{#1}` and `{%` remain LaTeX.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from report.errors import InputError
from report.typesetting import pandoc
from report.typesetting.attributes import BRACES, VALUE, parse_attributes
from report.typesetting.code_spans import OPENING_BRACE, RAW, as_typed, literal
from report.typesetting.equations import ENVIRONMENTS
from report.typesetting.front_matter import read_front_matter
from report.typesetting.indented_code import indented_code

_JINJA = r"\{\{-?\s[^\n]*?\s-?\}\}|\{%-?\s[^\n]*?\s-?%\}|\{\{[a-z]{2,}\.[A-Za-z][^{}\n]*\}\}"
# In \text{if $x$} the dollars do not end the formula.
_INLINE = r"(?:\\(?:text|mbox)\w*\{[^{}\n]*\}|\\.|[^$`\\\n]|\n(?!\s*\n))"
# One that holds the start of another was left open, and would swallow the text between them.
_COMMENT = r"<!--(?:(?!<!--).)*?-->"
_SPANS = re.compile(
    rf"""
    # Only a currency starts inside a word, and none between two. This saves most of the search.
    (?!(?<=\w)[^\WA-Z]|(?<=[^\n])[ ]) (?:
      (?P<heading_attributes> (?=\{{(?:\#[\w:.-]+[ ]+)?(?:-|\.[a-z][^{{}}\n]*)\}}){BRACES} )
    | (?P<braced> \{{\#(?:[^\s{{}}-][^{{}}\n]*(?<!\#))?\}} )
    | (?P<negative> \{{\{{-(?=\d) )
    | (?P<skip> {RAW} | \{{\#(?:(?!\{{\#\s).)*?\#\}} | \{{\{{.*?\}}\}} | \{{%.*?%\}}
        | {_COMMENT} | \\[$\\<`@^]
        # The dollars of currencies.
        | (?<![A-Za-z])(?:US|AU|CA|NZ|HK|SG|NT|MX)\$(?![\\^_$])
        | (?<![A-Za-z])[A-Z]{{1,3}}\$[\w\s.,/]{{0,60}}[\s,/][A-Z]{{1,3}}\$(?=[ ]?\d|[가-힣]) )
    | (?P<code> (?P<fence>`{{3,}}+|~{{3,}}+).+?(?P=fence)
        | (?P<ticks>``?+)(?:(?!\n\s*\n).)+?(?P=ticks) )
    # A reference brings its own word.
    | (?:(?<!\w)(?:식|표|그림|Equation|Table|Figure)[ ~]?)?\\(?:eq)?ref\{{(?P<reference>[\w:.-]+)\}}
    | \\label\{{(?P<label>[\w:.-]+)\}}
    | \$\$(?P<display>.+?)\$\$
        (?:[ ]*(?:\n[ >]*)?\{{[ ]*\#(?P<number>eq-(?:{VALUE}|[\w:.-])+)[ ]*\}})?
    | \\\[(?P<bracketed>.+?)\\\]
    | (?P<environment>\\begin\{{(?P<name>(?:{ENVIRONMENTS})\*?)\}}.+?\\end\{{(?P=name)\}})
    | \\\((?P<parenthesised>.+?)\\\)
    # Between prices, as in "$5 or $10", there is no formula.
    | \$(?P<inline> (?![\s\d]){_INLINE}+?(?<!\s)(?=\$) | \d{_INLINE}*?(?<!\s)(?=\$(?!\d))
        | (?:(?=[^$\n]*[\\^_=])(?:\\.|[^$`\\\n])+|[ ]+[A-Za-z][ ]+)(?=\$(?!\d)) )\$
    | (?P<unclosed> \$\$ | <!-- | \{{\#
        | (?i:<(?P<tag>script|style|title|iframe)(?:\s[^<>]*)?>(?!.*</(?P=tag))) )
    | (?P<stray>\\[A-Za-z]+)
    | {pandoc.PATTERN} )
    """,
    re.VERBOSE | re.DOTALL,
)
_LABEL = re.compile(r"\{#([^\W\d][\w:.-]*)\}")
_HEADING = re.compile(r"[> ]*#{1,6}[ \t].*\0[ \t#]*(\n|\Z)|.+\0[ \t]*\n *(=+|-+) *\Z")
UNNUMBERED = '<a class="unnumbered"></a>'
_REFUSALS = {
    "unclosed": "this {} is never closed",
    "stray": "{} stands outside any formula. Put it between $ signs, or use Markdown for text",
}


class Prepared(NamedTuple):
    source: str
    constant_formulas: list[tuple[str, bool]]  # TeX without Jinja2 in it, and whether displayed


@lru_cache(128)
def prepare(source: str, name: str) -> Prepared:
    def mistake(position: int, reason: object) -> InputError:
        return InputError(f"{name}, line {source.count(chr(10), 0, position) + 1}: {reason}")

    try:
        front = read_front_matter(source)
    except ValueError as error:
        raise mistake(0, error) from None
    scanner = _Scanner(source, front.bibliography)
    try:
        title = f"# {scanner.scan(front.title)}" if front.title else ""
        body = scanner.scan(source, front.end, indented_code(source))
    except ValueError as error:
        raise mistake(scanner.position, error) from None
    if unclosed := scanner.notation.open_divisions:
        raise mistake(unclosed[-1][0], "this ::: is never closed")
    return Prepared(title + "\n" * source.count("\n", 0, front.end) + body, scanner.constant)


class _Scanner:
    def __init__(self, source: str, bibliography: tuple[str, ...]) -> None:
        self.notation = pandoc.Pandoc(source, bibliography, self.scan)
        self.constant: list[tuple[str, bool]] = []
        self.position = 0  # in the whole source, of what is being replaced

    def scan(self, text: str, at: int = 0, code: dict[int, tuple[int, str]] | None = None) -> str:
        """Without `code`, the text is a caption or the like inside what is being replaced."""
        pieces, waiting = list[str](), sorted(code or (), reverse=True)
        while True:
            match = _SPANS.search(text, at)
            start = match.start() if match else len(text)
            while waiting and waiting[-1] < at:  # it lay in a formula or a comment
                waiting.pop()
            if code and waiting and waiting[-1] <= start:
                end, replacement = code[start := waiting.pop()]
            elif match:
                self.position = self.position if code is None else start
                if match["caption"]:
                    replacement, end = self.notation.caption(match)
                else:
                    replacement, end = self._replace(match), match.end()
            else:
                return "".join(pieces) + text[at:]
            pieces += text[at:start], replacement
            at = end

    def _replace(self, match: re.Match[str]) -> str:
        if method := getattr(self.notation, match.lastgroup or "", None):
            return str(method(match))
        if match["heading_attributes"]:
            if not _ends_heading(match):
                return OPENING_BRACE + match[0][1:]
            label, classes, _ = parse_attributes(match[0])
            return f'<a id="{label}"></a>' * bool(label) + UNNUMBERED * ("unnumbered" in classes)
        if match["skip"]:
            return match[0]
        if match["code"]:
            return as_typed(match[0])
        if match["negative"]:  # Jinja2 would take the sign for an order to trim spaces
            return "{{ -"
        anchor = _LABEL.fullmatch(match[0]) if match["braced"] and _ends_heading(match) else None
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
        if match["number"]:
            label = re.sub(
                VALUE, lambda value: f"{{{{ ({value[0][2:-2]})|safe }}}}", match["number"]
            )
            tex += rf"\label{{ {label} }}" + "\n" * (match[0].count("\n") - tex.count("\n"))
        line = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
        if depth := line[: len(line) - len(line.lstrip("> "))].count(">"):  # in a block quote
            tex = re.sub(rf"\n(?: *>){{1,{depth}}}", "\n", tex)
        parts = re.split(f"({_JINJA})", tex)
        if len(parts) == 1:
            self.constant.append((tex, bool(displayed)))
            # A literal compiles much faster than a call block.
            return f"{{{{ formula({bool(displayed)}, {literal(tex)}) }}}}"
        parts[::2] = [re.sub(r"\{(?=[{#%]|\Z)", OPENING_BRACE, part) for part in parts[::2]]
        # The + signs keep the spaces and line ends around the formula.
        return f"{{%+ call formula({bool(displayed)}) %}}{''.join(parts)}{{%+ endcall +%}}"


def unclosed_comment(page: str) -> int | None:
    """The line of an HTML template on which a comment is left open."""
    for found in re.finditer(rf"\{{#.*?#\}}|{_COMMENT}|(<!--)", page, re.DOTALL):
        if found[1]:
            return page.count("\n", 0, found.start()) + 1
    return None


def _ends_heading(match: re.Match[str]) -> bool:
    before = match.string[: match.start()].rpartition("\n")[2]
    after = "\n".join(match.string[match.end() :].split("\n", 2)[:2])
    return bool(_HEADING.match(re.sub(r"\{%.*?%\}|\{#.*?#\}|<!--.*?-->", "", f"{before}\0{after}")))
