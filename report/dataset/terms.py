"""The factors as one matrix, with indicators for categories and products for interactions."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from report.dataset.categories import Categories, Level
from report.dataset.columns import Column, take
from report.dataset.dataset import Mask, Matrix
from report.dataset.privacy import check_combinations
from report.errors import InputError
from report.reading.limits import MAX_CELLS, MAX_TERMS, check_limit
from report.reading.text import quote
from report.settings import INTERCEPT

_FIX = "List fewer columns in `features` or `formula` in lab.toml."


@dataclass(frozen=True)
class Term:
    """A column of the matrix: the product of numeric factors and of indicators of levels."""

    parts: tuple[tuple[str, Level | None], ...]

    @property
    def name(self) -> str:
        return ":".join(f"{name}={level.label}" if level else name for name, level in self.parts)

    @property
    def factors(self) -> set[str]:
        return {name for name, _ in self.parts}

    @property
    def is_indicator(self) -> bool:
        return all(level for _, level in self.parts)

    def write(self, slot: Matrix, values: Mapping[str, Column]) -> None:
        for at, (name, level) in enumerate(self.parts):
            column = values[name]
            if isinstance(column, Categories):
                assert level
                part: Mask | Matrix = level.holds(column)
            else:
                part = column
            if at:
                with np.errstate(over="ignore", invalid="ignore"):
                    slot *= part
                slot += 0.0  # -0 would be handed out as such.
            else:
                slot[:] = part


def list_terms(
    file: str, products: Iterable[tuple[str, ...]], levels: Mapping[str, list[Level]]
) -> list[Term]:
    terms: list[Term] = []
    spanned: set[frozenset[str]] = {frozenset()}
    for factors in products:
        if len(factors) > 1:
            check_combinations(math.prod(len(levels[name]) for name in factors if name in levels))
        for first_level in _codings(factors, levels, spanned):
            choices: list[Sequence[tuple[str, Level | None]]] = [
                [(name, level) for level in levels[name][first_level[name] :]]
                if name in levels
                else [(name, None)]
                for name in factors
                if name in first_level or name not in levels
            ]
            # The first factor's levels change fastest, as in R.
            terms += [Term(parts[::-1]) for parts in product(*choices[::-1])]
        check_limit(file, len(terms), MAX_TERMS, "or more terms", _FIX)
    repeated, count = Counter([*(term.name for term in terms), INTERCEPT]).most_common(1)[0]
    if count > 1:
        raise InputError(f"{file}: two terms would be named {quote(repeated)}. Rename a column.")
    return terms


def _codings(
    factors: tuple[str, ...], levels: Mapping[str, list[Level]], spanned: set[frozenset[str]]
) -> list[dict[str, int]]:
    """What a product adds to the `spanned` ones: blocks that give each factor's first level.

    A factor starts at 1, past its reference, unless the model lacks the product without it. So
    sex:dose is a slope for each sex, and beside dose it is the difference between them.
    """
    categorical = [name for name in factors if name in levels]
    numeric = frozenset(factors).difference(categorical)
    blocks: list[dict[str, int]] = []
    for size in range(len(categorical) + 1):
        for subset in combinations(categorical, size):
            if (whole := numeric.union(subset)) not in spanned:
                spanned.add(whole)
                blocks.append(dict.fromkeys(subset, 1))
    while _merge_one(blocks):
        pass
    return blocks


def _merge_one(blocks: list[dict[str, int]]) -> bool:
    """A block, and the same times a factor past its reference, make that factor's every level."""
    for block, wider in combinations(blocks, 2):
        if len(wider) == len(block) + 1 and block.items() <= wider.items():
            (extra,) = wider.keys() - block.keys()
            if wider[extra]:
                wider[extra] = 0
                blocks.remove(block)
                return True
    return False


def fill_matrix(file: str, terms: list[Term], values: dict[str, Column], rows: Mask) -> Matrix:
    """Empties `values` on the way, so that the numbers are never held twice."""
    count = int(rows.sum())
    check_limit(file, count * len(terms), MAX_CELLS, "cells with the indicators", _FIX)
    if count < len(rows):
        for name in values:
            values[name] = take(values[name], rows)
    last_use = {name: at for at, term in enumerate(terms) for name in term.factors}
    matrix = np.empty((count, len(terms)), order="F")
    for at, term in enumerate(terms):
        term.write(matrix[:, at], values)
        for name in term.factors:
            if last_use[name] == at:
                del values[name]
    return matrix
