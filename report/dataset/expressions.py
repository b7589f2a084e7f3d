"""The value of a checked expression in every row. Nothing is handed to Python to run."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from report.dataset.categories import Categories, find_level, level_key
from report.dataset.columns import Column, is_missing
from report.dataset.dataset import Mask
from report.dataset.numeric import MAX_MAGNITUDE, Numbers
from report.dataset.polarity import affirmative, is_yes_or_no
from report.dataset.syntax import Expression, mistake
from report.errors import InputError, suggest
from report.reading import Table
from report.reading.limits import MAX_TERMS
from report.reading.text import quote

_OPERATORS: dict[type, np.ufunc] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide, ast.Mod: np.mod, ast.Pow: np.power,
    ast.USub: np.negative, ast.UAdd: np.positive,
    ast.Eq: np.equal, ast.NotEq: np.not_equal, ast.Lt: np.less, ast.LtE: np.less_equal,
    ast.Gt: np.greater, ast.GtE: np.greater_equal,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": np.abs, "sqrt": np.sqrt, "exp": np.exp, "floor": np.floor, "ceil": np.ceil,
    "log": np.log, "log2": np.log2, "log10": np.log10, "log1p": np.log1p,
    "min": np.minimum, "max": np.maximum,
    "round": lambda values, digits=0: np.round(values * 10.0**digits) / 10.0**digits,
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Scope:
    # Says only where each row stood in the file.
    table: Table
    columns: Mapping[str, Column]
    # The same before any cell was filled in, which is what missing() asks about.
    unfilled: Mapping[str, Column]


def evaluate(expression: Expression, scope: Scope, rows: Mask) -> Column:
    """A condition is 1 or 0. A result that does not exist, in one of `rows`, is an error."""
    return _Evaluation(expression, scope).value(expression.tree, rows)


def evaluate_condition(expression: Expression, scope: Scope, rows: Mask) -> Numbers:
    return _Evaluation(expression, scope).truth(expression.tree, rows)


def evaluate_factor(expression: Expression, scope: Scope, rows: Mask) -> Column:
    """As a feature, a condition has two levels, and so is guarded like other categories."""
    value = evaluate(expression, scope, rows)
    if isinstance(value, Categories) or not _is_condition(expression.tree):
        return value
    return Categories(("False", "True"), np.nan_to_num(value, nan=-1).astype(np.int32))


def _is_condition(node: ast.expr) -> bool:
    match node:
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("missing")):
            return True
        case ast.Call(ast.Name("I"), [inner]):
            return _is_condition(inner)
    return False


def _by_level(column: Categories, values: list[Any]) -> Numbers:
    return np.array([*values, np.nan], dtype=np.float64)[column.codes]


def _text(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


@dataclass(frozen=True)
class _Evaluation:
    expression: Expression
    scope: Scope

    def value(self, node: ast.expr, rows: Mask) -> Column:
        match node:
            case ast.Name(name):
                return self.scope.columns[name]
            case ast.Constant(int() | float() as number):
                return np.broadcast_to(np.float64(number), len(rows))
            case ast.UnaryOp(ast.Not(), operand):
                return 1 - self.truth(operand, rows)
            case ast.UnaryOp(sign, operand):
                return self._computed(node, _OPERATORS[type(sign)], [operand], rows)
            case ast.BinOp(left, operator, right):
                return self._computed(node, _OPERATORS[type(operator)], [left, right], rows)
            case ast.BoolOp(joint, parts):
                return self._joined(parts, rows, every=isinstance(joint, ast.And))
            case ast.Compare(left, [ast.In() | ast.NotIn() as test], [ast.List(items)]):
                found = np.zeros(len(rows))
                for item in items:
                    found = np.maximum(found, self._compared(left, ast.Eq(), item, rows))
                return found if isinstance(test, ast.In) else 1 - found
            case ast.Compare(left, tests, others):
                holds = np.ones(len(rows))
                for each, (a, b) in zip(tests, pairwise([left, *others]), strict=True):
                    holds *= self._compared(a, each, b, rows)
                return holds
            case ast.Call(ast.Name("I"), [inner]):
                return self.value(inner, rows)
            case ast.Call(ast.Name("C"), [inner]):
                return self._categories(inner, rows)
            case ast.Call(ast.Name("missing"), [inner]):
                as_read = Scope(self.scope.table, self.scope.unfilled, self.scope.unfilled)
                gaps = is_missing(_Evaluation(self.expression, as_read).value(inner, rows))
                return gaps.astype(np.float64)
            case ast.Call(ast.Name("ifelse"), [condition, yes, no]):
                holds = self.truth(condition, rows)
                otherwise = np.where(holds == 0, self.numbers(no, rows & (holds == 0)), np.nan)
                return np.where(holds == 1, self.numbers(yes, rows & (holds == 1)), otherwise)
            case ast.Call(ast.Name(name), arguments):
                return self._computed(node, _FUNCTIONS[name], arguments, rows)
        raise self._error(f"the text {ast.unparse(node)} can only be compared with a column.")

    def numbers(self, node: ast.expr, rows: Mask) -> Numbers:
        return self._as_numbers(node, self.value(node, rows))

    def truth(self, node: ast.expr, rows: Mask) -> Numbers:
        value = self.value(node, rows)
        if not isinstance(value, Categories):
            if ((value == 0) | (value == 1) | np.isnan(value)).all():
                return value
        elif set(map(level_key, value.levels)) <= {0, 1}:
            return self._as_numbers(node, value)
        elif len(levels := value.levels) == 2 and all(map(is_yes_or_no, levels)):
            yes = affirmative(*levels)
            if yes is not None:
                return _by_level(value, [yes == 0, yes == 1])
        raise self._error(f"{ast.unparse(node)} is not true or false. Compare it with something.")

    def _as_numbers(self, node: ast.expr, value: Column) -> Numbers:
        if not isinstance(value, Categories):
            return value
        keys = list(map(level_key, value.levels))
        if any(isinstance(key, str) for key in keys):
            raise self._error(
                f"{ast.unparse(node)} holds text, which can only be compared with quoted text, "
                "by ==, != or in."
            )
        return _by_level(value, keys)

    def _computed(
        self, node: ast.expr, function: Callable[..., Any], arguments: list[ast.expr], rows: Mask
    ) -> Numbers:
        inputs = [self.numbers(argument, rows) for argument in arguments]
        with np.errstate(all="ignore"):
            result: Numbers = function(*inputs)
        undefined = ~((result <= MAX_MAGNITUDE) & (result >= -MAX_MAGNITUDE))
        for values in inputs:
            gaps = np.isnan(values)
            result[gaps] = np.nan  # NumPy has NaN ** 0 = 1.
            undefined &= ~gaps
        if len(wrong := np.flatnonzero(undefined & rows)):
            table = self.scope.table
            given = " and ".join(f"{values[wrong[0]]:g}" for values in inputs)
            raise self._error(
                f"{ast.unparse(node)} is undefined or too large in {len(wrong):,} of the rows, "
                f"first for {given} on {table.line_word} {table.lines[wrong[0]]} of {table.file}. "
                "Change it, or leave those rows out with `where`."
            )
        # These rows are settled by something else, and must not pass for missing.
        result[undefined] = 0
        return result

    def _joined(self, parts: list[ast.expr], rows: Mask, *, every: bool) -> Numbers:
        """A part need not be defined where the earlier ones decide: x > 0 and log(x) < 3."""
        holds = np.full(len(rows), float(every))
        for part in parts:
            join = np.minimum if every else np.maximum
            holds = join(holds, self.truth(part, rows & (holds == every)))
        return holds

    def _compared(self, left: ast.expr, test: ast.cmpop, right: ast.expr, rows: Mask) -> Numbers:
        if isinstance(test, ast.NotEq):
            return 1 - self._compared(left, ast.Eq(), right, rows)
        if isinstance(test, ast.Eq):
            if isinstance(left, ast.Constant):
                left, right = right, left
            if (text := _text(right)) is not None:
                return self._is_level(left, text, rows)
            if isinstance(right, ast.Constant) and isinstance(right.value, bool):
                return self.truth(left, rows) if right.value else 1 - self.truth(left, rows)
        first, second = self.value(left, rows), self.value(right, rows)
        if isinstance(test, ast.Eq) and isinstance(first, Categories):
            if isinstance(second, Categories):
                places = {level_key(level): at for at, level in enumerate(first.levels)}
                second = _by_level(second, [places.get(level_key(v), -1) for v in second.levels])
                first = _by_level(first, list(range(len(first.levels))))
            elif isinstance(right, ast.Constant):
                return self._is_level(left, str(right.value), rows)
        a, b = self._as_numbers(left, first), self._as_numbers(right, second)
        return np.where(np.isnan(a) | np.isnan(b), np.nan, _OPERATORS[type(test)](a, b))

    def _is_level(self, node: ast.expr, text: str, rows: Mask) -> Numbers:
        column, name = self.value(node, rows), ast.unparse(node)
        if not isinstance(column, Categories):
            raise self._error(f"{name} holds numbers. Compare it with a number, not {quote(text)}.")
        if (at := find_level(column.levels, text)) is None:
            raise self._error(f"{name} is never {quote(text)}. {suggest(text, column.levels)}")
        return np.where(column.codes < 0, np.nan, column.codes == at)

    def _categories(self, node: ast.expr, rows: Mask) -> Categories:
        value = evaluate_factor(Expression("", (), node, self.expression.setting), self.scope, rows)
        if isinstance(value, Categories):
            return value
        known = rows & ~np.isnan(value)
        if len(distinct := np.unique(value[known]) + 0.0) > MAX_TERMS:
            raise self._error(f"C({ast.unparse(node)}) has over {MAX_TERMS:,} levels.")
        # Rounding makes 0.1 + 0.2 and 0.3 one level.
        labels = [f"{number:.15g}" for number in distinct]
        places = {label: at for at, label in enumerate(dict.fromkeys(labels))}
        codes = np.full(len(rows), -1, dtype=np.int32)
        codes[known] = np.array([places[v] for v in labels])[
            np.searchsorted(distinct, value[known])
        ]
        return Categories(tuple(places), codes)

    def _error(self, problem: str) -> InputError:
        return mistake(self.expression.setting, problem)
