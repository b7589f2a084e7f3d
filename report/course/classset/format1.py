"""The digests that keys of format 1 hold, which took in every default and bundled template."""

import json
from pathlib import Path

from report.course.classset.recipe import Tree
from report.storage.cache import digest

_STOP = {"iterations": None, "gradient": None, "change": None, "error": None, "combine": "any"}
_METHOD = {"method": None, "step": None, "step_size": None, "batch_size": 32, "stop": _STOP}
_INGREDIENTS = {
    "model.seed": 0,
    "model.lambda": None,
    "model.penalise_intercept": False,
    "model.scaling": "standard",
    "class.fraction": 0.8,
    "[solver]": {"start": "zeros", "A": _METHOD, "B": _METHOD, "C": _METHOD},
}
_TEXTS = ("title", "course", "instructor", "date", "source", "notes", "logo")
_VARIABLES = dict.fromkeys(_TEXTS, "") | {"language": "ko", "chapters": None}
# The name and digest of each template that came with format 1, in the order that they were hashed.
_BUNDLED = Path(__file__).with_name("format1_templates.json")


def ingredients(chosen: Tree) -> Tree:
    """A later setting shows only once it is chosen, and then it is rightly a change."""
    tables = {f"problem {name}": name for name in "ABC"}
    solver = {name: chosen[table] for table, name in tables.items() if table in chosen}
    rest = {name: value for name, value in chosen.items() if name not in tables}
    return _over(_INGREDIENTS, rest | {"[solver]": chosen.get("[solver]", {}) | solver})


def wording_digest(chosen: Tree, own_files: list[tuple[str, str]]) -> str:
    variables, bundled = _VARIABLES | chosen, json.loads(_BUNDLED.read_bytes())
    return digest("0.1.0", variables, own_files + bundled["all"] + bundled[variables["language"]])


def _over(defaults: Tree, chosen: Tree) -> Tree:
    return defaults | {
        name: _over(defaults[name], value) if isinstance(defaults.get(name), dict) else value
        for name, value in chosen.items()
    }
