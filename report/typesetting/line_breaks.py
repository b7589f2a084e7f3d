"""Invisible characters that make WeasyPrint break lines between words, and only there."""

import re

_JOINER = "\u2060"
_INVISIBLE_LETTER = "\u2063"
_MARKUP = re.compile(r"(<(?:style|title|pre)\b.*?</(?:style|title|pre)>|<[^>]*>)", re.DOTALL)
# Beside Hangul, and after the hyphen of a name such as scikit-learn.
_INSIDE_A_WORD = re.compile(r"(?<=[가-힣])(?=\S)|(?<=\S)(?=[가-힣])|(?<=[a-z]-)(?=[a-z])")
_INLINE_START = ("<img", "<a ", "<strong", "<em", "<code", "<span", "<sup")
_LINE_END = ('<span class="equation"', "<br", "<ul", "<ol", "</p", "</li", "</figcaption")
_INLINE_END = ("<img", "</a>", "</strong", "</em", "</code", "</sup")


def keep_words_whole(html: str) -> str:
    """WeasyPrint ignores `word-break: keep-all`. None of what is added reaches the PDF's text."""
    parts = _MARKUP.split(html)
    for i in range(2, len(parts) - 1, 2):
        if not parts[i].strip():
            continue
        text = _INSIDE_A_WORD.sub(_JOINER, parts[i])
        # Text that touches a formula or a link belongs to the same word.
        if parts[i - 1].startswith(_INLINE_END) and not text[0].isspace():
            text = _JOINER + text
        # If only its last space overflowed, WeasyPrint would break a text after one word.
        if parts[i + 1].startswith(_LINE_END):
            text = text.rstrip(" \n")
        elif parts[i + 1].startswith(_INLINE_START):
            text += _INVISIBLE_LETTER * text[-1].isspace() + _JOINER
        parts[i] = text
    return "".join(parts)
