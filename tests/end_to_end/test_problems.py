"""Problems that lab.toml declares, changes or leaves out."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from report.errors import InputError
from report.settings.lab import open_lab
from solvers.catalogue import PENALTIES
from tests.running import page_text, write
from tests.truth import INPUTS


def lab(folder, settings, table="clean.csv"):
    text = f'[data]\nfile = "t.csv"\n{settings}'
    write(folder, {"t.csv": (INPUTS / table).read_bytes(), "lab.toml": text})
    return folder


def least(l1=0, l2=0):
    """By SciPy, with each coefficient as the difference of two that are not negative."""
    table = pd.read_csv(INPUTS / "clean.csv").to_numpy()
    X, y = (table[:, :3] - table[:, :3].mean(0)) / table[:, :3].std(0), table[:, 3]

    def objective(v):
        w = v[1:4] - v[4:]
        z = v[0] + X @ w
        return np.sum(np.logaddexp(0, z) - y * z) + l1 * v[1:].sum() + l2 * w @ w / 2

    bounds = [(None, None), *[(0, None)] * 6]
    return minimize(objective, np.zeros(7), bounds=bounds, tol=1e-14).fun


@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_declared_problem_is_solved_checked_and_has_its_chapter(built, tmp_path, penalty):
    strengths = {name: {"l1": 5, "l2": 2}[name] for name in PENALTIES[penalty]}
    keys = "".join(f"{name} = {value}\n" for name, value in strengths.items())
    source = lab(tmp_path, f"[problems.D]\n{keys}")
    assert open_lab(source).settings.report.chapters[2:7] == ("a", "b", "c", "d", "methods")
    for language, title, chapters in ("ko", "문제 D: ", ("d",)), ("en", "Problem D: ", ("c", "d")):
        report = built(source, language=language, chapters=chapters)
        assert title in page_text(report)
        assert {"figures/d-convergence.svg", "tables/trace-d.csv"} <= report.files.keys()
    assert report.results["problems"]["D"]["objective"] == pytest.approx(least(**strengths), 1e-8)
    kinds = {check["kind"] for check in report.results["checks"] if check["problem"] == "D"}
    assert report.verified
    assert kinds >= {"sklearn_objective", "optimality", "gradient", "method"}


def test_b_and_c_take_their_own_strengths_and_say_so(built, tmp_path):
    source = lab(tmp_path, "[model]\nlambda = 7\n[problems.B]\nl2 = 40\n[problems.C]\nl1 = 3")
    report = built(source, language="en", chapters=("data", "b", "c"))
    objectives = [problem["objective"] for problem in report.results["problems"].values()]
    assert objectives == pytest.approx([least(), least(l2=40), least(l1=3)], 1e-8)
    assert set(re.findall(r"\$\\lambda = (\d+)\$", page_text(report))) == {"40", "3"}


@pytest.mark.parametrize("language", ["ko", "en"])
@pytest.mark.parametrize("only", ["A", "B", "C"])
def test_a_lab_never_mentions_the_problems_that_it_leaves_out(built, tmp_path, language, only):
    report = built(lab(tmp_path, f'[model]\nproblems = ["{only}"]'), language=language)
    text = page_text(report)
    assert list(report.results["problems"]) == [only]
    assert set(re.findall(r"(?:[Pp]roblems?|문제) ([A-D])(?![a-z])", text)) == {only}
    assert set(re.findall(r"f_([B-D])", text)) <= {only}
    assert not re.search("not included here|싣지 않은", text)
    if only == "A":
        assert not re.search(r"(?i)lasso|\bridge|라소|능형|릿지|L1|\bF?ISTA|subgradient", text)
        assert "figures/model-quality.svg" in report.files


def test_a_separated_first_week_lab_builds(built, tmp_path):
    report = built(lab(tmp_path, '[model]\nproblems = ["A"]', "separated.csv"), language="en")
    assert report.verified
    assert "no point by which to time the methods" in page_text(report)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("[problems.B]\nl1 = 1", r"line 3: problem B takes l2.*\[problems.D\]"),
        ("[problems.A]\nl2 = 1", "line 3: problem A takes no penalty"),
        ("[problems.net]\nl2 = 1", "line 3: .*one capital letter"),
        ("[problems.D]\nl3 = 1", "line 4: unknown key 'problems.D.l3'"),
        ("[problems.D]\nl1 = -1", "line 4: problems.D.l1"),
        ('[problems.D]\nl1 = 1\nmethod = "newton"', "line 5: .*needs a gradient"),
        ('[problems.D]\nl1 = 1\n[solver.D]\nstep = "backtracking"', "line 6: solver.D.step"),
        ('[solver.D]\nmethod = "ista"', r"line 3: .*declare \[problems.D\]"),
        ('[problems.B]\nstep = "fixed"\n[solver.B]\nstep = "fixed"', "line 6: .*Keep one"),
        ('[model]\nproblems = ["D"]', "line 4: .*'D' is unknown"),
        ('[model]\nproblems = ["A", "A"]', "line 4: .*twice"),
        ("[model]\nproblems = []", "line 4: model.problems"),
        ('[model]\nproblems = ["A"]\n[report]\nchapters = ["b"]', "line 6: Only chapters of"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        open_lab(lab(tmp_path, settings))
