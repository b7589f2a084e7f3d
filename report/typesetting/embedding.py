"""Makes a page self-contained: fonts and images go inside it, and nothing else may be fetched."""

import re
from collections.abc import Callable
from html import unescape
from urllib.parse import unquote

from report.errors import InputError
from report.graphics.fonts import font_faces, missing_letters, no_glyph
from report.typesetting.sources import Sources

# Where page.html wants what can only be made once all the text is known.
FONTS, GLYPHS = "/* fonts */", "<!-- glyphs -->"
_TAG = re.compile(
    r"<(?!a\b|use\b|path\b|g\b)\w[^<>]*\b(?:src|href|srcset|data|poster|style)\s*=[^<>]*>", re.I
)
_STYLE_SHEET = re.compile(r"<style>.*?</style>", re.DOTALL)
_ATTRIBUTE = re.compile(
    r"""(\s(?:src|href|srcset|data|poster)\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""", re.I
)
_CSS_ADDRESS = re.compile(r"""(url\(\s*|@import\s+(?=["']))("[^"]*"|'[^']*'|[^\s)]+)""", re.I)
# Sliders and running heads show text from attributes.
_NOT_TEXT = re.compile(
    r"<script.*?</script>|<svg.*?</svg>|<(?!div class=\"explorer|h[23] )[^>]*>", re.DOTALL
)


def embed_images(html: str, sources: Sources, language: str, art: Callable[[str], str]) -> str:
    """`art` gives the address to use for one of our own formulas or figures."""

    def embedded(match: re.Match[str]) -> str:
        written = unescape(match[2]).strip("\"'")
        if written.startswith("#"):
            return match[0]
        try:
            name = unquote(written) if not written.startswith("data:") else written
            address = art(written) if written.startswith("art:") else sources.image(name, language)
        except ValueError as error:
            if place := sources.locate(name, written, name.replace(" ", "%20")):
                raise InputError(f"{place}: {error}") from None
            raise InputError(f"lab.toml: {error}", "report.logo") from None
        return match[1] + (address if match.re is _CSS_ADDRESS else f'"{address}"')

    def in_tag(tag: re.Match[str]) -> str:
        # Only inside real attributes: a caption in `alt` may well contain " src=".
        return re.sub(
            r"""\s[\w:-]+\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""",
            lambda attribute: in_attribute(attribute[0]),
            tag[0],
        )

    def in_attribute(attribute: str) -> str:
        if attribute.lstrip().lower().startswith("style"):
            return _CSS_ADDRESS.sub(embedded, attribute)
        return embedded(found) if (found := _ATTRIBUTE.fullmatch(attribute)) else attribute

    html = _STYLE_SHEET.sub(lambda sheet: _CSS_ADDRESS.sub(embedded, sheet[0]), html)
    return _TAG.sub(in_tag, html)


def with_fonts(
    html: str,
    sources: Sources,
    address_of: Callable[[bytes], str],
    printable: Callable[[str], str],
) -> tuple[str, str]:
    """The page with only letters that the fonts have, and the CSS that belongs at FONTS."""
    text = unescape(_NOT_TEXT.sub("", html))
    if lacking := missing_letters(text):
        for letter in lacking:
            if place := sources.locate(letter):
                raise InputError(f"{place}: {no_glyph(letter)}.")
        # Data that a template passed through `safe`, or joined to a caption.
        html = re.sub(r"(?<=>)[^<]+", lambda between: printable(between[0]), html)
        text = unescape(_NOT_TEXT.sub("", html))
        if lacking := missing_letters(text):
            raise InputError(f"The templates: {no_glyph(lacking[0])}.")
    code = unescape("".join(re.findall(r"<code.*?</code>", html, re.DOTALL)))
    return html, font_faces(text, code, address_of)
