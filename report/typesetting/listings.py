"""The source of the functions that ran, read from their files, in a form that can be pasted."""

import ast
import re
import textwrap
from collections.abc import Iterable
from functools import cache

from report.settings.locations import SOLVERS
from solvers.catalogue import METHODS

# These hold plain functions, which are printed with all that they use.
_TAUGHT = ("losses.", "penalties.", "methods.", "steps")
# What templates of format 1 call some of them.
_FORMAT_1 = {
    "loss:softplus": "losses.logistic:softplus",
    "loss:sigmoid": "losses.logistic:sigmoid",
    "loss:LogisticLoss.value": "losses.logistic:logistic_loss",
    "loss:LogisticLoss.gradient": "losses.logistic:logistic_gradient",
    "loss:LogisticLoss.hessian": "losses.logistic:logistic_hessian",
    "penalties.ridge:Ridge.value": "penalties.ridge:ridge",
    "penalties.ridge:Ridge.gradient": "penalties.ridge:ridge_gradient",
    "penalties.ridge:Ridge.prox": "penalties.ridge:ridge_prox",
    "penalties.lasso:Lasso.value": "penalties.lasso:lasso",
    "penalties.lasso:Lasso.gradient": "penalties.lasso:lasso_subgradient",
    "penalties.lasso:Lasso.prox": "penalties.lasso:lasso_prox",
    "steps:Backtracking.step": "steps:backtracking",
    "steps:Diminishing.scheduled": "steps:diminishing",
    "steps:UnitLength.step": "steps:unit_length",
}
# By name: an import, a constant or a definition.
Pieces = dict[str, str]


def method_source(method: str, step: str) -> list[str]:
    """The addresses of a taught method, and of its step rule if it has a choice."""
    function, steps, _ = METHODS[method]
    rule = "fixed" if step == "proportional" else step
    return [f"methods.{function}:{function}", *[f"steps:{rule}"] * (len(steps) > 1)]


def runnable(addresses: Iterable[str]) -> str:
    """An address names a function under solvers/, as 'steps:backtrack'."""
    pieces: Pieces = {}
    for address in addresses:
        module, _, name = _FORMAT_1.get(address, address).partition(":")
        _collect(module, name, pieces)
    lines = [text for text in pieces.values() if "\n" not in text]
    preamble = "\n".join(sorted(lines, key=lambda line: not line.startswith("import")))
    return "\n\n".join([preamble, *(text for text in pieces.values() if "\n" in text)]).strip()


def is_taught(code: str) -> bool:
    """Whether a listing runs on its own. An instructor's may show any part of solvers/."""
    modules = (
        ".".join(file.relative_to(SOLVERS).with_suffix("").parts)
        for start in _TAUGHT
        for file in SOLVERS.glob(f"{start.replace('.', '/')}*.py")
        if not file.name.startswith("_")
    )
    nodes = (node for module in modules for node in _parsed(module)[1].body)
    taught = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    shown = re.findall(r"^(?:def|class) (\w+)", code, re.MULTILINE)
    return bool(shown) and taught.issuperset(shown)


def _collect(module: str, qualified: str, pieces: Pieces) -> None:
    source, tree = _parsed(module)
    node: ast.Module | ast.ClassDef | ast.FunctionDef = tree
    for name in qualified.split("."):
        inner = [
            n for n in node.body if isinstance(n, ast.ClassDef | ast.FunctionDef) and n.name == name
        ]
        if not inner:
            raise ValueError(f"solvers.{module} has no '{qualified}'")
        node = inner[0]
    assert not isinstance(node, ast.Module)
    text = _plain(source, node)
    if module.startswith(_TAUGHT) and "." not in qualified and isinstance(node, ast.FunctionDef):
        used = dict.fromkeys(n.id for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Name))
        for name in used:
            if name != qualified:
                _collect_used(module, name, pieces)
    pieces.setdefault(qualified, text)


def _collect_used(module: str, name: str, pieces: Pieces) -> None:
    for node in _parsed(module)[1].body:
        if isinstance(node, ast.FunctionDef) and node.name == name:
            _collect(module, name, pieces)
        elif isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
            _collect_used((node.module or "").removeprefix("solvers."), name, pieces)
        elif (isinstance(node, ast.Import) and node.names[0].asname == name) or (
            isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name
        ):
            pieces.setdefault(name, ast.unparse(node))


@cache
def _parsed(module: str) -> tuple[str, ast.Module]:
    file = SOLVERS / f"{module.replace('.', '/')}.py"
    if not re.fullmatch(r"\w+(\.\w+)*", module) or not file.is_file():
        raise ValueError(f"solvers has no module '{module}'")
    source = file.read_text(encoding="utf-8")
    return source, ast.parse(source)


def _plain(source: str, definition: ast.ClassDef | ast.FunctionDef) -> str:
    """Without annotations, or docstrings: the chapter explains it in the reader's language."""
    lines = dict(enumerate(source.splitlines(), 1))
    for node in ast.walk(definition):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            for line in range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1):
                del lines[line]
        if isinstance(node, ast.FunctionDef) and node.returns:
            for line in range(node.lineno + 1, (node.returns.end_lineno or 0) + 1):
                del lines[line]
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            lines[node.lineno] = (
                f"{' ' * node.col_offset}def {node.name}({ast.unparse(node.args)}):"
            )
    span = range(definition.lineno, (definition.end_lineno or 0) + 1)
    return textwrap.dedent("\n".join(lines[line] for line in span if line in lines))
