"""Ways to run the product, and to read what it wrote."""

import html
import json
import os
import re
import subprocess
import sys
from copy import deepcopy

import msgspec
import numpy as np

from report.dataset import Dataset
from report.settings import Settings
from report.settings.problems import join_solver_tables
from report.studies.experiment import Experiment
from tests.truth import ROOT


def logitlab(*arguments, cwd, root=ROOT, **environment):
    return subprocess.run(
        [sys.executable, "-m", "report", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": str(root), "PYTHONUTF8": "1"} | environment,
        capture_output=True,
        encoding="utf-8",
    )


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def results(folder):
    return json.loads((folder / "results.json").read_bytes())


def page_text(product):
    """What a reader of the HTML sees, with each formula as its TeX."""
    page = product.files["report.html"].decode()
    page = re.sub(r"<(style|script)>.*?</\1>", "", page, flags=re.DOTALL)
    page = re.sub(r'<svg class="math"[^>]* aria-label="([^"]*)">', r"$\1$", page)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def experiment_on(features, y, **settings):
    features = np.asarray(features, float)
    names = tuple(f"x{j}" for j in range(1, features.shape[1] + 1))
    classes = tuple(map(str, range(max(2, int(max(y)) + 1))))
    dataset = Dataset(features, np.asarray(y, float), names, "y", classes, len(y))
    content = {"format": 1, "data": {"file": "t.csv"}} | deepcopy(settings)
    join_solver_tables(content)
    return Experiment(dataset, msgspec.convert(content, Settings))


def synthetic(rows, columns, seed=0, intercept=0.0):
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(rows, columns))
    signal = intercept + features @ rng.normal(size=columns) / np.sqrt(columns)
    return features, (rng.logistic(size=rows) < signal).astype(float)


def synthetic_classes(rows, columns, classes, seed=0):
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(rows, columns))
    signals = features @ rng.normal(size=(columns, classes)) / np.sqrt(columns)
    return features, (signals + rng.gumbel(size=signals.shape)).argmax(axis=1)
