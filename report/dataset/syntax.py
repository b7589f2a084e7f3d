"""Expressions over columns, as `where` and `formula` hold them: their words and their checks."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from report.errors import InputError, suggest
from report.reading import Table
from report.reading.text import quote

# The fewest and the most arguments of each function.
FUNCTIONS = {
    **dict.fromkeys(("I", "C", "missing", "abs", "sqrt", "exp", "floor", "ceil"), (1, 1)),
    **dict.fromkeys(("log", "log2", "log10", "log1p"), (1, 1)),
    "round": (1, 2),
    "min": (2, 2),
    "max": (2, 2),
    "ifelse": (3, 3),
}
MAX_DEPTH = 100

_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*')|`(?P<quoted>[^`]+)`"""
    r"|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?![\w.])"
    r"|(?P<word>\w[\w.]*)(?P<call>\s*\()?|(?P<sign>&&?|\|\|?|!(?!=)|\^|\s+|[`'\"#\\])"
)
# R's spellings too. In Python, & and | would bind more tightly than a comparison.
_SPELLINGS = {
    "&": " and ", "&&": " and ", "|": " or ", "||": " or ", "!": " not ", "^": "**",
    "TRUE": "True", "FALSE": "False",
} | {word: word for word in ("and", "or", "not", "in", "True", "False")}  # fmt: skip
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)

Literal = str | float


@dataclass(frozen=True)
class Expression:
    text: str
    columns: tuple[str, ...]
    tree: ast.expr = field(compare=False)
    setting: str = field(default="data.formula", compare=False)

    @classmethod
    def of(cls, column: str) -> "Expression":
        return cls(column, (column,), ast.Name(column))

    @property
    def is_column(self) -> bool:
        return isinstance(self.tree, ast.Name)

    @property
    def is_column_as_categories(self) -> bool:
        match self.tree:
            case ast.Call(ast.Name("C"), [ast.Name()]):
                return True
        return False

    @property
    def valued_columns(self) -> set[str]:
        """Those of which more is asked than whether they are missing."""
        return {node.id for node in _columns(self.tree, past="missing")}


class Source:
    """A setting's text, with a stand-in that any parser takes for each column and string."""

    def __init__(self, text: str, setting: str, table: Table) -> None:
        self.setting, self._table = setting, table
        self._stand_ins: dict[tuple[bool, str], str] = {}
        self._meanings: dict[str, tuple[bool, str]] = {}
        self.code = _TOKEN.sub(self._translate, text).strip()

    def stand_in(self, word: str, *, is_column: bool = True) -> str:
        name = self._stand_ins.setdefault((is_column, word), f"_{len(self._stand_ins)}_")
        self._meanings[name] = is_column, word
        return name

    @property
    def columns(self) -> set[str]:
        return {word for is_column, word in self._stand_ins if is_column}

    def error(self, problem: str) -> InputError:
        def written(match: re.Match[str]) -> str:
            is_column, word = self._meanings.get(match[0], (True, match[0]))
            return word if is_column else repr(word)

        return mistake(self.setting, re.sub(r"_\d+_", written, problem))

    def expression(self, code: str) -> Expression:
        try:
            tree = ast.parse(code.strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self.error(f"'{code.strip()}' cannot be read. {hint(code)}") from None
        tree = self._checked(tree, 0)
        columns = tuple(dict.fromkeys(node.id for node in _columns(tree)))
        if not columns:
            raise self.error(
                f"'{code}' uses no column. Put a name in back quotes, as in `unit price`."
            )
        text = tree.id if isinstance(tree, ast.Name) else ast.unparse(tree)
        return Expression(text, columns, tree, self.setting)

    def _translate(self, token: re.Match[str]) -> str:
        if token["text"]:
            return self.stand_in(token["text"][1:-1], is_column=False)
        if token["number"] or token[0].isspace():
            return token["number"] or " "
        word, call = token["word"] or token["sign"], token["call"] or ""
        if word in _SPELLINGS:
            return _SPELLINGS[word] + (call and " (")
        if token["sign"]:
            raise mistake(
                self.setting, f"stray {word}. Close each quote, and write a name as `#1`."
            )
        if call:
            if (name := word.removeprefix("np.")) not in FUNCTIONS:
                levels = " Choose a reference level with `reference`." * (name == "Treatment")
                listed = f"The functions are {', '.join(FUNCTIONS)}."
                raise mistake(self.setting, f"unknown function {quote(word)}. {listed}{levels}")
            return f"{name}("
        try:
            return self.stand_in(self._table.find(token["quoted"] or word))
        except InputError:
            name = token["quoted"] or word
            advice = suggest(name, self._table.names)
            if re.search(r"(==|!=|\[)\s*$", token.string[: token.start()]):
                advice = f"Put text in quotes. {advice}"
            elif word and any(word in re.split(r"\W+", known) for known in self._table.names):
                advice += " A name with spaces or signs goes in back quotes."
            raise mistake(
                self.setting, f"{self._table.file} has no column {quote(name)}. {advice}"
            ) from None

    def _checked(self, node: ast.expr, depth: int) -> ast.expr:
        """A new tree of only the nodes that are allowed, with the names and strings put back."""

        def inner(child: ast.expr) -> ast.expr:
            return self._checked(child, depth + 1)

        if depth > MAX_DEPTH:
            raise self.error(f"an expression may be nested {MAX_DEPTH} deep at most.")
        match node:
            case ast.Name(name) if name in self._meanings:
                is_column, word = self._meanings[name]
                return ast.Name(word) if is_column else ast.Constant(word)
            case ast.Constant(int() | float() as number) if abs(number) < 1e300:
                return node
            case ast.UnaryOp(ast.USub() | ast.UAdd() | ast.Not() as sign, operand):
                return ast.UnaryOp(sign, inner(operand))
            case ast.BinOp(left, operator, right) if isinstance(operator, _ARITHMETIC):
                return ast.BinOp(inner(left), operator, inner(right))
            case ast.BoolOp(joint, parts):
                return ast.BoolOp(joint, list(map(inner, parts)))
            case ast.Compare(
                left, [ast.In() | ast.NotIn()] as test, [ast.List(items) | ast.Tuple(items)]
            ) if items:
                return ast.Compare(inner(left), [*test], [ast.List(list(map(inner, items)))])
            case ast.Compare(left, tests, others):
                if any(isinstance(test, ast.In | ast.NotIn) for test in tests):
                    raise self.error("`in` takes a list, as in region in ['Seoul', 'Busan'].")
                return ast.Compare(inner(left), tests, list(map(inner, others)))
            case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS:
                fewest, most = FUNCTIONS[name]
                if not fewest <= len(arguments) <= most:
                    count = " or ".join(map(str, sorted({fewest, most})))
                    raise self.error(f"{name}() takes {count} argument{'s' * (most > 1)}.")
                return ast.Call(ast.Name(name), list(map(inner, arguments)), [])
        raise self.error(
            f"'{ast.unparse(node)}' is not allowed. Use columns, numbers, quoted text, "
            "arithmetic, comparisons, and, or, not, and the listed functions."
        )


def mistake(setting: str, problem: str) -> InputError:
    return InputError(f"{setting}: {problem}", setting)


def hint(code: str) -> str:
    if re.search(r"(?<![=!<>])=(?!=)", code):
        return "Compare with ==."
    return "Check its brackets and operators."


def _columns(node: ast.AST, past: str = "") -> Iterator[ast.Name]:
    """The columns in a checked tree, except those that the function `past` is given."""
    match node:
        case ast.Name():
            yield node
        case ast.Call(ast.Name(name), arguments):
            for argument in arguments if name != past else ():
                yield from _columns(argument, past)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _columns(child, past)


def equalities(expression: Expression) -> Iterator[tuple[str, Literal]]:
    """Each column that is tested for being a written value, with that value."""
    for node in ast.walk(expression.tree):
        if isinstance(node, ast.Compare) and any(
            isinstance(test, ast.Eq | ast.NotEq | ast.In | ast.NotIn) for test in node.ops
        ):
            sides = [node.left, *node.comparators]
            values = [v for s in sides for v in (s.elts if isinstance(s, ast.List) else [s])]
            for column in _columns(node):
                for value in values:
                    if isinstance(value, ast.Constant) and isinstance(
                        value.value, str | int | float
                    ):
                        yield column.id, value.value


def without_values(text: str, values: Collection[Literal]) -> str:
    """The text on one line, with … for each of `values`."""

    def shown(token: re.Match[str]) -> str:
        if token["text"] and token["text"][1:-1] in values:
            return "'…'"
        return "…" if token["number"] and float(token["number"]) in values else token[0]

    return " ".join(_TOKEN.sub(shown, text).split())
