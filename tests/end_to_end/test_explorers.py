"""The explorers, as a reader uses them in Chromium."""

import csv
import io
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from report.errors import InputError
from tests.running import synthetic, synthetic_classes, write
from tests.truth import ROOT

# The explorers without their figures, which are slow to draw.
CHAPTER = """{% import "shared/explorers.md" as explorers %}
# X
{% for p in problems.values() %}{{ explorers.iterations(p.trace) }}{% endfor %}
{% if methods.steps %}{{ explorers.race() }}{{ explorers.steps() }}{% endif %}
{% for penalty in model.paths %}{{ explorers.path(penalty) }}{% endfor %}
{% if model.quality %}{{ explorers.threshold() }}{% endif %}
"""
MARKUP = "<b>a</b> & $x$ </script>"
TABLES = {
    "iterations": r"trace-.*|gaps|optima",
    "race": "race",
    "steps": "steps",
    "path": "path-.*|losses-.*",
    "threshold": "thresholds",
}
# Takes every choice and five places of the slider, and gathers the numbers that appear.
EVERY_NUMBER = """root => {
  const seen = new Set(), slider = root.querySelector("[type=range]");
  const groups = [...root.querySelectorAll(".choice")].map(g => [...g.querySelectorAll("input")]);
  const visit = ([group, ...others]) => {
    if (group) return group.forEach(option => { option.click(); visit(others); });
    for (const share of slider ? [0, 0.1, 0.5, 0.8, 1] : [0]) {
      if (slider) { slider.value = share * slider.max; slider.dispatchEvent(new Event("input")); }
      for (const data of root.querySelectorAll("data")) seen.add(Number(data.value));
      if (/NaN|undefined|Infinity|null/.test(root.innerHTML)) throw Error(root.innerHTML);
    }
  };
  visit(groups);
  return [...seen];
}"""


def lab_of(folder, features, y, classes="01", settings=""):
    names = [MARKUP, *(f"x{j}" for j in range(1, features.shape[1]))]
    rows = ([*row.round(3), classes[int(label)]] for row, label in zip(features, y, strict=True))
    csv.writer(table := io.StringIO()).writerows([[*names, "y"], *rows])
    lab = f'[report]\nchapters = ["own"]\n[data]\nfile = "t.csv"\n{settings}\n[model]\nfolds = 3\n'
    chapters = {f"templates/{language}/own.md": CHAPTER for language in ("ko", "en")}
    write(folder, {"t.csv": table.getvalue(), "lab.toml": lab} | chapters)
    return folder


@pytest.fixture(scope="module")
def reports(built, tmp_path_factory):
    new = tmp_path_factory.mktemp
    classes = ["<i>가</i>", "b & c", "d"]
    labelled = 'labels.x1 = "혈당 수치"'
    softmax = lab_of(new("lab"), *synthetic_classes(90, 2, 3), classes, labelled)
    return {
        "bundled": built(),
        "wide": built(lab_of(new("lab"), *synthetic(40, 50)), language="en"),
        "softmax": built(softmax, language="en"),
    }


@pytest.fixture
def opened(browser, tmp_path):
    contexts, errors = [], []

    def open_report(report, **options):
        (file := tmp_path / "report.html").write_bytes(report.files["report.html"])
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri())
        return page

    yield open_report
    for context in contexts:
        context.close()
    assert errors == []


def explorers(page, kind):
    return page.locator(f".explorer-panel[data-kind={kind}]")


def numbers_in(report, pattern):
    files = [text for name, text in report.files.items() if re.match(f"tables/({pattern})", name)]
    cells = (
        cell for text in files for row in csv.reader(text.decode().split("\n")) for cell in row
    )
    return {float(f"{float(c):.7g}") for c in cells if re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", c)}


@pytest.mark.parametrize("lab", ["bundled", "wide", "softmax"])
def test_on_a_phone_all_fit_pass_axe_and_show_only_numbers_from_the_tables(opened, reports, lab):
    page = opened(reports[lab], viewport={"width": 360, "height": 740})
    for kind, pattern in TABLES.items():
        stored, each = numbers_in(reports[lab], pattern), explorers(page, kind).all()
        assert each
        for explorer in each:
            shown = set(explorer.evaluate(EVERY_NUMBER))
            assert len(shown) > 3 and shown <= stored
    panels = page.locator(".explorer-panel")
    assert panels.evaluate_all(
        "all => all.every(e => !e.hidden && e.scrollWidth <= e.clientWidth && e.offsetWidth < 360)"
    )
    assert all(page.locator(".x-title, .y-title").all_text_contents())
    # axe is slow, and one of each kind tells as much as all.
    page.evaluate(
        "kinds => document.body.replaceChildren(...kinds.map("
        "kind => [...document.querySelectorAll(`[data-kind=${kind}]`)].pop()))",
        list(TABLES),
    )
    page.emulate_media(color_scheme="dark" if lab == "softmax" else "light")
    found = Axe().run(page, context=".explorer-panel")
    assert found.violations_count == 0, found.generate_report()


def test_keyboard_and_mouse_on_the_bundled_lab(opened, reports):
    page, results = opened(reports["bundled"]), reports["bundled"].results
    assert len(reports["bundled"].files["report.html"]) < 3_000_000
    a, _, c = explorers(page, "iterations").all()
    expect(a.locator("output")).to_contain_text("361.7227")
    a.get_by_role("slider").press("Home")
    expect(a.locator("output")).to_contain_text("866.7209")
    a.get_by_role("slider").press("ArrowRight")
    expect(a.locator("output")).to_contain_text("379.2184")
    expect(a.locator(".right").first).to_have_text("−0.9737")
    expect(a.locator(".aim data").first).to_have_text("−0.8711")
    expect(a.locator(".notes")).not_to_contain_text("전체")

    k, run = c.locator("output b").first, results["problems"]["C"]
    c.get_by_role("button", name="마지막").click()
    expect(k).to_have_text("500")
    c.get_by_role("button", name="최선").press("Enter")
    expect(k).to_have_text(str(run["method"]["best_iteration"]))
    c.get_by_role("radio").first.press("ArrowRight")
    expect(k).to_have_text(str(run["proximal"]["iterations"]))

    lasso = explorers(page, "path").last
    (chart := lasso.get_by_role("img").first).hover()
    page.mouse.down()
    page.mouse.move(chart.bounding_box()["x"] - 20, chart.bounding_box()["y"], steps=3)
    page.mouse.up()
    expect(lasso.locator(".right")).to_have_text(["0"] * 8)

    race = explorers(page, "race")
    race.get_by_role("checkbox", name="뉴턴법").press("Space")
    expect(race.locator("polyline")).to_have_count(5)
    race.get_by_role("radio", name="C").check()
    expect(race.locator("polyline")).to_have_count(3)
    for switch in race.get_by_role("checkbox").all():
        switch.uncheck()
    expect(race.locator("polyline")).to_have_count(0)

    steps = explorers(page, "steps")
    before = steps.locator(".main").first.get_attribute("points")
    steps.get_by_role("slider").press("End")
    expect(steps.locator(".verdict")).to_contain_text("수렴하지 못한다")
    expect(steps.locator(".main").first).not_to_have_attribute("points", before)

    page.emulate_media(media="print")
    expect(steps).to_be_hidden()
    expect(page.locator("#methods-contour img")).to_be_visible()


def test_a_finger_moves_the_matrix_with_the_point_and_names_stay_text(opened, reports):
    page = opened(reports["softmax"], viewport={"width": 360, "height": 740}, has_touch=True)
    threshold, rows = explorers(page, "threshold"), reports["softmax"].results["data"]["class_rows"]
    expect(threshold.locator("th").nth(1)).to_have_text("Predicted <i>가</i>")
    expect(threshold.locator(".notes")).to_contain_text("at least 3 rows")
    threshold.get_by_role("radio", name="b & c").tap()
    before, chart = threshold.locator(".now").get_attribute("cx"), threshold.get_by_role("img")
    chart.tap(position={"x": chart.bounding_box()["width"] - 12, "y": 8})
    expect(threshold.locator("td b")).to_have_text(["0", str(90 - rows[1]), "0", str(rows[1])])
    assert float(threshold.locator(".now").get_attribute("cx")) > float(before)
    ridge = explorers(page, "iterations").nth(1)
    expect(ridge.get_by_role("radio")).to_have_count(3)
    expect(ridge.locator(".term")).to_have_text(["intercept", MARKUP, "혈당 수치"])


def test_a_wide_table_says_what_is_missing(opened, reports):
    page = opened(reports["wide"])
    notes = explorers(page, "iterations").first.locator(".notes")
    expect(notes).to_contain_text("9 of 51. This problem has no optimum")
    expect(explorers(page, "path").first.locator(".notes")).to_contain_text("8 of 50")


def test_without_scripts_the_figures_remain(opened, reports):
    page = opened(reports["bundled"], java_script_enabled=False)
    expect(page.locator(".explorer-panel")).to_have_count(8)
    expect(page.locator(".explorer-panel:visible")).to_have_count(0)
    expect(page.locator("#a-convergence img")).to_be_visible()


@pytest.mark.parametrize("copied", [[], ["page.html", "screen.css"], ["explorer.js"]])
def test_the_released_slider_works_beside_an_explorer_under_any_copy(opened, own_chapter, copied):
    frozen = ROOT / "tests" / "format1" / "copied"
    text = (
        '{{ explorer("iteration", [0, 1], ["a"], [[0.25], [-2]], [9, 7]) }}'
        '{% import "shared/explorers.md" as show %}{{ show.iterations(problems.A.trace) }}'
    )
    files = {f"templates/{name}": (frozen / name).read_bytes() for name in copied}
    page = opened(own_chapter(text, files=files))
    expect(page.get_by_role("slider")).to_have_count(2)
    expect(page.locator(".bars .right").first).to_have_text("−2")
    page.get_by_role("slider").first.press("Home")
    expect(page.locator(".bars .right").first).to_have_text("0.25")
    for bars in page.locator(".bars").all():
        expect(bars).to_have_css("display", "grid")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('explore("rase")', "Did you mean 'race'"),
        ('explore("race")', "missing required field `races`"),
        ('explore("steps", steps=none, held=true)', "cannot show this data"),
    ],
)
def test_wrong_data_stops_the_build_at_its_line(own_chapter, call, message):
    with pytest.raises(InputError, match=f"own.md, line 2: .*{message}"):
        own_chapter(f"{{{{ {call} }}}}")
