import os
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.running import write
from tests.truth import INPUTS, ROOT

TABLE = (INPUTS / "clean.csv").read_text()
SETTINGS = '[data]\nfile = "t.csv"\n[report]\nchapters = ["own"]\n'
LAB = {"t.csv": TABLE, "lab.toml": SETTINGS, "templates/ko/own.md": "# 처음"}


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    write(folder := tmp_path_factory.mktemp("served"), LAB)
    command = [sys.executable, "-m", "report", "serve", "--port", "0"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            page = browser.new_page()
            page.goto(server.stdout.readline().split()[2])
            yield page, folder
        finally:
            server.terminate()
    assert server.returncode == 0


@pytest.fixture
def saving(served):
    """Saves files, or deletes those that are None, and waits until the page shows a text."""
    page, folder = served

    def save(files, shown):
        for name, content in files.items():
            (folder / name).unlink() if content is None else write(folder, {name: content})
        expect(page.locator("body")).to_contain_text(shown, timeout=60_000)

    save(LAB, "처음")
    return save


def test_it_reloads_and_survives_errors(saving):
    saving({"templates/ko/own.md": "# 둘\n<i>{{ nope }}"}, "ko/own.md, line 2")
    saving({"templates/ko/own.md": "# 셋\n행 {{ data.rows }}개"}, "행 60개")
    saving({"t.csv": TABLE + "50,3.3,4000,1\n"}, "행 61개")
    saving({"templates/ko/own.md": "# 넷\n![가](img/a.svg) 찾았다"}, "no image")
    saving({"img/a.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>'}, "찾았다")
    saving({"lab.toml": SETTINGS + "titel = 1"}, "Did you mean 'title'")
    saving({"lab.toml": SETTINGS + 'title = "새 제목"'}, "새 제목")


def test_an_error_for_a_missing_file_goes_when_it_appears(saving):
    saving({"lab.toml": SETTINGS.replace("t.csv", "deep/down/u.csv")}, "no such file")
    saving({"deep/down/other.csv": TABLE}, "no such file")
    saving({"deep/down/u.csv": TABLE}, "처음")
    saving({"lab.toml": SETTINGS.replace("own", "later") + 'language = "en"'}, "'later'")
    saving({"templates/en/later.md": "# It has come"}, "It has come")


def test_a_deleted_lab_is_an_error_and_not_the_bundled_lab(saving):
    saving({"lab.toml": None}, "lab.toml: no such file")
    saving({"lab.toml": SETTINGS}, "처음")


def test_the_place_is_kept_over_an_error(served, saving):
    page, long = served[0], "# 긴 글\n" + "문단\n\n" * 200
    saving({"templates/ko/own.md": long + "하나"}, "하나")
    page.wait_for_load_state("load")
    page.evaluate("scrollTo(0, 3000)")
    saving({"templates/ko/own.md": long + "{{ nope }}"}, "nope")
    saving({"templates/ko/own.md": long + "두울"}, "두울")
    page.wait_for_load_state("load")
    assert page.evaluate("scrollY") == 3000


@pytest.mark.parametrize(
    ("path", "host", "status"), [("/t.csv", "localhost", 404), ("/", "other.example", 403)]
)
def test_only_the_page_is_served_and_only_here(served, path, host, status):
    address = urlsplit(served[0].url)
    assert address.hostname == "127.0.0.1"
    connection = HTTPConnection(address.netloc)
    connection.request("GET", path, headers={"Host": host})
    assert connection.getresponse().status == status


def test_it_watches_what_the_module_imports_and_reads(saving):
    module = "import part\ndef f(lab): return part.X + open('notes/n.txt').read()"
    files = {
        "lab.toml": SETTINGS + 'python = "lab.py"',
        "templates/ko/own.md": "# 가\n{{ py.f() }}",
    }
    saving(files | {"lab.py": module}, "lab.py, line 1: ModuleNotFoundError")
    saving({"part.py": "X = 'one'"}, "lab.py, line 2: FileNotFoundError")
    saving({"notes/n.txt": "red"}, "onered")
    saving({"part.py": "X = 'two'"}, "twored")
    saving({"notes/n.txt": "blue"}, "twoblue")
