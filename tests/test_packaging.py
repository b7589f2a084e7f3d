"""pyproject.toml declares what the source imports."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.truth import ROOT


def canonical(requirement):
    return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def test_every_imported_library_is_a_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared, imported = set(map(canonical, project["dependencies"])), set()
    for file in [*ROOT.glob("report/**/*.py"), *ROOT.glob("solvers/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions() | {"py_mini_racer": ["mini-racer"]}
    outside = imported - sys.stdlib_module_names - {"report", "solvers"}
    assert {
        name for name in outside if not declared & set(map(canonical, providers[name]))
    } == set()
