"""The report's own chapters, with the answers withheld.

Nothing is filtered out of finished text. The templates are never given an answer or a listing,
and a block that turns out to need one is left out.
"""

import re
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import contextmanager
from copy import copy
from typing import Any

from jinja2 import BaseLoader, ChainableUndefined, Environment, StrictUndefined, Template
from jinja2.runtime import Context
from markupsafe import Markup

from report.cache import Cache
from report.classset.sheets import Sheet, Studio
from report.errors import InputError
from report.lab import Lab
from report.studies import STUDIES
from report.studies.findings import Facts
from report.typesetting.fragments import Fragment, text_fragment
from report.typesetting.sources import BUNDLED

# Listed one by one, so that a fact that is added later is withheld until it is listed here.
GIVEN = {
    "data": (
        "file", "sha256", "rows", "terms", "target", "positive", "negative", "positives",
        "negatives", "positive_share", "features", "incomplete_rows", "missing", "zeros",
        "left_out", "encoded", "condition", "separation", "dependence",
    ),
    "setup": (
        "lam", "lam_chosen", "penalise_intercept", "scaling", "start", "seed", "methods",
        "lipschitz", "shrink", "sufficient", "versions",
    ),
}  # fmt: skip
# These may hold a solution that was typed in, which needs no fact to be shown.
_SOLUTION_BLOCK = re.compile(r"(.*_)?(code|results|solution)")

Render = Callable[[Context], Iterator[str]]


def given_facts(core: Facts) -> Facts:
    return {group: {name: core[group][name] for name in names} for group, names in GIVEN.items()}


class _Withheld(ChainableUndefined, StrictUndefined):
    """`{% set p = problems.A %}` is harmless. Only printing or testing it fails."""

    __slots__ = ()
    __html__ = StrictUndefined.__str__


class Worksheet(Sheet):
    """Compose the key first: then whatever fails here fails only for want of an answer."""

    kind, last_chapter = "worksheet", "class/tasks"

    def __init__(self, lab: Lab, given: Facts, store: Cache) -> None:
        super().__init__(lab, Studio({"core": {"facts": given}}.__getitem__, store), store)
        self.replaced: list[str] = []  # templates that the bundled ones had to stand in for
        self.environment.undefined = _Withheld
        self.environment.loader = _Guarding(self.sources, self._guarded)
        self.environment.globals["ref"] = self._reference
        del self.environment.globals["listing"]

    def compose(self, **variables: Any) -> None:
        super().compose(**variables, **{name: _Withheld(name=name) for name in STUDIES})

    def render_template(self, name: str) -> str:
        if name == "summary":
            return super().render_template("class/introduction")
        own = f"{self.language}/{name}.md"
        with self._attempt():
            return super().render_template(name)
        self.replaced.append(own)
        return self.environment.get_template(BUNDLED + own).render()

    def _guarded(self, name: str, render: Render) -> Render:
        def guarded(context: Context) -> Iterator[str]:
            if not _SOLUTION_BLOCK.fullmatch(name):
                with self._attempt():
                    return iter(list(render(context)))
            return iter(())

        return guarded

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        """Swallows a failure, and takes back the labels and figures that came before it."""
        labels = {name: copy(value) for name, value in vars(self._labels).items()}
        figures = dict(self.elements.figures)
        try:
            yield
        except Exception:
            vars(self._labels).update(labels)
            self.elements.figures = figures

    def _reference(self, label: str, instead: str | None = None) -> Markup:
        def resolve() -> Fragment:
            try:
                return self._labels.reference(label, instead, "")
            except InputError:
                return text_fragment(instead or self.words["withheld"])

        return self.fragments.add(resolve)


class _Guarding(BaseLoader):
    """Wraps the blocks of every template, so that those it extends or includes are covered."""

    def __init__(self, inner: BaseLoader, guard: Callable[[str, Render], Render]) -> None:
        self._inner, self._guard = inner, guard

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        template = self._inner.load(environment, name, globals)
        template.blocks = {block: self._guard(block, f) for block, f in template.blocks.items()}
        return template
