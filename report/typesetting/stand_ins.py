"""What is printed for characters of the data that no font has, such as emoji."""

import re
from hashlib import sha256

from report.graphics.fonts import missing_letters

_JOINERS = "\u200c\u200d\ufe0e\ufe0f"
_MOST_NAMED = 5


def printable(text: str, replaced: dict[str, str] | None = None) -> str:
    """Texts that differ still differ. Each run that gets a stand-in is noted in `replaced`."""
    if text.isascii() and text.isprintable():  # as most are, being numbers
        return text
    if not (lacking := re.escape("".join(missing_letters(text)))):
        return text

    def stand_in(run: re.Match[str]) -> str:
        codes = [f"U+{ord(letter):04X}" for letter in run[0]]
        mark = sha256(" ".join(codes).encode()).hexdigest()[:6]
        shown = f"[{codes[0]}]" if len(codes) == 1 else f"[{codes[0]}…{mark}]"
        if replaced is not None:
            replaced[run[0]] = shown
        return shown

    return re.sub(f"[{lacking}][{lacking}{_JOINERS}]*", stand_in, text)


def stand_in_warnings(replaced: dict[str, str]) -> tuple[str, ...]:
    if not replaced:
        return ()
    pairs = [f"{run[:20]!r} as {shown}" for run, shown in sorted(replaced.items())]
    rest = f" and {len(pairs) - _MOST_NAMED} more" * (len(pairs) > _MOST_NAMED)
    return (f"The fonts lack some characters. Printed: {', '.join(pairs[:_MOST_NAMED])}{rest}.",)
