"""The report's own chapters, with the answers withheld.

Nothing is filtered out of finished text. The templates are never given an answer or a listing,
and a block that turns out to need one is left out.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import partial, wraps
from typing import Any

from jinja2 import ChainableUndefined, StrictUndefined, TemplateRuntimeError
from jinja2.runtime import Context
from markupsafe import Markup

from report.course.classset.sheets import Sheet
from report.course.classset.solution_blocks import Guarding, Render
from report.errors import InputError
from report.facts import STUDIES, Supplier
from report.facts.core import CoreFacts
from report.settings import PointSettings
from report.settings.lab import Lab
from report.storage.cache import Cache
from report.typesetting.code_spans import is_known
from report.typesetting.fragments import Fragment, Medium, text_fragment
from report.typesetting.labels import Labels

# Listed one by one, so that a fact that is added later is withheld until it is listed here.
GIVEN = {
    "data": (
        "file", "sha256", "rows", "terms", "target", "positive", "negative", "positives",
        "negatives", "positive_share", "features", "incomplete_rows", "missing", "zeros",
        "left_out", "encoded", "condition", "separation", "dependence", "rare_rows", "rare",
        "pooled", "numbered", "formula", "where", "imputed", "classes", "class_rows", "merged",
    ),
    "setup": (
        "lam", "lam_chosen", "penalise_intercept", "scaling", "start", "seed", "methods",
        "problems", "by_penalty", "penalised", "classes",
        "lipschitz", "shrink", "sufficient", "versions",
    ),
}  # fmt: skip
_OWN_FOLDER = "class/"
_TASKS = f"{_OWN_FOLDER}tasks"
_DERIVATIONS = "derivation", "descent", "optimality"
_HEADING_OR_LISTING = re.compile(r"^(?:```.*?^```|(#)(?=#* ))", re.MULTILINE | re.DOTALL)
_ANSWERS = ("problems", "checks", "schemes", "listing", "py", *STUDIES)


class WithheldError(InputError, TemplateRuntimeError):
    """A template asked for an answer. Any other failure is a real one."""


class _Withheld(ChainableUndefined, StrictUndefined):
    """`{% set p = problems.A %}` is harmless. Only printing or testing it fails."""

    __slots__ = ()
    __html__ = __format__ = __repr__ = __index__ = __abs__ = StrictUndefined.__str__  # type: ignore[assignment]


def _withheld(name: str) -> _Withheld:
    return _Withheld(f"'{name}' is an answer, which a worksheet cannot show.", exc=WithheldError)


def _wary(function: Callable[..., Any]) -> Callable[..., Any]:
    """A filter could take a withheld answer for an absent one, or fail in its own way."""

    @wraps(function)
    def wary(*arguments: Any, **named: Any) -> Any:
        for value in (*arguments, *named.values()):
            if isinstance(value, _Withheld):
                str(value)
        return function(*arguments, **named)

    return wary


def given_facts(core: CoreFacts) -> dict[str, Any]:
    groups: dict[str, Mapping[str, object]] = {"data": core["data"], "setup": core["setup"]}
    return {
        group: {
            name: fact if name in GIVEN[group] else _withheld(name) for name, fact in facts.items()
        }
        for group, facts in groups.items()
    }


class _WorksheetLabels(Labels):
    """The key was composed first, so a label that is missing here was withheld."""

    shows_solutions = False

    def number(self, label: str) -> str:
        if (number := super().number(label)) is None:
            raise WithheldError(f"'{label}' labels an answer, which a worksheet cannot show.")
        return number


class Worksheet(Sheet):
    kind, labelling, brief = "worksheet", _WorksheetLabels, True

    def __init__(
        self, lab: Lab, supplier: Supplier, store: Cache, points: PointSettings | None = None
    ) -> None:
        super().__init__(lab, supplier, store, points)
        self.remarks: list[str] = []  # what the instructor might not expect to be left out
        filters = self.environment.filters
        filters.update({name: _wary(function) for name, function in filters.items()})
        self.environment.policies["json.dumps_kwargs"] = {"sort_keys": True, "default": str}
        self.environment.tests["known"] = lambda v: isinstance(v, _Withheld) or is_known(v)
        self.environment.globals.update({n: _withheld(n) for n in _ANSWERS}, ref=self._reference)
        self._load()

    def closing_chapters(self) -> list[str]:
        return [] if self.points else [_TASKS]

    def render_template(self, name: str) -> str:
        if name == "summary":
            opening = self.render_template(f"{_OWN_FOLDER}introduction")
            if not self.points:
                return opening
            # No chapter, so its headings move down a level.
            tasks = _HEADING_OR_LISTING.sub(r"\1\g<0>", self.render_template(_TASKS))
            return f"{opening}\n\n{tasks}"
        render = partial(super().render_template, name)
        if name.startswith(_OWN_FOLDER):
            return render()
        return self._or_bundled(f"{self.language}/{name}.md", render)

    def html(self, medium: Medium) -> str:
        return self._or_bundled("page.html", partial(super().html, medium))

    def _load(self, bundled: str = "") -> None:
        """A new loader also makes Jinja2 forget the templates that it has loaded."""
        self.environment.loader = Guarding(self.sources, self._guarded, bundled)

    def _or_bundled(self, name: str, render: Callable[[], str]) -> str:
        with self._attempt(
            f"{name} needs an answer outside any block, so the worksheets have the bundled "
            "template instead. Put that part in a {% block %}."
        ):
            return render()
        self._load(bundled=name)
        return render()

    def _guarded(self, template: str, block: str, render: Render) -> Render:
        if self.points and block in _DERIVATIONS:
            return partial(self._derivation, block, render)

        def guarded(context: Context) -> Iterator[str]:
            with self._attempt(
                f"{template}: the block '{block}' needs an answer, so the worksheets lack it."
            ):
                return iter(list(render(context)))
            return iter(())

        # No key shows the worksheet's own templates, so a failure there is a real one.
        return render if f"/{_OWN_FOLDER}" in template else guarded

    def _derivation(self, block: str, render: Render, context: Context) -> Iterator[str]:
        """In a problem's chapter, the questions stand for all that the key derives."""
        if not self._here.problem:
            yield from render(context)
        elif block == _DERIVATIONS[0]:
            yield f"\n{self.render_template(f'{_OWN_FOLDER}derivations')}\n"

    @contextmanager
    def _attempt(self, remark: str) -> Iterator[None]:
        """Swallows the want of an answer, and takes back the labels and figures before it."""
        labels = {name: copy(value) for name, value in vars(self._labels).items()}
        figures = dict(self.elements.figures)
        try:
            yield
        except WithheldError:
            vars(self._labels).update(labels)
            self.elements.figures = figures
            self.remarks.append(remark)

    def _reference(self, label: str, instead: str | None = None) -> Markup:
        def resolve() -> Fragment:
            if self.points and label == _TASKS:
                return text_fragment(self.words["tasks"])
            try:
                return self._labels.reference(label, instead, "")
            except InputError:
                return text_fragment(instead or self.words["withheld"])

        return self.fragments.add(resolve)
