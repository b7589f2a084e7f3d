"""Jinja2's sandbox, set up so that values stay text and errors name their template and line."""

import inspect
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from operator import getitem
from traceback import walk_stack, walk_tb
from typing import Any

from jinja2 import TemplateSyntaxError, Undefined, nodes
from markupsafe import Markup

from report.errors import InputError
from report.graphics.names import PANEL_HEIGHT, name_height, panels_height, renamed
from report.typesetting import numbers
from report.typesetting.code_spans import is_known
from report.typesetting.compiled import Compiled
from report.typesetting.fragments import Fragment, Fragments, text_fragment
from report.typesetting.limits import LimitedEnvironment
from report.typesetting.sources import Sources
from report.typesetting.stand_ins import printable

_NUMBER_FILTERS = {
    "fixed": numbers.fixed, "sig": numbers.significant, "thousands": numbers.count,
    "percent": numbers.percent, "cell": numbers.cell, "digits": numbers.digits,
    "ratio": numbers.ratio, "apart": numbers.apart,
}  # fmt: skip


class _PageEnvironment(LimitedEnvironment):
    def __init__(self, sources: Sources, fragments: Fragments) -> None:
        super().__init__(loader=sources, autoescape=True, bytecode_cache=Compiled(sources))
        self._fragments = fragments
        self._trees: dict[tuple[str, str | None], nodes.Template] = {}

    def parse(
        self, source: str, name: str | None = None, filename: str | None = None
    ) -> nodes.Template:
        """The loader parses a template to check it, and its tree is then compiled as it is."""
        self._trees[source, name] = super().parse(source, name, filename)
        return self._trees[source, name]

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        return self._trees.pop((source, name), None) or super()._parse(source, name, filename)

    def written(self, value: Any) -> Any:
        if isinstance(value, Undefined):
            return value
        if isinstance(value, Markup):
            self.write(self._fragments.size(value))
            # A macro's last line end would join the caller's into a paragraph break.
            return value if value.endswith("\n\n") else Markup(value.removesuffix("\n"))
        if isinstance(value, float):
            value = numbers.significant(value, 4)
        elif type(value) is int:
            value = Fragment(str(value), text=str(value), tex=str(value), spoken=str(value))
        self.write(len(text := str(value)))
        return self._fragments.add(value if isinstance(value, Fragment) else text_fragment(text))


def make_environment(sources: Sources, fragments: Fragments) -> LimitedEnvironment:
    environment = _PageEnvironment(sources, fragments)
    protect = environment.written

    def listed(names: list[str], most: int = 8, rest: str = "…") -> Markup:
        """Names joined by commas. Past `most`, `rest` follows, with {} for how many are left."""
        shown = Markup(", ").join(protect(name) for name in names[:most])
        left = len(names) - most
        return shown + " " + protect(rest.format(left)) if left > 0 else shown

    environment.tests["known"] = is_known
    environment.filters.update(_NUMBER_FILTERS, listed=listed)
    environment.filters["name_height"] = lambda names: name_height(list(map(printable, names)))
    environment.filters["panels_height"] = lambda count, names, each=PANEL_HEIGHT: panels_height(
        count, list(map(printable, names)), each
    )
    environment.filters.update(log=math.log, exp=lambda power: math.exp(min(power, 709)))
    environment.filters["renamed"] = renamed
    environment.filters["at"] = lambda table, cell: reduce(getitem, cell["at"], table)
    # The same input must give the same bytes.
    del environment.filters["random"], environment.globals["lipsum"]
    return environment


def not_data(value: Any) -> None:
    """For what a template gives to a figure, and JSON cannot hold."""
    str(value)  # an undefined name raises its own error
    raise ValueError("a figure's data may hold only numbers, text, lists and dictionaries")


def current_place() -> str:
    """The template and line that are being rendered."""
    for frame, line in walk_stack(inspect.currentframe()):
        if template := frame.f_globals.get("__jinja_template__"):
            return f"{template.name}, line {template.get_corresponding_lineno(line)}"
    return "the templates"


@contextmanager
def template_errors(sources: Sources) -> Iterator[None]:
    """Whatever goes wrong inside a template is the template's fault, and is reported as such."""
    try:
        yield
    except TemplateSyntaxError as error:
        raise InputError(f"{error.name}, line {error.lineno}: {error.message}") from None
    except InputError:
        raise
    except Exception as error:
        # Jinja2 rewrites the traceback to the templates' own names and lines.
        frames = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
        places = [f"{name}, line {line}" for name, line in frames if name in sources.texts]
        if not places:
            raise
        reason = str(error)
        if isinstance(error, RecursionError):
            reason = (
                "it includes itself. To extend a bundled template, put bundled/ before its name"
            )
        raise InputError(f"{places[-1]}: {reason}") from None
