"""The sentences must follow the data, the settings and the results."""

import re

import pytest

from report.settings import CHAPTERS
from solvers.catalogue import METHODS
from tests.running import page_text, write
from tests.truth import CLEAN_COEF, INPUTS, ROOT


def lab(folder, settings):
    table = (INPUTS / "clean.csv").read_bytes()
    write(folder, {"t.csv": table, "lab.toml": f'[data]\nfile = "t.csv"\n{settings}'})
    return folder


@pytest.mark.parametrize(
    "name", ["same-workbook.xlsx", "same-id-and-constant.csv", "same-incomplete-rows.csv"]
)
def test_own_data_gives_a_report_about_it_alone(built, name):
    product = built(INPUTS / name)
    assert product.verified
    assert product.results["problems"]["A"]["coef_raw"] == pytest.approx(CLEAN_COEF, rel=1e-6)
    everything = page_text(product) + "".join(
        v.decode() for k, v in product.files.items() if k != "report.html"
    )
    assert not re.search(
        f"(?i)diabet|당뇨|pima|glucose|subject-0|{re.escape(str(ROOT))}", everything
    )
    assert r"\tilde\beta" in everything


@pytest.mark.parametrize(
    ("name", "status", "columns", "phrases"),
    [
        ("separated.csv", "separated", ["x"], ["separation is complete", "does not exist"]),
        ("separated-on-a-tie.csv", "separated", ["x"], ["quasi-complete"]),
        (
            "collinear.csv",
            "not_unique",
            ["age", "income", "total"],
            ["among age, income and total"],
        ),
    ],
)
def test_hard_data_is_explained(built, name, status, columns, phrases):
    product = built(INPUTS / name, language="en")
    a, b, c = product.results["problems"].values()
    assert (a["status"], a["columns"], b["status"], c["status"]) == (
        status,
        columns,
        "solved",
        "solved",
    )
    assert "coef" not in a
    assert "tables/inference.csv" not in product.files
    assert all(phrase in page_text(product) for phrase in phrases)
    assert built(INPUTS / name).verified


@pytest.mark.parametrize("language", ["ko", "en"])
@pytest.mark.parametrize("chapter", CHAPTERS)
def test_each_chapter_stands_alone(built, language, chapter):
    product = built(language=language, chapters=(chapter,))
    assert not re.search("여기에 싣지 않은|not included here", page_text(product))
    assert {name for name in product.files if name.startswith("figures/")} == {
        name for name in built().files if name.startswith(f"figures/{chapter}-")
    }
    assert ("tables/race.csv" in product.files) == (chapter == "methods")


@pytest.mark.parametrize("method", METHODS)
def test_the_text_and_listing_follow_the_method(built, tmp_path, method):
    step = METHODS[method].steps[-1]
    source = lab(
        tmp_path, f'[solver.A]\nmethod = "{method}"\nstep = "{step}"\nstop.iterations = 20'
    )
    function = {"stochastic": "minibatch", "subgradient": "gradient_descent"}.get(method, method)
    for language in "ko", "en":
        product = built(source, chapters=("a",), language=language)
        assert product.verified
        assert f"def {function}(" in page_text(product)
        assert ("def backtrack(" in page_text(product)) == (step == "backtracking")
    assert product.results["problems"]["A"]["method"]["name"] == method


@pytest.mark.parametrize(
    ("settings", "reason", "converged"),
    [
        ("", "gradient", True),
        ("stop.iterations = 2", "iterations", False),
        ("stop.change = 1", "change", False),
        ("stop.gradient = 1", "gradient", False),
        ('step = "fixed"\nstep_size = 1000', "diverged", False),
    ],
)
def test_convergence_is_claimed_only_when_it_happened(built, tmp_path, settings, reason, converged):
    source = lab(tmp_path, f"[solver.B]\n{settings}")
    for language, claim in ("ko", "만에 수렴했다"), ("en", "converged in"):
        product = built(source, chapters=("b",), language=language)
        assert product.verified
        assert product.results["problems"]["B"]["method"]["stop_reason"] == reason
        assert (claim in page_text(product)) == converged


def test_the_second_example(built):
    product = built(ROOT / "examples" / "admissions")
    assert product.verified
    assert "전공 계열=인문" in page_text(product)
    assert "A0001" not in page_text(product)
