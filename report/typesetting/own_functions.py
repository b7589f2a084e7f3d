"""`py`, through which a template calls the instructor's functions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from markupsafe import Markup

from report.errors import InputError
from report.facts.returned import Call, OwnFigure, OwnTable, Returned
from report.typesetting.column_labels import Labelled
from report.typesetting.elements import Body, Elements
from report.typesetting.environment import current_place


class OwnFunctions:
    """It has no public attribute, so a function may have any name."""

    def __init__(self, elements: Elements, run: Callable[[Call], Returned] | None = None) -> None:
        self._elements, self._run = elements, run

    def __getitem__(self, name: str) -> "_Function":
        if self._run is None:
            raise ValueError(f'py.{name} needs a module. Set python = "lab.py" under [report].')
        return _Function(name, self._elements, self._run)

    def __iter__(self) -> NoReturn:
        raise ValueError("py is no list. Call one of its functions, as in py.name()")


@dataclass
class _Function:
    _name: str
    _elements: Elements
    _run: Callable[[Call], Returned]

    def __call__(
        self,
        /,
        *arguments: Any,
        label: str = "",
        caption: str = "",
        caller: Body | None = None,
        **named: Any,
    ) -> str | float | Markup:
        call = Call(self._name, _plain(arguments), _plain(named))
        try:
            returned = self._run(call)
        except InputError as error:
            error.args = (f"{str(error).rstrip()}\nIt was called from {current_place()}.",)
            raise
        if not isinstance(returned, OwnTable | OwnFigure):
            if label or caption or caller:
                raise ValueError(f"{self._name}() returned no table or figure to caption or label")
            return returned
        label = label or self._elements.free_label(f"py-{self._name}")
        caption = caller() if caller else caption
        if isinstance(returned, OwnTable):
            return self._elements.own_table(label, caption, returned)
        return self._elements.own_figure(label, caption, returned)

    def __str__(self) -> NoReturn:
        raise ValueError(f"py.{self._name} is a function. Write py.{self._name}()")

    __bool__ = __str__


def _plain(value: Any) -> Any:
    """With the names of columns in place of their labels, as lab.table has them."""
    if isinstance(value, Labelled):
        return value.column
    if isinstance(value, Mapping):
        return {_plain(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(inner) for inner in value]
    if isinstance(value, str | int | float | None):
        return value
    str(value)  # an undefined name raises its own error
    raise ValueError("a function's arguments may hold only numbers, text, lists and dictionaries")
