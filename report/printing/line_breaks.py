"""Invisible characters that tell WeasyPrint where a line may not break.

As in Korean books, justified text breaks between syllables. All else keeps its words whole.
"""

import re
from collections.abc import Callable

JOINER = "\u2060"
INVISIBLE_LETTER = "\u2063"
_MARKUP = re.compile(r"(<(?:style|title|pre)\b.*?</(?:style|title|pre)>|<[^>]*>)", re.DOTALL)
# Beside Hangul, and after the hyphen of a name such as scikit-learn.
_INSIDE_A_WORD = re.compile(r"(?<=[가-힣])(?=\S)|(?<=\S)(?=[가-힣])|(?<=[a-z]-)(?=[a-z])")
# In justified text, a particle still stays with the number, name or bracket before it.
_INSIDE_A_JUSTIFIED_WORD = re.compile(
    r"(?<=[가-힣])(?=[^\s가-힣(])|(?<=[^\s가-힣])(?=[가-힣])|(?<=[a-z]-)(?=[a-z])"
)
# A paragraph's last line is never a lone 다.
_LAST_SYLLABLE = re.compile(r"(?<=[가-힣])(?=[가-힣]\W*\Z)")
_RAGGED = re.compile(r"<(/?)(?:h[1-6]|header|nav|table|figcaption|code|a)[\s>]")
_INLINE_START = ("<img", "<a ", "<strong", "<em", "<code", "<span", "<sup")
_LINE_END = ('<span class="equation"', "<br", "<ul", "<ol", "</p", "</li", "</figcaption")
_INLINE_END = ("<img", "</a>", "</strong", "</em", "</code", "</sup")


def mark_line_breaks(html: str, in_parts: Callable[[str], str]) -> str:
    """WeasyPrint ignores `word-break: keep-all`. None of what is added reaches the PDF's text.

    `in_parts` turns the <img> of a formula into several, between which a line may break.
    """
    parts = _MARKUP.split(html)
    ragged = 0
    for i in range(2, len(parts) - 1, 2):
        if tag := _RAGGED.match(parts[i - 1]):
            ragged += -1 if tag[1] else 1
        elif not ragged and parts[i - 1].startswith('<img class="math"'):
            parts[i - 1] = in_parts(parts[i - 1])
        if not parts[i].strip():
            continue
        text = (_INSIDE_A_WORD if ragged else _INSIDE_A_JUSTIFIED_WORD).sub(JOINER, parts[i])
        # Text that touches a formula or a link belongs to the same word.
        if parts[i - 1].startswith(_INLINE_END) and not text[0].isspace():
            text = JOINER + text
        # If only its last space overflowed, WeasyPrint would break a text after one word.
        if parts[i + 1].startswith(_LINE_END):
            text = _LAST_SYLLABLE.sub(JOINER, text.rstrip(" \n"))
        elif parts[i + 1].startswith(_INLINE_START):
            text += INVISIBLE_LETTER * text[-1].isspace() + JOINER
        parts[i] = text
    return "".join(parts)
