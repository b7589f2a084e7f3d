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
ENVIRONMENTS = "|".join(["equation", *_INNER_FORMS])


class Equation(NamedTuple):
    tex: str
    label: str | None
    tag: str | None
    numbered: bool


def parse_equation(tex: str, display: bool) -> Equation:
    if re.search(r"(?<!\\)%[^\n]*\Z|\d%", tex):
        raise ValueError(r"% starts a comment and cuts the formula short; write \%")
    tex = re.sub(r"(?<!\\)%.*", "", tex)
    labels = re.findall(r"\\label\{([^{}]*)\}", tex)
    tags = re.findall(r"\\tag\*?\{([^{}]*)\}", tex)
    if len(labels) > 1 or len(tags) > 1:
        raise ValueError(r"a formula has one number, so one \label or \tag; split it in two")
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
