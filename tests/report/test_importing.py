"""Each case has a process of its own, in which nothing is imported yet."""

import subprocess
import sys

import pytest

from tests.truth import ROOT


def run(script, folder=ROOT):
    start = (
        f"import sys; sys.path.append({str(ROOT)!r})\nfrom report.importing import import_lean\n"
    )
    command = [sys.executable, "-c", start + script]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_libraries_still_work_whole_after_a_lean_import():
    printed = run("""
import_lean("report.studies.session")
print("scipy.stats" in sys.modules)
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import SplineTransformer
print(roc_auc_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]))
print(SplineTransformer().fit_transform([[0], [1], [2]]).sum().round(9))
import scipy.stats.contingency
print(scipy.stats.norm.cdf(0))
""")
    assert printed == ["False", "0.75", "3.0", "0.5"]


@pytest.mark.parametrize(
    "library",
    [
        "import soupsieve; value = soupsieve.escape('1')",
        "from soupsieve.css_parser import escape; value = escape('1')",
        "from soupsieve import *; value = SoupSieve and __import__('soupsieve').escape('1')",
    ],
)
def test_a_library_that_wants_more_of_a_skipped_module_gets_it(library, tmp_path):
    (tmp_path / "library.py").write_text(library)
    assert run("print(import_lean('library').value)", tmp_path) == ["\\31"]
