"""Spares WeasyPrint the parts of the cascade that cannot change a style."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import lru_cache
from typing import Any

import tinycss2
from weasyprint import css
from weasyprint.css import validation
from weasyprint.css.properties import INHERITED, INITIAL_NOT_COMPUTED, INITIAL_VALUES
from weasyprint.html import UA_STYLESHEET

from report.printing.patching import replaced, wrapped

# The properties that have their initial value wherever no rule sets them.
_CONSTANT = {
    name: value
    for name, value in INITIAL_VALUES.items()
    if name not in {*INHERITED, *INITIAL_NOT_COMPUTED, "page", "position", "float"}
    and not name.startswith("text_decoration")
}
_IN_FLOW = {"position": "static", "float": "none"}
_NO_LINES = {f"border_{side}_width": 0 for side in ("top", "right", "bottom", "left")}
_NO_LINES["outline_width"] = 0
# The default sheet's rules for the markers and footnotes of any element, which few elements have.
_FOR_ANY = [rule for rule in UA_STYLESHEET.matcher.other_selectors if rule[3]]
_PSEUDO_DEFAULTS = {
    pseudo: {name: (value, (0, 0, specificity)) for name, value, _ in declarations}
    for _, specificity, _, pseudo, (declarations, _) in _FOR_ANY
}


@contextmanager
def quick_styles() -> Iterator[None]:
    matcher = copy(UA_STYLESHEET.matcher)
    matcher.other_selectors = [rule for rule in matcher.other_selectors if rule not in _FOR_ANY]
    with (
        replaced("matcher", matcher, UA_STYLESHEET),
        replaced("StyleFor", _Styles, css),
        replaced("ComputedStyle", _Style, css),
        # Elements share a style only if their declarations are the very same objects.
        wrapped("parse_blocks_contents", _parsed_once, tinycss2),
        wrapped("parse_stylesheet", _parsed_once, tinycss2),
        wrapped("compile_selector_list", _compiled_once, validation),
    ):
        yield


class _Styles(css.StyleFor):  # type: ignore[misc]
    """Applies _PSEUDO_DEFAULTS only where such a style is asked for."""

    def __call__(self, element: Any, pseudo_type: str | None = None) -> Any:
        style = super().__call__(element, pseudo_type)
        if pseudo_type not in _PSEUDO_DEFAULTS:
            return style
        rules = _PSEUDO_DEFAULTS[pseudo_type] | ({} if style is None else style.cascaded)
        parent = super().__call__(element)
        shared = parent.root_style, parent.base_url, self.font_config, self.initial_page_sizes
        return _Style(parent, rules, pseudo_type, *shared)


class _Style(css.ComputedStyle):  # type: ignore[misc]
    """Goes through the cascade only for the properties that a rule sets."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # A logical property, such as margin-inline-start, sets one of another name.
        names = " ".join(self.cascaded)
        if "inline" in names or "block" in names:
            return
        self.update(_CONSTANT)
        if "border" not in names and "outline" not in names:
            self.update(_NO_LINES)
        if "position" not in names and "float" not in names:
            self.update(_IN_FLOW)
            self.specified.update(_IN_FLOW)
        for name in self.cascaded:
            self.pop(name, None)

    def __missing__(self, name: str) -> Any:
        if name in INHERITED and name not in self.cascaded and not self.is_root_element:
            value = self[name] = self.parent_style[name]
            return value
        return super().__missing__(name)


def _parsed_once(original: Any, source: Any, *rest: Any, **named: Any) -> Any:
    if isinstance(source, str) and not (rest or named):
        return _parsed(original, source)
    return original(source, *rest, **named)


def _compiled_once(original: Any, tokens: Any) -> Any:
    return _parsed(original, tinycss2.serialize(tokens))


@lru_cache(1024)
def _parsed(parse: Any, source: str) -> Any:
    return parse(source)
