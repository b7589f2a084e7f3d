"""Copying, previews, links, the dark scheme, phones and printing, in Chromium."""

import csv
import io
import re
from functools import cache

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tests.running import synthetic, write
from tests.truth import INPUTS, ROOT

PHONE, DESK = {"width": 360, "height": 740}, {"width": 1200, "height": 800}
LABS = ["bundled ko", "bundled en", "wide en", "softmax ko", "notes ko"]
DARK, WHITE = (0x14, 0x18, 0x1D), (255, 255, 255)
COLUMNS = [f"Column{j}Heading" for j in range(18)]
MORE_NOTES = f"""
앞 $a_1 < b$와 {{{{ 0.00000025|sig }}}} 뒤.

|{"|".join(COLUMNS)}|
|{"--:|" * 18}
|{"|".join(str(1234500 + j) for j in range(18))}|
"""


@pytest.fixture(scope="module")
def folder_of(built, tmp_path_factory):
    @cache
    def output(lab):
        (kind, language), folder = lab.split(), tmp_path_factory.mktemp("page")
        if kind == "bundled":
            product = built() if language == "ko" else built(language=language)
        elif kind == "softmax":
            product = built(INPUTS / "three-classes.csv", language=language, chapters=("b",))
        elif kind == "wide":
            features, y = synthetic(60, 125)
            names = [f"a_very_long_unbroken_name_of_a_measurement_{j}" for j in range(125)]
            pd.DataFrame(features, columns=names).assign(y=y).to_csv(folder / "t.csv", index=False)
            product = built(folder / "t.csv", language=language, chapters=("b",))
        else:
            notes = (INPUTS / "lecture-notes.md").read_text("utf-8") + MORE_NOTES
            bibliography = (INPUTS / "lecture-notes.bib").read_bytes()
            write(folder, {"ko/own.md": notes, "lecture-notes.bib": bibliography})
            Image.new("RGB", (8, 8), "red").save(folder / "red.png")
            product = built(INPUTS / "clean.csv", chapters=("own",), templates=folder)
        write(folder / "out", product.files)
        return folder / "out"

    return output


@pytest.fixture(scope="module")
def context(browser):
    return browser.new_context(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture(scope="module")
def opened(context, folder_of):
    """Each lab is loaded once."""

    @cache
    def loaded(lab):
        page = context.new_page()
        page.goto((folder_of(lab) / "report.html").as_uri())
        return page

    def show(lab, size=DESK, scheme="light"):
        page = loaded(lab)
        page.bring_to_front()
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        return page

    return show


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def copied(page, part):
    part.first.evaluate("element => getSelection().selectAllChildren(element)")
    page.keyboard.press("Control+C")
    page.evaluate("getSelection().removeAllRanges()")
    return clipboard(page)


def pixels(part):
    return np.array(Image.open(io.BytesIO(part.screenshot())).convert("RGB"))


def test_a_copied_passage_has_its_formulas_as_tex(opened):
    page = opened("notes ko")
    assert copied(page, page.locator("p", has_text="뒤.")) == "앞 $a_1 < b$와 2.5×10^−7 뒤."
    formula = r"$$f(tx + (1-t)y) \le t f(x) + (1-t) f(y)$$"
    assert copied(page, page.locator("#eq-convex .scroll")) == formula
    definition = copied(page, page.locator("#def-convex"))
    assert r"모든 $x, y$와 $t \in [0, 1]$에" in definition
    assert definition.endswith(f"\n{formula} (1.1)")
    assert "보폭\t반복\n0.1\t120" in copied(page, page.locator("#tbl-steps"))


@pytest.mark.parametrize(
    ("lab", "before", "after"), [(LABS[0], "복사", "복사됨"), (LABS[1], "Copy", "Copied")]
)
def test_a_listing_is_copied_as_code_that_runs(opened, lab, before, after):
    page = opened(lab)
    assert page.locator("pre button").count() == page.locator("pre").count() > 3
    button = page.locator("pre", has_text="def soft_threshold(").first.locator("button")
    expect(button).to_have_accessible_name(before)
    button.press("Enter")
    expect(button).to_have_accessible_name(after)
    exec(clipboard(page), names := {"np": np})
    assert names["soft_threshold"](np.array([3.0, -0.5]), 1).tolist() == [2, 0]


@pytest.mark.parametrize(
    ("target", "shown"),
    [
        ("eq-convex", "(1.1)"),
        ("eq-two", "(1.3)"),
        ("fig-red", "붉은 정사각형"),
        ("tbl-steps", "120"),
        ("thm-first", "미분가능한"),
        ("note.1.1", "정의역은"),
    ],
)
def test_a_reference_is_previewed_on_focus(opened, target, shown):
    page = opened("notes ko", PHONE)
    page.locator(f'a[href="#{target}"]').first.focus()
    expect(preview := page.get_by_role("tooltip")).to_contain_text(shown)
    expect(preview).to_be_in_viewport(ratio=1)
    assert page.locator(f'[id="{target}"]').count() == 1
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()


def test_a_preview_follows_the_pointer(opened):
    page = opened("notes ko")
    page.locator('a[href="#fig-red"]').hover()
    (preview := page.get_by_role("tooltip")).get_by_role("img").first.hover()
    expect(preview).to_contain_text("붉은 정사각형")
    page.locator("nav a").first.hover()
    expect(preview).to_be_hidden()


@pytest.mark.parametrize("lab", LABS[:4])
def test_a_shortened_table_links_to_the_whole(opened, folder_of, lab):
    tables = opened(lab).evaluate(
        """[...document.querySelectorAll('figure.table')].map(table => [
            table.id, table.querySelector('a.file')?.getAttribute('href'),
            [...table.querySelectorAll('tbody tr')].map(row => row.innerText.split('\\t'))])"""
    )
    traces = [table for table in tables if re.fullmatch(r"\w-trace|pitfalls-\w", table[0])]
    assert traces
    for _, address, rows in traces:
        k, cost = rows[-1][:2]
        last = pd.read_csv(folder_of(lab) / address).iloc[-1]
        assert last["iteration"] == int(k.strip("… "))
        assert last["cost"] == pytest.approx(float(cost), abs=1e-5)
    _, address, rows = next(table for table in tables if table[0] == "b-comparison")
    if lab == "wide en":
        whole = list(csv.reader((folder_of(lab) / address).read_text("utf-8").splitlines()))
        assert len(rows) < len(whole) - 1 == 126
    else:
        assert address is None


@pytest.mark.parametrize("formats", [("html",), ("html", "pdf")])
def test_only_written_files_are_linked(own_chapter, formats):
    table = '{%% call table("%s", "표.", csv="%s") %%}\n|a|\n|-|\n|1|\n{%% endcall %%}\n'
    product = own_chapter(table % ("x", "features.csv") + table % ("y", "absent.csv"), formats)
    links = re.findall(r'<a [^>]*href="([^#][^"]*)"', product.html)
    assert links == ["report.pdf"] * ("pdf" in formats) + ["tables/features.csv"]
    assert "features.csv" not in product._repr_html_()
    if "pdf" in formats:
        pages = pypdfium2.PdfDocument(product.pdf)
        assert not re.search("CSV|PDF", "".join(p.get_textpage().get_text_range() for p in pages))


def test_the_dark_scheme_turns_figures_and_formulas_but_no_photograph(opened):
    page = opened("softmax ko", scheme="dark")
    for part in "img.drawn", ".equation svg":
        picture = pixels(page.locator(part).first).reshape(-1, 3)
        assert tuple(np.median(picture, axis=0)) == DARK
        assert picture.min(axis=1).max() > 180  # light ink
    photograph = pixels(opened("notes ko", scheme="dark").locator("#fig-red > img"))
    assert tuple(photograph[20, 20]) == (255, 0, 0)


@pytest.mark.parametrize(
    ("name", "sheet", "paper"),
    [
        ("custom.css", "h2 { font-size: 2em; } /* a { color: red; } */", DARK),
        ("custom.css", "h2 { color: #7a1f2b; }", WHITE),
        ("custom.css", "h2{color:red} @media (prefers-color-scheme:dark){h2{color:pink}}", DARK),
        ("style.css", None, WHITE),
        ("screen.css", None, WHITE),
    ],
    ids=["no colours", "light colours", "both", "first style.css", "first screen.css"],
)
def test_colours_for_white_paper_keep_the_page_light(context, own_chapter, name, sheet, paper):
    sheet = sheet or (ROOT / "tests" / "format1" / "copied" / name).read_bytes()
    with context.new_page() as page:
        page.emulate_media(color_scheme="dark")
        page.set_content(own_chapter("글", files={f"templates/{name}": sheet}).html)
        picture = pixels(page.locator("main p")).reshape(-1, 3)
    assert tuple(np.median(picture, axis=0)) == paper
    assert np.ptp(picture[:, 1]) > 150


@pytest.mark.parametrize("lab", LABS)
def test_on_a_phone_only_tables_and_formulas_scroll(opened, lab):
    page = opened(lab, PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    scrolling = page.evaluate(
        """[...document.querySelectorAll('body *:not(svg, svg *)')]
            .filter(e => e.scrollWidth > e.clientWidth)
            .filter(e => getComputedStyle(e).overflowX != 'visible')
            .map(e => [...e.children].map(child => child.localName).join())"""
    )
    assert "table" in scrolling
    assert set(scrolling) <= {"table", "svg"}
    assert page.evaluate(
        "[...document.images].every(image => image.getBoundingClientRect().right <= 360)"
    )


@pytest.mark.parametrize("lab", ["notes ko", "wide en"])
def test_printing_clips_no_column(opened, lab):
    page = opened(lab, scheme="dark")
    cells = page.locator("th, tr:last-child td").all_inner_texts()
    sheets, text = pypdfium2.PdfDocument(page.pdf(format="A4")), ""
    for sheet in sheets:
        text += sheet.get_textpage().get_text_bounded(0, 0, *sheet.get_size())
    printed = "".join(text.split())
    assert [cell for cell in cells if cell.isascii() and "".join(cell.split()) not in printed] == []
    assert "Copy" not in text
    ink = np.array(sheets[0].render().to_pil().convert("L"))
    assert (ink < 60).any()
    assert np.median(ink) == 255


@pytest.mark.parametrize("lab", LABS[1:])
@pytest.mark.slow
def test_axe_finds_nothing_serious(context, folder_of, lab):
    with context.new_page() as page:
        page.set_viewport_size(DESK if lab == "softmax ko" else PHONE)
        page.goto((folder_of(lab) / "report.html").as_uri())
        # axe would spend its time on the strokes of formulas, and on parts that are all alike.
        page.locator("body").evaluate(
            "(body, alike) => body.querySelectorAll(alike).forEach(part => part.remove())",
            "svg.math > *, defs, tbody tr + tr,"
            "section > :is(p ~ p, .exercise ~ .exercise, .listing ~ .listing)",
        )
        colours = {"runOnly": ["color-contrast", "link-in-text-block"]}
        for scheme, rules in ("light", {}), ("dark", colours):
            page.emulate_media(color_scheme=scheme)
            found = Axe().run(page, options={"resultTypes": ["violations"], **rules}).response
            assert found["passes"]
            assert [
                (scheme, fault["id"], fault["nodes"][0]["html"][:200])
                for fault in found["violations"]
                if fault["impact"] in ("serious", "critical")
            ] == []


def test_the_bundled_page_is_small(folder_of):
    assert (folder_of("bundled ko") / "report.html").stat().st_size < 3_000_000
