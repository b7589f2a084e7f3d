"""A formula as a target and products of factors. formulaic does the algebra, and only that."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from report.dataset.syntax import Expression, Source, hint, mistake
from report.errors import InputError
from report.reading import Table
from report.reading.text import quote

SETTING = "data.formula"
# Before those that repeat are merged.
MAX_PRODUCTS = 20_000


@dataclass(frozen=True)
class Model:
    target: Expression
    products: tuple[tuple[Expression, ...], ...]
    # The columns that were asked for by name, which no guess leaves out.
    named: frozenset[str]

    @property
    def factors(self) -> list[Expression]:
        return list(dict.fromkeys(factor for product in self.products for factor in product))


def read_formula(text: str, table: Table, target: str | None, excluded: Collection[str]) -> Model:
    """`target` is the column that the settings name, if any."""
    source = Source(text, SETTING, table)
    written = source.columns
    left, _, right = source.code.rpartition("~")
    outcome = source.expression(left) if left.strip() else Expression.of(target or table.names[-1])
    if target is not None and outcome != Expression.of(target):
        raise mistake(
            SETTING,
            f"the formula predicts {quote(outcome.text)}, but the target is set to "
            f"{quote(target)}. Remove `target` and `positive`, or make them agree.",
        )
    others = [name for name in table.names if name not in excluded and name not in outcome.columns]
    codes = _expanded(source, right, list(map(source.stand_in, others)))
    factors = {code: source.expression(code) for code in dict.fromkeys(c for p in codes for c in p)}
    used = {column for factor in factors.values() for column in factor.columns}
    if outcome.is_column and outcome.text in used:
        raise mistake(
            SETTING, f"{quote(outcome.text)} is the target, so it cannot be a feature too."
        )
    products = tuple(tuple(factors[code] for code in product) for product in codes)
    return Model(outcome, products, frozenset(written & used))


def _expanded(source: Source, code: str, others: list[str]) -> list[list[str]]:
    """`others` are what a full stop stands for."""
    from formulaic.errors import FormulaicError
    from formulaic.parser import DefaultFormulaParser

    parser, context = DefaultFormulaParser(), {"__formulaic_variables_available__": others}
    try:
        if _most_products(parser.get_ast(code), len(others)) > MAX_PRODUCTS:
            raise source.error(
                f"it expands to over {MAX_PRODUCTS:,} products. Use fewer interactions."
            )
        terms: Any = parser.get_terms(code, context=context)
        products = [[factor.expr for factor in term.factors] for term in terms]
    except FormulaicError as error:
        reason = str(error).partition("\n")[0]
        raise source.error(
            f"{reason} Write it like y ~ a + b * c, with arithmetic inside I( )."
        ) from None
    except InputError:
        raise
    except Exception:  # On unbalanced text, formulaic fails in all sorts of ways.
        raise source.error(f"'{code.strip()}' cannot be read. {hint(code)}") from None
    if ["1"] not in products:
        raise source.error("the model always has an intercept. Remove the 0 or the - 1.")
    products.remove(["1"])
    if not products:
        raise source.error("it has no feature. Write it like y ~ a + b.")
    return sorted(products, key=len)


def _most_products(node: Any, others: int) -> float:
    """A bound, found without expanding the formula."""
    if not hasattr(node, "operator"):
        return 1
    sizes = [min(_most_products(part, others), MAX_PRODUCTS + 1) for part in node.args]
    match node.operator.symbol:
        case ".":
            return others
        case "**":
            power = str(node.args[1])
            return float(max(sizes[0], 2) ** min(int(power), 20)) if power.isdigit() else sizes[0]
        case ":":
            return math.prod(sizes)
        case "*":
            return math.prod(sizes) + sum(sizes)
    return sum(sizes)
