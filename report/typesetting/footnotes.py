"""Footnotes: at the foot of the PDF's page, and at the end of the HTML's chapter."""

import re
from collections.abc import Callable

from markupsafe import Markup

from report.errors import InputError
from report.typesetting.environment import current_place
from report.typesetting.fragments import TOKEN, Fragment, Fragments
from report.typesetting.labels import Labels
from report.typesetting.markdown import to_html

Body = Callable[[], str]
_BLOCK_TAG = re.compile(r"<(/?)(p|ul|ol|li|pre|blockquote|div)\b[^>]*>\n?")


class Footnotes:
    def __init__(self, fragments: Fragments, labels: Labels) -> None:
        self._fragments, self._labels = fragments, labels
        self._marks: set[str] = set()
        self.texts: dict[str, str] = {}  # the present chapter's, as HTML by their keys

    def mark(self, key: str = "", *, caller: Body | None = None) -> Markup:
        marked, texts, place = self._labels.footnotes, self.texts, current_place()
        if caller:
            key = f"inline-{len(marked)}"
            texts[key] = f"<p>{to_html(str(caller()), inline=True)}</p>"
        is_first = key not in marked
        number = marked.setdefault(key, len(marked) + 1)
        anchor = self._anchor(number)

        def fragment() -> Fragment:
            if key not in texts and self._labels.shows_solutions:
                raise InputError(f"{place}: the text of this footnote is not in the chapter")
            back = f' id="{anchor}-mark"' if is_first else ""
            # It stands inside a paragraph, which a block's tag would end.
            text = _BLOCK_TAG.sub(
                lambda tag: "</span>" if tag[1] else f'<span class="as-{tag[2]}">',
                texts.get(key, "…").replace("<p>", f"<p><sup>{number}</sup> ", 1),
            )
            return Fragment(
                f'<sup class="mark"{back}><a href="#{anchor}">{number}</a></sup>',
                f'<sup class="mark">{number}</sup>'
                + f'<span class="footnote">{text}</span>' * is_first,
            )

        self._marks.add(mark := self._fragments.add(fragment))
        return mark

    def unmarked(self, title: str) -> str:
        """For the contents, which would repeat a heading's note."""
        return TOKEN.sub(lambda token: "" if token[0] in self._marks else token[0], title)

    def end_chapter(self) -> str:
        """The list of its notes."""
        texts, self.texts, items = self.texts, {}, ""
        for key, number in self._labels.footnotes.items():
            anchor = self._anchor(number)
            back = f'<a href="#{anchor}-mark">{number}</a>'
            items += f'<li id="{anchor}">{back}<div>{texts.get(key, "…")}</div></li>'
        html = f'<ol class="footnotes">{items}</ol>'
        return self._fragments.add(Fragment(html, "", block=True)) if items else ""

    def _anchor(self, number: int) -> str:
        return f"note.{self._labels.chapter}.{number}"
