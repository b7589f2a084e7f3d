"""Numbers as a textbook prints them: a true minus sign, and powers of ten instead of 1e-5."""

import math
from collections.abc import Callable

from report.typesetting.fragments import Fragment

# Past this, fixed-point digits are too many to read.
_LARGE = 1e9


def fixed(value: float | None, decimals: int = 4) -> Fragment:
    """With `decimals` places. An exact zero prints as 0, which a rounded one never does."""
    if value is None or value == 0 or not abs(value) < _LARGE:
        return significant(value, 6)
    return _plain(f"{value:.{decimals}f}")


def cell(value: float, decimals: int = 4, whole: int = 1) -> Fragment:
    """For a narrow column: like `fixed`, but each digit past `whole` ones costs a decimal."""
    if value != 0 and not 10**-decimals <= abs(value) < 10 ** (decimals + whole):
        return significant(value, 2)
    return fixed(value, max(0, decimals - max(0, len(f"{abs(value):.0f}") - whole)))


def digits(value: float | None, count: int = 4) -> Fragment:
    """Exactly `count` significant digits, trailing zeros included, for a column of numbers."""
    return significant(value, count, str)


def ratio(value: float) -> Fragment:
    """An odds ratio, with enough places to tell it from 1."""
    if 0 < abs(value - 1) < 0.005:
        return fixed(value, min(9, 1 - math.floor(math.log10(abs(value - 1)))))
    return digits(value)


def apart(value: float, other: float, decimals: int = 3) -> Fragment:
    """Like `fixed`, with as many more places as it takes to tell the value from `other`."""
    while decimals < 12 and f"{value:.{decimals}f}" == f"{other:.{decimals}f}":
        decimals += 1
    return fixed(value, decimals)


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def significant(
    value: float | None, digits: int = 3, trim: Callable[[str], str] = _trimmed
) -> Fragment:
    """With at most `digits` significant digits, though a modest whole number keeps all its own."""
    if value is None or math.isnan(value):
        return Fragment("–", text="–", tex=r"\text{–}")
    if math.isinf(value):
        sign = "−" * (value < 0)
        return Fragment(f"{sign}∞", text=f"{sign}∞", tex=rf"{sign}\infty", spoken="∞")
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = int(exponent)
    if value == 0 or (-3 if _trimmed(mantissa) == "1" else -4) <= power <= digits + 1:
        text = f"{value:,.{max(0, digits - 1 - power)}f}"
        return _plain(trim(text) if value else "0")
    mantissa = trim(mantissa)
    lead = "" if mantissa == "1" else f"{mantissa}×"
    return Fragment(
        f"{lead}10<sup>{power}</sup>".replace("-", "−"),
        text=f"{mantissa}e{power}",
        tex=f"{lead}10^{{{power}}}".replace("×", r"\times "),
        spoken="제곱",
    )


def count(value: int) -> Fragment:
    return _plain(f"{value:,}")


def percent(share: float, decimals: int = 1) -> Fragment:
    # A rare class must not be rounded away.
    places = max(decimals, -math.floor(math.log10(abs(100 * share or 1))))
    return _plain(f"{share:.{places}%}")


def _plain(text: str) -> Fragment:
    shown = text.replace("-", "−")
    tex = text.replace(",", "{,}").replace("%", r"\%")
    return Fragment(shown, text=shown, tex=tex, spoken=text)
