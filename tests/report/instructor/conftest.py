import pytest

from tests.running import write
from tests.truth import INPUTS

SETTINGS = '[report]\npython = "lab.py"\nchapters = ["own"]\n[data]\nfile = "t.csv"\n'


@pytest.fixture
def with_module(built, tmp_path):
    """Builds a lab of one chapter with this module."""

    def make(module, text="", files=None, formats=("html",), data=""):
        lab = {
            "lab.toml": SETTINGS + data,
            "t.csv": (INPUTS / "clean.csv").read_bytes(),
            "lab.py": module,
            "templates/ko/own.md": f"# 제목\n{text}\n",
        }
        write(tmp_path / "lab", lab | (files or {}))
        return built(tmp_path / "lab", formats)

    return make
