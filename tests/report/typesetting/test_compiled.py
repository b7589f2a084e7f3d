"""Only bundled templates leave bytecode on the disk, and it never outlives its source."""

import pytest
from jinja2 import FileSystemBytecodeCache

from report.settings.lab import open_lab
from report.settings.locations import BUNDLED_LAB
from report.typesetting import compiled
from report.typesetting.environment import make_environment
from report.typesetting.fragments import Fragments
from report.typesetting.limits import LimitedEnvironment
from report.typesetting.sources import Sources
from tests.running import write


@pytest.fixture
def disk(tmp_path, monkeypatch):
    (folder := tmp_path / "bytecode").mkdir()
    monkeypatch.setattr(compiled, "_on_disk", FileSystemBytecodeCache(str(folder)))
    monkeypatch.setattr(compiled, "_in_memory", {})
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    return folder


def gradient(templates=None):
    compiled._in_memory.clear()  # as in a new process
    environment = make_environment(Sources(open_lab(BUNDLED_LAB, templates=templates)), Fragments())
    return environment.get_template("shared/theory.md").module.gradient


def test_an_override_is_neither_stored_nor_hidden_by_what_is(disk, tmp_path):
    gradient()
    (stored,) = disk.iterdir()
    before = stored.read_bytes()
    write(tmp_path, {"own/shared/theory.md": "{% macro gradient() %}mine{% endmacro %}"})
    assert gradient(tmp_path / "own")() == "mine"
    assert stored.read_bytes() == before
    assert not any(b"mine" in file.read_bytes() for file in disk.iterdir())


def test_stored_bytecode_is_used_unless_it_is_cut_short(disk, monkeypatch):
    gradient()
    (stored,) = disk.iterdir()
    whole = stored.read_bytes()
    stored.write_bytes(whole[:200])
    gradient()
    assert len(stored.read_bytes()) > 200
    monkeypatch.setattr("jinja2.Environment.compile", None)
    assert gradient().name == "gradient"


def test_a_page_escapes_what_a_plain_template_compiled_first(disk, tmp_path):
    write(tmp_path, {"own/shared/both.html": "{% filter upper %}{{ text }}{% endfilter %}"})
    sources = Sources(open_lab(BUNDLED_LAB, templates=tmp_path / "own"))
    plain = LimitedEnvironment(loader=sources, bytecode_cache=compiled.Compiled(sources))
    page = make_environment(sources, Fragments())
    page.written = str
    assert plain.get_template("shared/both.html").render(text="<b>") == "<B>"
    assert page.get_template("shared/both.html").render(text="<b>") == "&LT;B&GT;"
