"""What differs on Windows and macOS, as far as it can be brought about on Linux."""

import io
import json
import subprocess
import sys
import tempfile
from unicodedata import normalize

import pytest
from pypdf import PdfReader

from report.commands.cli import main
from report.graphics.fonts import font_faces
from report.printing.pango import missing_library
from report.printing.pdf import write_pdf
from report.settings.lab import open_lab
from report.typesetting.mathjax import typeset
from tests.truth import INPUTS, ROOT


def test_a_hangul_user_name_under_cp949_keeps_the_fonts(tmp_path, monkeypatch):
    assert missing_library() is None
    (tmp_path / "사용자").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "사용자"))
    monkeypatch.setattr("weasyprint.text.fonts.PREFERRED_ENCODING", "cp949")
    fonts = {}

    def address(content):
        fonts[name := f"font:{len(fonts)}"] = content
        return name

    faces = font_faces("회귀", "x", address)
    family = faces.partition("font-family:")[2].partition(";")[0]
    page = f'<title>x</title><style>{faces} p {{font-family:{family}}}</style><p lang="ko">회귀'
    pdf = PdfReader(io.BytesIO(write_pdf(f'<html lang="ko">{page}', {}, fonts)))
    assert pdf.pages[0].extract_text().replace("\u2060", "").strip() == "회귀"


@pytest.mark.parametrize(("saved", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_table_is_found_however_its_hangul_name_is_composed(tmp_path, saved, typed):
    table = tmp_path / normalize(saved, "자료/성적.csv")
    table.parent.mkdir()
    table.write_bytes((INPUTS / "clean.csv").read_bytes())
    name = normalize(typed, "자료/성적.csv")
    (tmp_path / "lab.toml").write_text(f'format = 1\n[data]\nfile = "{name}"\n', "utf-8")
    assert open_lab(tmp_path / "lab.toml").table == table

    assert main(["init", str(tmp_path / "new"), "--data", str(table)]) == 0
    assert open_lab(tmp_path / "new" / "lab.toml").table.read_bytes() == table.read_bytes()


def test_the_engine_of_intel_macs_sets_the_same_formula_and_lets_python_exit():
    script = (
        "import json, types; from report.typesetting import mathjax as m;"
        "m.sys = types.SimpleNamespace(platform='darwin');"
        "m.platform = types.SimpleNamespace(machine=lambda: 'x86_64');"
        "print(type(m._engine()).__name__, json.dumps(m.typeset('x_i^2', False)))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, cwd=ROOT)
    assert run.stdout.decode().strip() == f"MiniRacer {json.dumps(typeset('x_i^2', False))}"
