import json
import os
import re
import subprocess
import sys
from html import unescape

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import logitlab
from tests.running import contents, write
from tests.truth import CLEAN_COEF, INPUTS, ROOT

QUICK = {"sections": ["checks"], "formats": ["html"]}


def test_a_script_without_a_guard_runs_once_and_writes_nothing(tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S)
    script = example[1].replace("data/", f"{ROOT.as_posix()}/data/")
    write(tmp_path, {"script.py": f"print('start')\n{script}print(report.pdf[:5])"})
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    start, coef, pdf = done.stdout.splitlines()
    assert (start, pdf, done.stderr) == ("start", "b'%PDF-'", "")
    assert json.loads(coef)[2] == pytest.approx(0.0351637, abs=1e-7)  # statsmodels, for Glucose
    assert list(contents(tmp_path)) == ["script.py"]


def test_jupyter_shows_the_whole_report():
    code = f"import logitlab\nlogitlab.build({str(INPUTS / 'clean.csv')!r}, **{QUICK})"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": ROOT}}).execute()
    (shown,) = notebook.cells[0].outputs
    framed = unescape(re.search('srcdoc="([^"]*)"', shown.data["text/html"])[1])
    whole = logitlab.build(INPUTS / "clean.csv", **QUICK).html
    assert framed.replace('<base href="about:srcdoc">', "") == whole


def test_a_careless_frame_gives_the_fit_of_its_file(tmp_path):
    frame = pd.read_csv(INPUTS / "clean.csv").sample(frac=1, random_state=0)
    frame.columns = ["age", 7, "income", "outcome"]
    frame["age"] = [str(age) if age % 2 else age for age in frame["age"]]
    frame["outcome"] = frame["outcome"].map({0: "no", 1: "yes"}).astype("category")
    report = logitlab.build(frame, out=tmp_path, **QUICK)
    assert report.results["problems"]["A"]["coef_raw"] == pytest.approx(CLEAN_COEF, rel=1e-6)
    assert report.results == json.loads((tmp_path / "results.json").read_bytes())
    assert report.html == (tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(logitlab.InputError, match="not among the formats"):
        _ = report.pdf


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([[1, 2]], {}, "not list"),
        ("gone.csv", {}, "no such file"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), {}, "both named 'a'"),
        (INPUTS / "clean.csv", {"lang": "kr"}, "Did you mean 'ko'"),
        (INPUTS / "clean.csv", {"formats": "docx"}, "'docx' is unknown"),
        (INPUTS / "clean.csv", {"target": "outcom"}, "Did you mean 'outcome'"),
    ],
)
def test_bad_input_raises_the_documented_error(table, options, message):
    with pytest.raises(logitlab.InputError, match=message):
        logitlab.build(table, **QUICK | options)
