"""Reads the PDF back."""

import io
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pypdf
import pypdfium2
import pytest
from PIL import Image

from tests.end_to_end.glyphs import glyphs
from tests.end_to_end.pages import LOOSE, fills, word_spaces
from tests.running import page_text, synthetic
from tests.truth import INPUTS, classroom_trace

MM = 72 / 25.4


@pytest.fixture(scope="module", params=["ko", "en"])
def product(built, request):
    return built(formats=("html", "pdf"), language=request.param)


def lines(product):
    pages = pypdfium2.PdfDocument(product.files["report.pdf"])
    return [line for page in pages for line in page.get_textpage().get_text_bounded().splitlines()]


def inked_rows(product):
    """For each page, the heights in mm that hold ink. Fails on any ink in the margins."""
    for number, page in enumerate(pypdfium2.PdfDocument(product.files["report.pdf"]), 1):
        assert page.get_size() == pytest.approx((210 * MM, 297 * MM), abs=0.1)
        ink = np.asarray(page.render(2 / MM).to_pil().convert("L")) < 245
        across, down = np.flatnonzero(ink.any(0)) / 2, np.flatnonzero(ink.any(1)) / 2
        assert 21 <= across.min() <= across.max() <= 189, f"page {number}"
        assert 12 <= down.min() <= down.max() <= 290, f"page {number}"
        yield down


def assert_nothing_is_overprinted(product):
    for number, page in enumerate(glyphs(product.pdf), 1):
        letters = sorted(
            (round(g.baseline, 1), g.left, g.right) for g in page if g.visible and g.text.isalnum()
        )
        for (line, left, right), (next_line, next_left, _) in pairwise(letters):
            assert line != next_line or next_left > (left + right) / 2, f"page {number}"


def assert_no_line_is_stretched(product):
    for number, page in enumerate(glyphs(product.pdf), 1):
        # With no formula or cell between them, two words are one space apart.
        for a, b in pairwise(glyph for glyph in page if glyph.visible and glyph.text != " "):
            if a.element == b.element and abs(a.baseline - b.baseline) < 1:
                assert b.left - a.right < 2.5 * a.size, f"page {number}"


def test_pages_stay_inside_the_margins(product):
    pages = list(inked_rows(product))
    assert 20 <= len(pages) <= 30
    assert_nothing_is_overprinted(product)


def test_tags_bookmarks_and_fonts(product):
    reader = pypdf.PdfReader(io.BytesIO(product.files["report.pdf"]))
    assert reader.root_object["/MarkInfo"]["/Marked"]
    assert "/StructTreeRoot" in reader.root_object
    chapters = [entry.title for entry in reader.outline if not isinstance(entry, list)][1:]
    assert [title.split()[0] for title in chapters] == [str(n) for n in range(1, 11)]
    assert all(title in page_text(product) for title in chapters)
    for font in reader.pages[0]["/Resources"]["/Font"].values():
        descriptor = font["/DescendantFonts"][0]["/FontDescriptor"]
        assert "/FontFile2" in descriptor
        assert "+Lab-" in descriptor["/FontName"]
    assert b"/Subtype /Image" not in product.files["report.pdf"]


def test_running_heads_page_numbers_and_contents(product):
    pages = [
        p.get_textpage().get_text_bounded().splitlines()
        for p in pypdfium2.PdfDocument(product.files["report.pdf"])
    ]
    contents = re.findall(r"^(\d+ .*?) ?(?:\. ?){3,}(\d+)$", "\n".join(pages[0]), re.M)
    assert len(contents) == 10
    for title, number in contents:
        assert title in pages[int(number) - 1]
    for number, page in enumerate(pages[1:], 2):
        assert str(number) in page[-2:]
        assert {title for title, _ in contents} & set(page[-2:])


def test_the_classroom_tables_are_printed(product):
    text = "\n".join(lines(product)).replace("−", "-")
    printed = [
        [float(v) for v in row.split()]
        for row in re.findall(r"^\d+((?: -?\d+\.\d{6}){11})$", text, re.M)
    ]
    expected = np.vstack([classroom_trace(problem) for problem in "ABC"])
    assert np.array(printed[-len(expected) :]) == pytest.approx(expected, abs=1e-6)


def test_hangul_is_searchable_and_the_html_is_left_alone(built):
    product = built(formats=("html", "pdf"))
    printed = "\n".join(lines(product))
    assert "최대가능도 추정" in printed
    assert not re.search("[\u2060\u2063\ue000-\ue002]", printed + page_text(product))


def test_only_body_text_breaks_between_syllables(own_chapter):
    words = "갸나다라마바사 " * 14
    text = f"## {words}\n{words.replace('갸', '걔')}\n\n- {words.replace('갸', '긔')}"
    printed = lines(own_chapter(text, ("pdf",)))
    heading, paragraph, item = ([s.strip() for s in printed if c in s] for c in "갸걔긔")
    assert len(heading) > 1
    assert all(line.endswith("사") for line in heading)
    assert not all(line.endswith("사") for line in paragraph)
    assert not all(line.endswith("사") for line in item)


def test_few_lines_are_loose(product):
    spaces = np.array([space for space, _ in word_spaces(product.pdf)])
    assert len(spaces) > 150
    assert np.mean(spaces > LOOSE) <= 0.02


def test_a_loose_line_is_noticed(own_chapter):
    product = own_chapter(f"Only these few words {'m' * 48}", ("pdf",))
    loose = [text for space, text in word_spaces(product.pdf) if space > LOOSE]
    assert "Onlythesefewwords" in [text.replace(" ", "") for text in loose]


def test_only_the_last_page_of_a_chapter_is_short(product):
    reader = pypdf.PdfReader(io.BytesIO(product.pdf))
    chapters = [entry for entry in reader.outline if not isinstance(entry, list)][1:]
    # A chapter that starts in the top 30 mm of a page leaves the page before to the last one.
    last = {reader.get_destination_page_number(c) for c in chapters if c.top > 267 * MM}
    short = {number for number, fill in enumerate(fills(product.pdf), 1) if fill < 0.8}
    assert short <= {*last, len(reader.pages)}


def test_no_line_is_stretched(product):
    assert_no_line_is_stretched(product)


@pytest.mark.parametrize(
    ("style", "check"),
    [
        ("word-spacing: 2.5em", assert_no_line_is_stretched),
        ("letter-spacing: -0.35em", assert_nothing_is_overprinted),
    ],
)
def test_spoilt_spacing_is_noticed(own_chapter, style, check):
    spoilt = {"templates/custom.css": f"p {{ {style} }}"}
    with pytest.raises(AssertionError, match="page"):
        check(own_chapter("Plain words stand here.", ("pdf",), spoilt))


@pytest.mark.parametrize(
    ("rows", "columns", "scaling"), [(300, 100, "standard"), (90, 1, "standard"), (200, 9, "none")]
)
@pytest.mark.slow
def test_any_shape_of_table_stays_inside_the_margins(built, tmp_path, rows, columns, scaling):
    features, y = synthetic(rows, columns)
    features *= 10.0 ** np.resize([6, -6, 0], columns)
    names = [
        f"지난해가구원모두의월평균소득과지출의차이를만원단위로적은값{j}" for j in range(columns)
    ]
    pd.DataFrame(features, columns=names).assign(합격=y).to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "lab.toml").write_text(f'[data]\nfile = "t.csv"\n[model]\nscaling = "{scaling}"')
    product = built(tmp_path, ("pdf",), chapters=("data", "a", "c", "model", "pitfalls"))
    assert product.verified
    assert len(list(inked_rows(product))) > 8
    assert_nothing_is_overprinted(product)


def test_markup_in_names_stays_text(built):
    product = built(INPUTS / "same-markup-headers.csv", ("html", "pdf"), chapters=("data", "a"))
    for name in "<b>age</b> | $x_1$", r"{{ 7*7 }} 50% \dose", "=1+1":
        assert name in page_text(product)
        assert name in "\n".join(lines(product))
        figure = product.files["figures/a-convergence.svg"].decode()
        assert f"<!-- {name.replace('<', '&lt;').replace('>', '&gt;')} -->" in figure
    assert ",'=1+1" in product.files["tables/trace-a.csv"].decode()


def test_a_tall_image_fits_and_a_formula_reads_in_a_running_head(own_chapter):
    Image.new("RGB", (600, 4000), "red").save(picture := io.BytesIO(), "png")
    chapter = {"templates/ko/own.md": "# 벌점 $\\ell_1$\n![그림](a.png)\n\n![그림](a.png)"}
    product = own_chapter("", ("pdf",), chapter | {"a.png": picture.getvalue()})
    assert len(list(inked_rows(product))) == 3
    assert "1 벌점 ℓ1" in lines(product)
