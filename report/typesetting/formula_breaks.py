"""Where a long formula in a sentence may break across lines: after a relation, as in TeX."""

import re
from typing import Any
from xml.etree.ElementTree import fromstring

from report.typesetting.formula_text import plain_lines

# In thousandths of an em. A shorter formula stays whole, and so does a short end, as in "= 0".
_LONG, _SHORT_END = 5000, 1500
_HALF_A_SPACE = 139


def parts(svg: str, outline: list[Any], width: float) -> list[tuple[float, str]]:
    """Where each part starts, and its text. Empty if the formula cannot break."""
    if width < _LONG:
        return []
    terms, drawn = outline[2][0][2], fromstring(svg).findall(".//*[@data-mml-node='math']/*")
    if len(terms) != len(drawn):
        return []
    starts = {0: 0.0}
    for i in range(2, len(terms)):
        place = re.match(r"translate\(([\d.]+)", drawn[i].get("transform", ""))
        after_relation = terms[i - 1][0] == "relation" and terms[i][1]
        if after_relation and place and width - float(place[1]) > _SHORT_END:
            starts[i] = float(place[1]) - _HALF_A_SPACE
    ends = [*list(starts)[1:], len(terms)]
    found = [
        (x, " ".join(plain_lines(["mrow", False, terms[i:end]])) + " " * (end < len(terms)))
        for (i, x), end in zip(starts.items(), ends, strict=True)
    ]
    return found if len(found) > 1 else []
