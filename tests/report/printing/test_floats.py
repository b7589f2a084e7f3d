"""Chapters of random text, pictures and tables, set with the real style sheets."""

import random
import re

import pypdfium2
import pytest

from report.printing.art import VectorImage
from report.printing.pdf import write_pdf
from tests.end_to_end.pages import fills
from tests.truth import ROOT

STYLE = "".join((ROOT / "templates" / name).read_text() for name in ("style.css", "print.css"))


def text(name, lines):
    return f"<p>{'<br>'.join(f'Text{name}x{line}' for line in range(lines))}</p>"


def picture(name, mm):
    image = f'<img class="drawn" style="height:{mm}mm" src="art:box" alt="a box">'
    return f'<figure class="figure">{image}<figcaption>Picture{name}x0</figcaption></figure>'


def table(name, count):
    rows = "".join(f"<tr><td>Table{name}x{row + 1}</td></tr>" for row in range(count))
    caption = f"<figcaption>Table{name}x0</figcaption>"
    return f'<figure class="table">{caption}<table>{rows}</table></figure>'


def typeset(*chapters):
    """The names on each page, and how full it is. Page 1 is laid out twice, as with contents."""
    body = "".join(f"<section><h2>Title</h2>{''.join(blocks)}</section>" for blocks in chapters)
    html = (
        f'<html lang="en"><style>{STYLE}</style><nav><a href="#end">End</a></nav>'
        f'<main>{body}</main><p id="end">End</p></html>'
    )
    drawing = {"box": [0, 0, 9, 9], "operators": "0 0 9 9 re f", "forms": {}}
    pdf = write_pdf(html, {"art:box": VectorImage(9, 9, lambda: drawing)}, {})
    pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
    return [re.findall(r"[A-Z]\w+x\d+", page) for page in pages], list(fills(pdf))


@pytest.mark.parametrize("seed", range(6))
def test_nothing_is_lost_each_kind_keeps_its_order_and_pages_are_full(seed):
    rng = random.Random(seed)
    blocks = []
    for name in range(24):
        blocks += [f"<h3>Text{name}x99</h3>"] * (rng.random() < 0.3)
        blocks.append(text(name, rng.randint(2, 9)))
        blocks += rng.choice(
            [[], [picture(name, rng.randint(30, 90))], [table(name, rng.randint(3, 15))]]
        )
    pages, filled = typeset(blocks)
    for kind in "Text", "Picture", "Table":
        printed = [name for page in pages for name in page if name.startswith(kind)]
        assert printed == re.findall(rf"{kind}\d+x\d+", "".join(blocks))
    assert min(filled[:-1]) >= 0.8
    assert not any(page[-1].endswith("x99") for page in pages if page)


def test_the_text_after_a_picture_moves_up_but_not_the_next_chapter():
    pages, _ = typeset([text(1, 22), picture(1, 120), text(2, 4)], [text(3, 2)])
    assert "Text2x3" in pages[0]
    assert pages[1] == ["Picture1x0", "Text3x0", "Text3x1"]


def test_a_picture_that_ends_a_chapter_moves_ahead_of_its_text():
    pages, filled = typeset([*(text(name, 4) for name in range(6)), picture(1, 120)])
    assert "Picture1x0" in pages[0]
    assert pages[1][-1] == "Text5x3"
    assert filled[0] >= 0.8


def test_a_table_that_ends_a_chapter_is_split():
    pages, filled = typeset([text(1, 28), table(1, 16)])
    assert "Table1x1" in pages[0]
    assert "Table1x16" in pages[1]
    assert filled[0] >= 0.8


def test_nothing_floats_past_a_page_break():
    page_break = '<div style="break-before:page"></div>'
    pages, _ = typeset([text(1, 24), picture(1, 120), page_break, text(2, 1)])
    assert pages[1:] == [["Picture1x0"], ["Text2x0"]]
