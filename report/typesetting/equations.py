"""Takes out of a formula what MathJax would mishandle. Numbers are set in HTML, not by it."""

import re
from typing import NamedTuple

REFERENCE = re.compile(r"\\(eq)?ref\{([^{}]*)\}")
_INNER_FORMS = {
    "align": "aligned",
    "alignat": "alignedat",
    "gather": "gathered",
    "multline": "multlined",
}
_ROWS = re.compile(
    r"(\\begin\{(?:align(?:ed)?|gather(?:ed)?)\*?\}|\\begin\{alignat\*?\}\{\d+\})(.*)(\\end\{\w+\*?\})",
    re.DOTALL,
)
_ROW_END = re.compile(r"(\\\\(?:\[[^\]]*\])?)|(\{|\\begin\b)|(\}|\\end\b)|\\.")
_NUMBERING = re.compile(r"\\(label|tag\*?)\{[^{}]*\}")
ENVIRONMENTS = "|".join(["equation", *_INNER_FORMS])


class Equation(NamedTuple):
    tex: str
    label: str | None
    tag: str | None
    numbered: bool
    rows: tuple["Row", ...] = ()  # where several have a number of their own


class Row(NamedTuple):
    label: str | None
    tag: str | None
    alone: str  # the formula with this row only
    so_far: str  # and with the rows down to this one


def parse_equation(tex: str, display: bool) -> Equation:
    if re.search(r"(?<!\\)%[^\n]*\Z|\d%", tex):
        raise ValueError(r"% starts a comment and cuts the formula short; write \%")
    tex = re.sub(r"(?<!\\)%.*", "", tex)
    labels = re.findall(r"\\label\{([^{}]*)\}", tex)
    tags = re.findall(r"\\tag\*?\{([^{}]*)\}", tex)
    if len(labels) > 1 or len(tags) > 1:
        return _with_rows(tex, display)
    if (labels or tags) and not display:
        raise ValueError(r"\label and \tag need a displayed formula")
    numbered = bool(labels or re.search(rf"\\begin\{{({ENVIRONMENTS})\}}", tex))
    tex = re.sub(r"\\(label|tag\*?)\{[^{}]*\}|\\(begin|end)\{equation\*?\}", "", tex).strip()
    tex = re.sub(
        rf"(\\begin|\\end)\{{({'|'.join(_INNER_FORMS)})\*?\}}",
        lambda found: f"{found[1]}{{{_INNER_FORMS[found[2]]}}}",
        tex,
    )
    # Outside any environment, MathJax 3 ignores a line break.
    if r"\\" in re.sub(r"\\begin\{.*\\end\{\w+\*?\}", "", tex, flags=re.DOTALL):
        tex = rf"\begin{{gathered}}{tex}\end{{gathered}}"
    return Equation(
        tex, labels[0].strip() if labels else None, tags[0].strip("$") if tags else None, numbered
    )


def _with_rows(tex: str, display: bool) -> Equation:
    too_many = ValueError(r"a formula, or a row of align, has one number, so one \label or \tag")
    if not (whole := _ROWS.fullmatch(tex.strip())) or not display:
        raise too_many
    opening, body, closing = whole.groups()

    def formula(rows: str) -> str:
        return parse_equation(opening + _NUMBERING.sub("", rows) + closing, True).tex

    depth, start, spans = 0, 0, []
    for found in _ROW_END.finditer(body):
        depth += bool(found[2]) - bool(found[3])
        if found[1] and not depth:
            spans.append((start, found.start()))
            start = found.end()
    rows = []
    for first, last in [*spans, (start, len(body))]:
        if kinds := [kind.rstrip("*") for kind in _NUMBERING.findall(body[first:last])]:
            if len(kinds) > len(set(kinds)):
                raise too_many
            own = parse_equation(opening + body[first:last] + closing, True)
            rows.append(Row(own.label, own.tag, own.tex, formula(body[:last])))
    return Equation(formula(body), None, None, False, tuple(rows))
