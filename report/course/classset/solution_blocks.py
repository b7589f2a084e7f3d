"""Keeps the blocks that may hold a typed-in solution out of all that students get."""

import re
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass
from typing import Any

from jinja2 import BaseLoader, Environment, Template
from jinja2.runtime import Context

from report.typesetting.sources import BUNDLED

Render = Callable[[Context], Iterator[str]]
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[가-힣]+")
_SOLUTION = re.compile(r"(?<!\bre)(?<!\bdis)solution|정답|해답|풀이|\b(code|results)$")


def is_solution(block: str) -> bool:
    return bool(_SOLUTION.search(" ".join(_WORD.findall(block)).lower()))


def _nothing(context: Context) -> Iterator[str]:
    return iter(())


@dataclass(eq=False)
class _Block:
    original: Render
    guarded: Render

    def __call__(self, context: Context) -> Iterator[str]:
        return self.guarded(context)

    def __eq__(self, other: object) -> bool:
        """`super()` looks for the running block's own function among the wrapped ones."""
        return other is self.original


@dataclass(eq=False)
class Guarding(BaseLoader):
    """Empties solution blocks and guards the rest, also in what is extended or included."""

    inner: BaseLoader
    guard: Callable[[str, str, Render], Render] = lambda template, block, render: render
    bundled: str = ""  # the template whose override is passed over

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        template = self.inner.load(environment, BUNDLED * (name == self.bundled) + name, globals)
        template.blocks = {
            block: _Block(
                render, _nothing if is_solution(block) else self.guard(name, block, render)
            )
            for block, render in template.blocks.items()
        }
        return template
