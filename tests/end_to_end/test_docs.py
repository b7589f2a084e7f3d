"""The manual's examples must work, and its references must be complete."""

import re
import shlex
import shutil

import msgspec
import pypdfium2
import pytest
from jinja2 import Environment

from report.settings import Section, Settings
from report.settings.lab import open_lab, read_settings
from report.settings.locations import BUNDLED_LAB
from report.storage.cache import Cache
from report.typesetting.document import Document
from tests.running import logitlab, results, write
from tests.truth import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@pytest.mark.slow
def test_the_guide_from_top_to_bottom(tmp_path):
    shutil.copy(ROOT / "examples" / "admissions" / "admissions.csv", folder := tmp_path)
    for language, file, body in re.findall(
        r"^```(\w+) ?(\S*)\n(.*?)^```", page("guide.md"), re.M | re.S
    ):
        if language != "sh":
            write(folder, {file: body})
            continue
        for program, *arguments in map(shlex.split, body.splitlines()):
            if program == "cd":
                folder /= arguments[0]
                # What init wrote must build as it is, and with its commented examples turned on.
                assert logitlab("build", "--format", "html", cwd=folder).returncode == 0
                examples = re.sub(
                    r"(?m)^# (\w+ = |\[)", r"\1", (folder / "lab.toml").read_text("utf-8")
                )
                write(tmp_path, {"all.toml": examples})
                assert (
                    read_settings(tmp_path / "all.toml").model.lam
                    == results(folder / "out")["setup"]["lam"]
                )
            else:
                done = logitlab(*arguments, cwd=folder)
                assert done.returncode == 0, done.stderr

    pages = pypdfium2.PdfDocument(folder / "out" / "report.pdf")
    text = " ".join(p.get_textpage().get_text_bounded() for p in pages)
    for shown in (
        "합격 예측 실습",
        "함께 짠다",
        "비용",
        "필기 점수는",
        "식 (5.1)을",
        "등고선의 개형",
    ):
        assert shown in text.replace("\xa0", " ")
    assert "#7a1f2b" in (folder / "out" / "report.html").read_text("utf-8")
    assert results(folder / "out")["problems"]["B"]["method"]["name"] == "newton"


def test_the_example_of_fit(monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", page("fit.md"), re.S)[1], names := {})
    assert names["found"].converged


def setting_keys(section):
    for field in msgspec.structs.fields(section):
        nested = isinstance(field.type, type) and issubclass(field.type, Section)
        yield from setting_keys(field.type) if nested else [field.encode_name]


def test_every_setting_is_described():
    assert [key for key in setting_keys(Settings) if f"`{key}`" not in page("settings.md")] == []


def test_every_function_and_filter_is_described():
    environment = Document(open_lab(BUNDLED_LAB), None, Cache(None)).environment
    plain = Environment()
    names = {*environment.globals, *environment.filters} - {*plain.globals, *plain.filters}
    in_code = " ".join(re.findall(r"`([^`]+)`", page("templates.md")))
    assert names - set(re.findall(r"\w+", in_code)) == set()


@pytest.mark.parametrize(
    "file", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda f: f.name
)
def test_links_lead_somewhere(file):
    links = re.findall(
        r"\]\((?!https:)([\w./-]+)", re.sub(r"(?s)```.*?```|`.*?`", "", file.read_text("utf-8"))
    )
    assert [link for link in links if not (file.parent / link).exists()] == []
