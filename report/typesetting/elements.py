"""What a chapter can call: formulas, references, tables, figures and listings."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from html import escape
from itertools import chain, count
from typing import Any

from markupsafe import Markup

from report.errors import InputError, suggest
from report.facts import Supplier
from report.facts.returned import Cell, OwnFigure, OwnTable
from report.graphics.kinds import FIGURES, FigureDataError
from report.storage.cache import Cache, digest
from report.storage.fingerprint import program_digest
from report.typesetting import numbers
from report.typesetting.containers import UNBROKEN_ROWS
from report.typesetting.descriptions import describe
from report.typesetting.environment import current_place, not_data
from report.typesetting.equations import REFERENCE, Equation, parse_equation
from report.typesetting.file_links import file_link
from report.typesetting.formulas import Formulas
from report.typesetting.fragments import CLOSE, TOKEN, Fragment, Fragments, text_fragment
from report.typesetting.highlighting import highlight
from report.typesetting.labels import Labels
from report.typesetting.limits import MAX_FIGURES, check_limit
from report.typesetting.listings import runnable
from report.typesetting.long_formulas import WIDEST, broken
from report.typesetting.markdown import plain_text, to_html

Body = Callable[[], str]


class Elements:
    def __init__(
        self,
        fragments: Fragments,
        formulas: Formulas,
        labels: Labels,
        supplier: Supplier,
        words: dict[str, Any],
        store: Cache,
    ) -> None:
        self._fragments, self._formulas, self._labels = fragments, formulas, labels
        self._supplier, self._words, self._store = supplier, words, store
        self.warnings: dict[str, None] = {}
        self.figures: dict[str, tuple[float, Callable[[], str]]] = {}  # height in mm, and SVG
        self.own_figures: dict[str, str] = {}  # the SVG of each that the instructor's code drew

    def functions(self) -> dict[str, Callable[..., Markup]]:
        offered = (
            self.formula,
            self.ref,
            self.table,
            self.figure,
            self.image,
            self.listing,
            self.fail,
        )
        return {function.__name__: function for function in offered}

    def fail(self, message: str) -> Markup:
        raise ValueError(message)

    def ref(self, label: str, instead: str | None = None) -> Markup:
        place = current_place()
        return self._fragments.add(lambda: self._labels.reference(label, instead, place))

    def formula(self, display: bool, tex: str = "", caller: Body | None = None) -> Markup:
        source = str(caller()) if caller else tex
        last = TOKEN.findall(source)[-1] if source.rstrip().endswith(CLOSE) else None
        try:
            source = REFERENCE.sub(self._as_number, TOKEN.sub(self._as_tex, source))
            equation = parse_equation(source, display)
            spoken = self._fragments[last].spoken if last else ""
            fragment = self._formulas.fragment(self._fitted(equation, display), display, spoken)
        except ValueError as error:
            raise ValueError(f"bad formula: {error}") from None
        if fragment is None:
            return Markup()
        if not display:
            return self._fragments.add(fragment)
        number = equation.tag or (self._labels.next_number("equation") if equation.numbered else "")
        html, opening = self._fragments.add(fragment), '<span class="equation">'
        if equation.label:
            self._labels.define(equation.label, "equation", number)
            opening = f'<span class="equation" id="{escape(equation.label)}">'
        tag = f'<span class="tag">({escape(number)})</span>' if number else ""
        if equation.rows:
            tag = self._row_tags(equation)
        screen = f'{opening}<span class="scroll">{html}</span>{tag}</span>'
        printed = f"{opening}{html}{tag}</span>"
        return self._fragments.add(replace(fragment, screen=screen, print=printed, spoken=""))

    def table(
        self, label: str, caption: str, style: str = "", csv: str = "", *, caller: Body
    ) -> Markup:
        """`csv` names the file in tables/ that has what this table leaves out."""
        if csv:
            link = file_link(f"tables/{csv}", self._words["page"]["whole_table"])
            caption = f"{str(caption).rstrip()}{self._fragments.add(Fragment(f' {link}', ''))}"
        head = self._caption(label, "table", caption)
        body = to_html(str(caller()))
        if "<table>" not in body:
            raise ValueError(f"the table '{label}' holds no Markdown table")
        style += " long" * (body.count("<tr>") > UNBROKEN_ROWS)
        return self._float(label, f"table {style}".strip(), head + body)

    def figure(
        self, label: str, kind: str, data: Any = None, height: float = 55, *, caller: Body
    ) -> Markup:
        """One of the built-in figures, `height` millimetres tall."""
        if kind not in FIGURES:
            raise ValueError(f"there is no figure '{kind}'. {suggest(kind, FIGURES)}")
        if not 20 <= height <= 220:
            raise ValueError("a figure's height must lie between 20 and 220 mm")
        caption = caller()
        head = self._caption(label, "figure", caption)
        request = {"kind": kind, "data": data, "height": height, "words": self._words["figure"]}
        check_limit(len(self.figures) + 1, MAX_FIGURES, "figures")
        written = json.dumps(request, ensure_ascii=False, default=not_data)
        sent = json.loads(self._fragments.printable(written))
        pending = self._supplier.figure(sent)
        place = current_place()

        def drawing() -> str:
            try:
                return pending()
            except FigureDataError as error:
                raise InputError(f"{place}: {error}") from None

        self.figures[label] = height, drawing
        try:
            alt = text_fragment(describe(kind, sent["data"], self._words)).screen
        except (LookupError, TypeError, ValueError, AttributeError):
            # A template's own data may lack a fact. If the drawing needs it too, that says so.
            alt = plain_text(caption)
        picture = f'<img class="drawn" alt="{alt}" src="art:figure-{label}">'
        return self._float(label, "figure", f'<div class="scroll">{picture}</div>{head}')

    def image(self, label: str, file: str, width: int = 70, *, caller: Body) -> Markup:
        """A numbered figure from a file, `width` per cent as wide as the text."""
        caption = caller()
        picture = (
            f'<img alt="{plain_text(caption)}" style="width:{int(width)}%" src="{escape(file)}">'
        )
        return self._float(label, "figure", picture + self._caption(label, "figure", caption))

    def free_label(self, stem: str) -> str:
        labels = chain([stem], (f"{stem}-{number}" for number in count(2)))
        return next(label for label in labels if self._labels.number(label) is None)

    def own_figure(self, label: str, caption: str, figure: OwnFigure) -> Markup:
        head = self._caption(label, "figure", caption)
        check_limit(len(self.own_figures) + 1, MAX_FIGURES, "figures")
        self.own_figures[label] = figure.svg
        size = f"width:{figure.width:.1f}mm"
        picture = f'<img alt="{plain_text(caption)}" style="{size}" src="art:figure-{label}">'
        return self._float(label, "figure", picture + head)

    def own_table(self, label: str, caption: str, table: OwnTable) -> Markup:
        add = self._fragments.add
        columns = [
            [
                add(text_fragment(title)),
                ":--" if any(isinstance(cell, str) for cell in cells) else "--:",
                *map(add, _printed(cells)),
            ]
            for title, cells in zip(table.titles, table.columns, strict=True)
        ]
        rows = "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
        return self.table(label, caption, "dense" * (len(columns) > 8), caller=lambda: rows)

    def listing(self, label: str, *addresses: str, caller: Body) -> Markup:
        key = digest(program_digest(), "listing", list(map(str, addresses)))
        code = self._store.remembered(key, lambda: highlight(runnable(addresses), "python"))
        head = self._caption(label, "listing", caller())
        style = "listing" + " long" * (code.count("\n") > UNBROKEN_ROWS)
        return self._float(label, style, f"{head}<pre><code>{code}</code></pre>")

    def _fitted(self, equation: Equation, display: bool) -> str:
        tex, size = equation.tex, self._formulas.size
        if display and size(tex)[0] > WIDEST:
            tex = broken(tex, lambda part: size(part)[0])
        if size(tex, display)[0] > WIDEST:
            advice = "this formula is too long for the page, and is shrunk. Break it into lines."
            self.warnings[f"{current_place()}: {advice}"] = None
        return tex

    def _row_tags(self, equation: Equation) -> str:
        """Each number stands level with the middle of its row."""
        height, tags = self._formulas.size(equation.tex)[1], ""
        for row in equation.rows:
            number, anchor = row.tag or self._labels.next_number("equation"), ""
            if row.label:
                self._labels.define(row.label, "equation", number)
                anchor = f' id="{escape(row.label)}"'
            middle = self._formulas.size(row.so_far)[1] - self._formulas.size(row.alone)[1] / 2
            style = f"top:{middle / height:.1%}"
            tags += f'<span class="tag"{anchor} style="{style}">({escape(number)})</span>'
        return f'<span class="tags">{tags}</span>'

    def _as_tex(self, token: re.Match[str]) -> str:
        if (tex := self._fragments[token[1]].tex) is None:
            raise ValueError("only numbers and text can be inserted into a formula")
        return tex

    def _as_number(self, reference: re.Match[str]) -> str:
        if (number := self._labels.number(reference[2])) is None:
            raise ValueError(f"nothing before this formula is labelled '{reference[2]}'")
        return text_fragment(f"({number})" if reference[1] else number).tex or ""

    def _caption(self, label: str, kind: str, caption: str) -> str:
        if not re.fullmatch(r"[\w-]+", label):  # it also names a file
            raise ValueError(f"the label '{label}' may hold only letters, digits, - and _")
        name = self._labels.define(label, kind, self._labels.next_number(kind))
        return (
            f"<figcaption><b>{escape(name)}</b> {to_html(str(caption), inline=True)}</figcaption>"
        )

    def _float(self, label: str, style: str, content: str) -> Markup:
        html = f'<figure id="{label}" class="{escape(style)}">{content}</figure>'
        return self._fragments.block(html)


def _printed(cells: list[Cell | None]) -> list[Fragment]:
    """Counts are floats as soon as one is missing, and still print as whole numbers."""
    floats = [cell for cell in cells if isinstance(cell, float)]
    whole = all(cell.is_integer() and abs(cell) < 1e15 for cell in floats)

    def printed(cell: Cell | None) -> Fragment:
        if isinstance(cell, str | bool):
            return text_fragment(str(cell))
        if cell is None or (isinstance(cell, float) and not whole):
            return numbers.digits(cell)
        return text_fragment(str(int(cell)).replace("-", "−"))

    return list(map(printed, cells))
