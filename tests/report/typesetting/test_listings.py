"""A student who pastes the listings of the report gets the report's own trace."""

import html
import re
from functools import partial
from inspect import signature

import numpy as np
import pytest

from report.studies.session import study
from solvers.catalogue import METHODS
from tests.running import experiment_on, synthetic, write
from tests.truth import INPUTS

PLANS = [(name, step) for name, method in METHODS.items() for step in method.steps]
FEATURES, Y = synthetic(70, 2)
X = np.column_stack([np.ones(70), (FEATURES - FEATURES.mean(0)) / FEATURES.std(0)])


def pasted(report):
    """What each listing defines when it is run alone."""
    for block in re.findall(r"<pre\b.*?</pre>", report.html, re.S):
        code = html.unescape(re.sub(r"<[^>]*>", "", block))
        assert not re.search(r"\b(self|solvers)\b", code)
        exec(code, names := {})
        yield names


@pytest.fixture(scope="module")
def listings(built, tmp_path_factory):
    """Those of the problems' chapters, and that of each method with each of its step rules."""
    calls = (
        f"{{% call show.method_code('m{i}', {plan}) %}}코드{{% endcall %}}"
        for i, plan in enumerate({"name": name, "step": step} for name, step in PLANS)
    )
    own = "\n\n".join(['{% import "shared/common.md" as show %}\n# 방법', *calls])
    toml = '[data]\nfile = "t.csv"\n[problems.D]\nl2 = 3\n[solver.D]\nmethod = "ista"'
    folder, table = tmp_path_factory.mktemp("listings"), (INPUTS / "clean.csv").read_bytes()
    write(folder, {"t.csv": table, "lab.toml": toml, "templates/ko/own.md": own})
    found = list(pasted(built(folder, chapters=(*"abcd", "own"), templates=folder / "templates")))
    chapters = {name: value for names in found[: -len(PLANS)] for name, value in names.items()}
    return chapters, dict(zip(PLANS, found[-len(PLANS) :], strict=True))


@pytest.mark.parametrize(
    ("problem", "method", "step"),
    [(p, m, s) for p in "ABC" for m, s in PLANS if p != "C" or not METHODS[m].needs_gradient],
)
def test_pasted_code_gives_the_reports_trace(listings, problem, method, step):
    taught = {"method": method, "step": step, "stop": {"iterations": 3}}
    others = {key: {"stop": {"iterations": 1}} for key in "ABC"}
    model = {"lambda": 2, "seed": 3}
    experiment = experiment_on(FEATURES, Y, model=model, solver=others | {problem: taught})
    facts = study("core", experiment)["facts"]["problems"][problem]
    plan, trace = facts["method"], facts["trace"]

    code, own = listings[0], listings[1][method, step]
    lam = np.array([0, 2, 2]) * (problem != "A")
    parts = ("ridge", "ridge_gradient", "ridge_prox")
    if problem == "C":
        parts = ("lasso", "lasso_subgradient", "lasso_prox")
    h, slope, prox = (partial(code[name], lam=lam) for name in parts)
    loss_gradient, sigmoid = code["logistic_gradient"], code["sigmoid"]
    given = {
        "f": lambda b: code["logistic_loss"](b, X, Y) + h(b),
        "loss_gradient": lambda b: loss_gradient(b, X, Y),
        "gradient": lambda b: loss_gradient(b, X, Y) + slope(b),
        "batch_gradient": lambda b, i: 70 / len(i) * loss_gradient(b, X[i], Y[i]) + slope(b),
        "hessian": lambda b: X.T * (sigmoid(X @ b) * sigmoid(-X @ b)) @ X + np.diag(lam),
        "prox": prox, "beta": np.array(trace["coef"][0]), "t": plan["step_size"],
        "t0": plan["step_size"], "step": own.get(step.replace("proportional", "fixed")),
        "n": 70, "size": plan["batch_size"], "seed": 3, "iterations": 3,
    }  # fmt: skip
    function = own[METHODS[method].function]
    points, steps = zip(
        *function(*(given[name] for name in signature(function).parameters)), strict=True
    )
    assert trace["k"] == [0, 1, 2, 3]
    assert np.array(points) == pytest.approx(np.array(trace["coef"][1:]), rel=1e-9, abs=1e-12)
    assert steps == pytest.approx(trace["step"][1:])
    assert [given["f"](b) for b in points] == pytest.approx(trace["cost"][1:])
