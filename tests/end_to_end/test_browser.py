import os
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.running import write
from tests.truth import INPUTS, ROOT

PATIENCE = 60_000


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def address(built, tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "report.html"
    file.write_bytes(built().files["report.html"])
    return file.as_uri()


def test_the_page_is_whole_and_makes_no_request(browser, address):
    page, requests, errors = browser.new_page(viewport={"width": 1400, "height": 900}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.goto(address)
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert errors == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    assert page.evaluate(
        "[...document.querySelectorAll('a, use')]"
        ".every(e => document.getElementById(e.getAttribute('href').slice(1)))"
    )
    assert page.evaluate(
        "document.fonts.ready.then(fonts => [...fonts]"
        ".some(f => f.family.includes('Lab Sans') && f.status == 'loaded'))"
    )
    expect(page.get_by_role("img", name=r"\nabla f_A(\beta) =").first).to_be_visible()
    page.locator("nav a[href='#pitfalls']").click()
    expect(page.locator("h2#pitfalls")).to_be_in_viewport()
    expect(page.locator("nav")).to_be_in_viewport()


def test_a_phone_never_scrolls_sideways(browser, address):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_sliders_follow_the_keyboard_and_the_mouse(browser, address):
    page = browser.new_page()
    page.goto(address)
    explorers = page.locator(".explorer")
    expect(explorers).to_have_count(5)
    a, slider = explorers.first, explorers.first.get_by_role("slider")
    expect(a.locator("output")).to_contain_text("361.7227")
    slider.press("Home")
    expect(a.locator("output")).to_contain_text("866.7209")
    slider.press("ArrowRight")
    expect(a.locator("output")).to_contain_text("379.2184")
    expect(a.locator(".right").first).to_have_text("−0.9737")

    lasso = explorers.last
    lasso.scroll_into_view_if_needed()
    box = lasso.get_by_role("slider").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 5, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2, steps=4)
    expect(lasso.locator(".right")).to_have_text(["0"] * 8)


def test_without_scripts_the_figures_remain(browser, address):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto(address)
    expect(page.locator(".explorer").first).to_be_hidden()
    expect(page.locator("#a-convergence img")).to_be_visible()


def test_serve_reloads_and_survives_errors(browser, tmp_path):
    table = (INPUTS / "clean.csv").read_text()
    settings = '[data]\nfile = "t.csv"\n[report]\nchapters = ["own"]\n'
    write(tmp_path, {"t.csv": table, "lab.toml": settings, "templates/ko/own.md": "# 처음"})
    command = [sys.executable, "-m", "report", "serve", "--port", "0"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = server.stdout.readline().split()[2]
            page = browser.new_page()
            page.goto(url)
            for files, shown in [
                ({}, "처음"),
                ({"templates/ko/own.md": "# 둘\n<i>{{ nope }}"}, "ko/own.md, line 2"),
                ({"templates/ko/own.md": "# 셋\n행 {{ data.rows }}개"}, "행 60개"),
                ({"t.csv": table + "50,3.3,4000,1\n"}, "행 61개"),
                ({"templates/ko/own.md": "# 넷\n![가](img/a.svg) 찾았다"}, "no image"),
                ({"img/a.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>'}, "찾았다"),
                ({"lab.toml": settings + "titel = 1"}, "Did you mean 'title'"),
                ({"lab.toml": settings + 'title = "새 제목"'}, "새 제목"),
            ]:
                write(tmp_path, files)
                expect(page.locator("body")).to_contain_text(shown, timeout=PATIENCE)

            assert urlsplit(url).hostname == "127.0.0.1"
            for path, host, status in ("/t.csv", "localhost", 404), ("/", "other.example", 403):
                connection = HTTPConnection(urlsplit(url).netloc)
                connection.request("GET", path, headers={"Host": host})
                assert connection.getresponse().status == status
        finally:
            server.terminate()
    assert server.returncode == 0
