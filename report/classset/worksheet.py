"""The report's own chapters, with the answers withheld.

Nothing is filtered out of finished text. The templates are never given an answer or a listing,
and a block that turns out to need one is left out.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any

from jinja2 import ChainableUndefined, StrictUndefined
from jinja2.runtime import Context
from markupsafe import Markup

from report.cache import Cache
from report.classset.sheets import Sheet, Studio
from report.classset.solution_blocks import Guarding, Render
from report.errors import InputError
from report.lab import Lab
from report.studies import STUDIES
from report.studies.findings import Facts
from report.typesetting.code_spans import is_known
from report.typesetting.fragments import Fragment, Medium, text_fragment

# Listed one by one, so that a fact that is added later is withheld until it is listed here.
GIVEN = {
    "data": (
        "file", "sha256", "rows", "terms", "target", "positive", "negative", "positives",
        "negatives", "positive_share", "features", "incomplete_rows", "missing", "zeros",
        "left_out", "encoded", "condition", "separation", "dependence", "rare_rows", "rare",
        "pooled", "numbered",
    ),
    "setup": (
        "lam", "lam_chosen", "penalise_intercept", "scaling", "start", "seed", "methods",
        "lipschitz", "shrink", "sufficient", "versions",
    ),
}  # fmt: skip
_OWN_FOLDER = "class/"
_ANSWERS = ("problems", "checks", "schemes", "listing", *STUDIES)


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
        self.remarks: list[str] = []  # what the instructor might not expect to be left out
        self.environment.undefined = _Withheld
        self.environment.tests["known"] = lambda v: is_known(v) or v._undefined_name in _ANSWERS
        self._load()
        self.environment.globals["ref"] = self._reference
        del self.environment.globals["listing"]

    def compose(self, **variables: Any) -> None:
        super().compose(**variables, **{name: _Withheld(name=name) for name in STUDIES})

    def render_template(self, name: str) -> str:
        name = f"{_OWN_FOLDER}introduction" if name == "summary" else name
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
        def guarded(context: Context) -> Iterator[str]:
            with self._attempt(
                f"{template}: the block '{block}' needs an answer, so the worksheets lack it."
            ):
                return iter(list(render(context)))
            return iter(())

        # No key shows the worksheet's own templates, so a failure there is a real one.
        return render if f"/{_OWN_FOLDER}" in template else guarded

    @contextmanager
    def _attempt(self, remark: str) -> Iterator[None]:
        """Swallows a failure, and takes back the labels and figures that came before it."""
        labels = {name: copy(value) for name, value in vars(self._labels).items()}
        figures = dict(self.elements.figures)
        try:
            yield
        except Exception:
            vars(self._labels).update(labels)
            self.elements.figures = figures
            self.remarks.append(remark)

    def _reference(self, label: str, instead: str | None = None) -> Markup:
        def resolve() -> Fragment:
            try:
                return self._labels.reference(label, instead, "")
            except InputError:
                return text_fragment(instead or self.words["withheld"])

        return self.fragments.add(resolve)
