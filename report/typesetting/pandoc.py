"""Pandoc's and Quarto's notation in a template, turned into calls of notation.py.

It is found in the source, before any value is inserted. So a column named `@x` or `[^1]` stays
text, and a mistake knows its line.
"""

import re
from collections.abc import Callable
from difflib import get_close_matches
from zlib import crc32

from report.typesetting.attributes import (
    BRACES,
    PREFIXES,
    STATEMENTS,
    VALUE,
    Attributes,
    expression,
    kind_of,
    parse_attributes,
)
from report.typesetting.code_spans import literal
from report.typesetting.containers import CAPTION, CLOSING, OPENING

CALLOUTS = [f"callout-{name}" for name in ("note", "tip", "important", "warning", "caution")]
_KINDS = [*STATEMENTS.values(), "proof", *CALLOUTS]
_LINE_START = r"(?:(?m:^)|(?<=%\}))[ \t>]*"
_BRACKETED = r"(?:\$[^$\n]+\$|`[^`\n]+`|\\.|\[[^\[\]]*\]|(?!\n\s*\n)[^\[\]])*+"
# Hangul straight after a Latin label is a particle.
_PART = rf"(?:(?:{VALUE}|[A-Za-z0-9]|[.:](?=\d))++|[가-힣][가-힣0-9]*+)"
_LABEL = rf"(?i:{'|'.join(PREFIXES)})(?:[-_]{_PART})++(?![.][a-z]{{2}})"
_KEY = r"(?:[A-Za-z0-9_]|[:.+/-](?=[A-Za-z0-9]))++|[가-힣]+[A-Za-z0-9_]*"
_OWN_WORD = "식|표|그림|정리|정의|예제|연습문제|Equation|Table|Figure|Theorem|Section"
PATTERN = rf"""
      (?P<division> (?P<margin>{_LINE_START}(?:(?:[-*+]|\d+[.)])[ ]+)?) :{{3,}}+
        (?P<declared>(?:(?!\{{%)[^\n])*) )
    | (?P<caption> (?m:^)(?P<caption_margin>[ >]*)(?:[Tt]able)?:[ ]+(?=\S) )
    | (?P<picture> !\[(?P<legend>{_BRACKETED})\]
        \((?P<file><[^<>\n]+>|(?:[^()\n]|\([^()\n]*\))+?)(?:[ ]+"[^"\n]*")?\)(?P<shape>{BRACES}) )
    | (?P<inline_note> \^\[(?![\^@])(?P<remark>{_BRACKETED})\](?![(\[]) )
    | (?P<note> \[\^(?P<note_name>[^\s\[\]]+)\] )
    | (?P<number_only> \[-@(?P<numbered>{_LABEL})\] )
    | (?P<cross_references> \[(?P<several>@{_LABEL}(?:[;,][ ]*@{_LABEL})*)\](?!\() )
    | (?P<citations> \[(?P<cited>(?:[^\[\]@]*[\s;])?-?@(?!{_LABEL})\w[^\[\]]*)\](?![(\[]) )
    | (?P<cross_reference> (?:(?<!\w)(?:{_OWN_WORD})[ ]?)?(?<![A-Za-z0-9_./])@(?P<target>{_LABEL}) )
    | (?P<citation> (?<![\w./])@(?P<key>{_KEY})(?:[ ]\[(?P<locator>[^\[\]@^\n]+)\](?![(\[]))? )
"""
_CITED = re.compile(rf"(?P<before>.*?)(?P<minus>-?)@(?P<key>{_KEY})(?P<after>.*)", re.DOTALL)
_TABLE_ABOVE = re.compile(r"\|[^\n]*\n(?:[ >]*\n|\{%[^\n]*%\}\n)*\Z")
_TABLE_BELOW = re.compile(r"\n(?:[ >]*\n)*[^\n]*\|[^\n]*\n[ >|:]*-[-|: ]*\n")
_CAPTION = re.compile(
    rf"((?:[^\n]|\n(?![ >]*(?:\n|\||:::|\{{%|\Z)))+?)(?:[ ]+(?=\{{[#.\w])({BRACES}))?[ ]*"
    r"(?=\n[ >]*(?:\n|\||:::|\{%|\Z)|\Z)"
)


class Pandoc:
    """Each method gives what replaces the group of its name, and raises ValueError at a mistake."""

    def __init__(
        self, source: str, bibliography: tuple[str, ...], prepare: Callable[[str], str]
    ) -> None:
        self._source, self._bibliography, self._prepare = source, list(bibliography), prepare
        self.open_divisions: list[tuple[int, str]] = []  # where each starts, and its kind
        self._notes: set[str] = set()

    def division(self, match: re.Match[str]) -> str:
        declared = re.sub(r"<!--.*?-->|\{# .*?#\}", "", match["declared"]).strip().rstrip(": ")
        # A tag that follows on the line would swallow the line's end.
        ending = r"{{ '\n\n'|safe }}" * match.string.startswith("{%", match.end())
        if not declared:
            if not self.open_divisions:
                raise ValueError("this ::: closes nothing")
            _, kind = self.open_divisions.pop()
            return match["margin"] + CLOSING + ending + "{%+ endif +%}" * (kind == "solution")
        if re.fullmatch(r"[\w-]+", declared):
            declared = f"{{.{declared}}}"
        if not re.fullmatch(BRACES, declared):
            raise ValueError(
                "::: takes only braces, as in ::: {#thm-x}. Text goes on the next line"
            )
        attributes = parse_attributes(declared)
        kind = _kind(attributes)
        self.open_divisions.append((match.start(), kind))
        title = attributes.values.get("name") or attributes.values.get("title", "")
        classes = [name for name in attributes.classes if name != kind]
        call = f"pandoc_.division({kind!r}, {expression(attributes.label)}, {classes})"
        guard = "{%+ if pandoc_.shows_solutions +%}" * (kind == "solution")
        return f"{match['margin']}{guard}{OPENING}{{{{ {call} }}}}{self._prepare(title)}{ending}"

    def caption(self, match: re.Match[str]) -> tuple[str, int]:
        """Also where it ends."""
        source, start = match.string, match.start()
        text = _CAPTION.match(source, match.end())
        above = _TABLE_ABOVE.search(source, max(0, start - 500), start)
        if not text or not (above or _TABLE_BELOW.match(source, text.end())):
            if text and "#tbl-" in (text[2] or ""):
                raise ValueError("this caption stands next to no table")
            return match[0], match.end()
        label = parse_attributes(text[2]).label if text[2] else ""
        words = self._prepare(re.sub(r"\n[ >]*", " ", text[1]))
        call = f"{{{{ pandoc_.caption({expression(label)}){chr(10) * text[0].count(chr(10))} }}}}"
        return f"{match['caption_margin']}{CAPTION}{call}{words}", text.end()

    def picture(self, match: re.Match[str]) -> str:
        label, _, values = parse_attributes(match["shape"])
        before = match.string[: match.start()].rpartition("\n")[2]
        after = match.string[match.end() :].partition("\n")[0]
        alone = not re.sub(r"\{%.*?%\}", "", before + after).strip("> \t")
        file = expression(match["file"].strip("<> "))
        call = f"pandoc_.picture({file}, {expression(label)}, {values}, {alone})"
        return _with_body(call, self._prepare(match["legend"]))

    def inline_note(self, match: re.Match[str]) -> str:
        return _with_body("pandoc_.footnote()", self._prepare(match["remark"]))

    def note(self, match: re.Match[str]) -> str:
        name, mark = match["note_name"], re.escape(match[0])
        key = f"{crc32((name + self._source).encode()):x}"  # another file may use the same name
        definitions = len(re.findall(rf"{_LINE_START}{mark}:", self._source))
        line = match.string[: match.start()].rpartition("\n")[2]
        if match.string.startswith(":", match.end()) and re.search(rf"{_LINE_START}\Z", line):
            if self._source.count(match[0]) == definitions:
                raise ValueError(f"nothing refers to the footnote {match[0]}")
            if name in self._notes:
                raise ValueError(f"the footnote {match[0]} is written twice")
            self._notes.add(name)
            return f"[^{key}]"
        if definitions:
            return f"{{{{ pandoc_.footnote('{key}') }}}}"
        if re.fullmatch(r"\w+", name):
            raise ValueError(f"the footnote {match[0]} has no text. Add a line '{match[0]}: …'")
        return match[0]  # such as the pattern [^a-z]

    def number_only(self, match: re.Match[str]) -> str:
        return f"{{{{ pandoc_.number({expression(match['numbered'])}) }}}}"

    def cross_references(self, match: re.Match[str]) -> str:
        return self._prepare(match["several"].replace(";", ","))

    def cross_reference(self, match: re.Match[str]) -> str:
        prefix, rest = re.split("(?=[-_])", match["target"], maxsplit=1)
        label = written = prefix.lower() + rest
        # Where a label ends in Hangul, only its definition tells where the particle starts.
        while "가" <= label[-1] <= "힣" and not re.search(rf"#{label}(?!\w)", self._source):
            label = label[:-1]
        if label[-1] in "-_":
            label = written
        return f"{{{{ ref({expression(label)}) }}}}{written[len(label) :]}"

    def citations(self, match: re.Match[str]) -> str:
        if not self._bibliography:
            if not match["cited"].startswith(("@", "-@")):
                return f"[{self._prepare(match['cited'])}]"
            raise ValueError(
                f"{match[0]} needs a .bib file. Name it in the front matter: bibliography: FILE.bib"
            )
        parts = []
        for part in match["cited"].split(";"):
            if cited := _CITED.fullmatch(part):
                call = self._cite(cited["key"], "year" if cited["minus"] else "plain")
                parts.append(self._prepare(cited["before"]) + call + self._prepare(cited["after"]))
            else:
                parts.append(self._prepare(part))
        return f"({';'.join(parts)})"

    def citation(self, match: re.Match[str]) -> str:
        if not self._bibliography:  # such as someone's handle
            return "@" + self._prepare(match[0][1:])
        return self._cite(match["key"], "narrative", match["locator"] or "")

    def _cite(self, key: str, form: str, locator: str = "") -> str:
        return (
            f"{{{{ pandoc_.cite({self._bibliography}, {key!r}, {form!r}, {literal(locator)}) }}}}"
        )


def _kind(attributes: Attributes) -> str:
    """Empty for a division that only custom.css knows."""
    if attributes.label == "refs":
        return "references"
    if "solution" in attributes.classes:  # whatever its label, it is kept from the students
        return "solution"
    if kind := next((name for name in attributes.classes if name in _KINDS), None):
        return kind
    if (kind := kind_of(attributes.label)) in (*_KINDS, "figure", "table"):
        return kind or ""
    for name in attributes.classes:
        if name in ("hidden", "content-hidden", "content-visible"):
            raise ValueError(f".{name} would hide nothing. Use {{% if %}} or a comment")
        if near := get_close_matches(name.lower(), _KINDS, n=1, cutoff=0.8):
            raise ValueError(f"there is no .{name}. Did you mean .{near[0]}?")
    return "callout-note" if "callout" in attributes.classes else ""


def _with_body(call: str, body: str) -> str:
    return f"{{%+ call {call} +%}}{body}{{%+ endcall +%}}"
