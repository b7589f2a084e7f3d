"""The peer: the same lab in Quarto. docs/speed.md says how to set it up."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def timed(command: list[str], folder: Path, **environment: str) -> float:
    """The wall time of a command that must succeed."""
    start = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


class QuartoLab:
    """A scratch copy of lab.qmd with its data."""

    def __enter__(self) -> "QuartoLab":
        if not shutil.which("quarto") or "TYPST_FONT_PATHS" not in os.environ:
            sys.exit("This needs quarto on PATH and TYPST_FONT_PATHS set. See docs/speed.md.")
        self._scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self._scratch.name)
        for file in ROOT / "benchmarks" / "lab.qmd", ROOT / "data" / "diabetes2.csv":
            shutil.copy(file, self.folder)
        return self

    def __exit__(self, *details: object) -> None:
        self._scratch.cleanup()

    def render(self, *arguments: str) -> float:
        command = ["quarto", "render", "lab.qmd", *arguments]
        return timed(command, self.folder, QUARTO_PYTHON=sys.executable)

    def forget(self) -> None:
        """Delete the caches."""
        for name in ".jupyter_cache", ".quarto", "_freeze", "lab_files":
            shutil.rmtree(self.folder / name, ignore_errors=True)
