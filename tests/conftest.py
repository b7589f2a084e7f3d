import os
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from report.dataset import load_dataset
from report.pipeline.build import build
from report.pipeline.worker import Worker
from report.settings.lab import open_lab
from report.settings.locations import BUNDLED_LAB
from report.storage.cache import Cache, cache_folder
from report.studies.experiment import Experiment
from tests.running import write
from tests.truth import INPUTS, ROOT


def pytest_configure():
    # For the processes that a run starts: with a test on each core, BLAS threads only wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def diabetes():
    """The bundled lab's design matrix and labels, made without the project's code."""
    table = pd.read_csv(ROOT / "data" / "diabetes2.csv").to_numpy(float)
    raw, y = table[:, :-1], table[:, -1]
    return np.column_stack([np.ones(len(y)), (raw - raw.mean(0)) / raw.std(0)]), y


@pytest.fixture(scope="session", autouse=True)
def cache_of_the_tests(tmp_path_factory):
    """Empty at the start of a run, and shared by its processes."""
    run = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        run = run.parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOGITLAB_CACHE", str(run / "shared-cache"))
        yield


@pytest.fixture(scope="session")
def worker():
    with closing(Worker()) as running:
        yield running


@pytest.fixture(scope="session")
def built(worker):
    """Builds in this process, with a warm worker. The default is the HTML alone."""

    def make(source=BUNDLED_LAB, formats=("html",), store=None, **options):
        return build(open_lab(source, **options), formats, store or Cache(cache_folder()), worker)

    return make


@pytest.fixture
def own_chapter(built, tmp_path):
    """Builds a report whose one chapter is the given text, on a small table."""

    def make(text, formats=("html",), files=None, chapters=("own",)):
        table = {"t.csv": (INPUTS / "clean.csv").read_bytes()}
        write(
            tmp_path / "lab", table | {"templates/ko/own.md": f"# 제목\n{text}\n"} | (files or {})
        )
        templates = tmp_path / "lab" / "templates"
        return built(tmp_path / "lab" / "t.csv", formats, chapters=chapters, templates=templates)

    return make


@pytest.fixture(scope="session")
def bundled_experiment():
    lab = open_lab(BUNDLED_LAB)
    return Experiment(load_dataset(lab.table, lab.settings.data), lab.settings)
