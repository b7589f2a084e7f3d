"""The cells that solve the lab's problems. Users' text appears in them only as Python literals."""

import ast
import re
from typing import Any

from report.facts.core import CoreFacts
from report.facts.rows import Rows
from report.typesetting.compiled import Compiled
from report.typesetting.environment import template_errors
from report.typesetting.limits import LimitedEnvironment
from report.typesetting.listings import method_source, runnable
from report.typesetting.notebook.cells import Cell
from report.typesetting.sources import Sources

_CELL = re.compile(r"^# %% (markdown|code|rows)\n", re.MULTILINE)
_LOGISTIC = [f"losses.logistic:logistic_{part}" for part in ("loss", "gradient", "hessian")]
_SOFTMAX = [f"losses.softmax:softmax_{part}" for part in ("loss", "gradient")]
_ALWAYS = [
    "penalties.lasso:lasso",
    "penalties.lasso:lasso_subgradient",
    "penalties.ridge:ridge",
    "penalties.ridge:ridge_gradient",
    "penalties.elastic_net:elastic_net_prox",
    "steps:backtrack",
]


def program(
    sources: Sources, language: str, facts: CoreFacts, rows: Rows, listed: list[str]
) -> list[Cell]:
    """`listed` is the code that stands before it, which it uses and does not repeat."""
    setup = facts["setup"]
    taught = {key: method_source(m["name"], m["step"]) for key, m in setup["methods"].items()}
    loss = _SOFTMAX if setup["classes"] > 2 else _LOGISTIC
    needed = runnable([*loss, *_ALWAYS, *(a for own in taught.values() for a in own)])
    environment = LimitedEnvironment(loader=sources, bytecode_cache=Compiled(sources))
    environment.filters["literal"] = repr
    environment.start_counting()
    variables: dict[str, Any] = {
        "words": sources.words(f"{language}/notebook"),
        "functions": _not_yet_defined(needed, listed),
        "taught": {key: [a.partition(":")[2] for a in own] for key, own in taught.items()},
        "order": rows["order"],
    }
    with template_errors(sources):
        text = environment.get_template("shared/notebook/program.txt").render(facts | variables)
    parts = _CELL.split(text)[1:]
    return [
        Cell("code", f'{source.strip()}\nROWS = """\\\n{rows["text"]}"""', folded=True)
        if kind == "rows"
        else Cell(kind, source)
        for kind, source in zip(parts[::2], parts[1::2], strict=True)
        if source.strip()
    ]


def _not_yet_defined(code: str, listed: list[str]) -> str:
    lines, missing = code.split("\n"), []
    for node in ast.parse(code).body:
        piece = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        if not any(f"\n{piece}\n" in f"\n{listing}\n" for listing in listed):
            missing.append(piece)
    return "\n\n\n".join(missing)
