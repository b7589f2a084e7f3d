"""What the notation that pandoc.py found calls while a chapter is rendered."""

import re
from html import escape
from typing import Any

from markupsafe import Markup

from report.errors import InputError
from report.typesetting.attributes import kind_of
from report.typesetting.citations import Citations
from report.typesetting.containers import Head
from report.typesetting.environment import current_place
from report.typesetting.footnotes import Body, Footnotes
from report.typesetting.fragments import Fragment, Fragments
from report.typesetting.labels import Labels
from report.typesetting.markdown import plain_text, to_html

_LENGTH = re.compile(r"\d*\.?\d+(%|px|cm|mm|in|pt|em|)")


class Notation:
    def __init__(self, fragments: Fragments, labels: Labels, words: dict[str, Any]) -> None:
        self._fragments, self._labels, self._words = fragments, labels, words

    def functions(self, footnotes: Footnotes, citations: Citations) -> dict[str, Any]:
        offered = (self.division, self.caption, self.picture, self.number)
        return {function.__name__: function for function in offered} | {
            "footnote": footnotes.mark,
            "cite": citations.cite,
            "shows_solutions": self._labels.shows_solutions,
        }

    def division(self, kind: str, label: str, classes: list[str]) -> Markup:
        return Markup(self._head(kind, label, classes).written())

    def caption(self, label: str) -> Markup:
        return self.division("table", label, [])

    def picture(
        self, file: str, label: str, values: dict[str, str], alone: bool, *, caller: Body
    ) -> Markup:
        caption = str(caller())
        sides = [side for side in ("width", "height") if side in values]
        style = ";".join(f"{side}:{_length(values[side])}" for side in sides)
        alt = escape(values.get("fig-alt", "")) or plain_text(caption)
        html = f'<img alt="{alt}" style="{style}" src="{escape(file)}">'
        if alone or label:
            head = self._head("figure", label, [])
            caption = head.caption(to_html(caption, inline=True))
            html = f"{head.tag('figure', 'figure')}{html}{caption}</figure>"
        return self._fragments.add(Fragment(html, block=bool(alone or label)))

    def number(self, label: str) -> Markup:
        place = current_place()

        def link() -> Fragment:
            try:
                return self._labels.reference(label, None, place, number_only=True)
            except InputError:
                if self._labels.shows_solutions:
                    raise
                return Fragment("…")

        return self._fragments.add(link)

    def _head(self, kind: str, label: str, classes: list[str]) -> Head:
        label, name = str(label), self._words["statement"].get(kind, "")
        if label and not re.fullmatch(r"[\w:.-]+", label):
            raise ValueError(f"the label '{label}' may hold only letters, digits, - and _")
        numbered = kind in self._words["reference"] and "unnumbered" not in classes
        if numbered and label and (kind not in ("solution", "remark") or kind_of(label) == kind):
            name = self._labels.define(label, kind, self._labels.next_number(kind))
        return Head(current_place(), kind, label, name, " ".join(classes))


def _length(text: str) -> str:
    if not (found := _LENGTH.fullmatch(text)):
        raise ValueError(f"'{text}' is no size of a picture. Write it like 60% or 8cm")
    return text if found[1] else f"{text}px"
