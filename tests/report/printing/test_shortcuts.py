"""Whatever only saves time is judged by WeasyPrint without it."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import pairwise

import numpy as np
import pypdfium2
import pytest
from weasyprint import HTML

from report.graphics.fonts import font_faces
from report.printing import pdf

BASE = """
@page { size: 130mm 150mm; margin: 12mm }
@page { @bottom-center { content: counter(page) " / " counter(pages) } }
html { font: 10.3pt/1.6 "Lab Sans", "Lab Symbols", "Lab Chinese" }
code, pre { font-family: "Lab Mono", "Lab Sans" }
pre { white-space: pre-wrap; overflow-wrap: anywhere }
p { text-align: justify; overflow-wrap: break-word }
td.right { text-align: right; white-space: nowrap }
td:not(.right) { overflow-wrap: anywhere }
nav a { display: block } nav a::after { content: leader(" . ") target-counter(attr(href), page) }
.note { float: footnote }
"""
SHEETS = {
    "plain": "",
    "logical": "p { margin-inline: 2em 0; padding-block: 3px } td { border-inline: solid }",
    "collapsed": "table { border-collapse: collapse } td, th { border: 2px solid; padding: 3% }",
    "decorated": "b, td { background: #9cf; border-radius: 4px } h2 { outline: 1px solid red }",
    "indented": "p, td { text-indent: 1em } p::first-letter { font-size: 2em }"
                "h2::first-line { color: red }",
    "spaced": "p { word-spacing: 3px } .right { letter-spacing: 1.5px }"
              "li { font-variant: small-caps }",
    "aligned": "h2 { text-align: center; line-height: normal } td { text-align-last: justify }",
    "floating": "svg { float: right } li::marker { color: red }"
                "b { position: relative; top: 2px }",
    "counting": "h2::after { content: ' ' counter(page) '/' counter(pages) }",
    "variables": ":root { --gap: 7px } td { padding: calc(var(--gap) / 2) }"
                 "table { direction: rtl }",
    "cut": "h2 { width: 2em; white-space: nowrap; overflow: hidden; text-overflow: ellipsis }",
}  # fmt: skip
WORDS = [
    "기울기가", "로지스틱", "회귀(regression)는", "0.125", "−3.5", "scikit-learn", "AVATAR",
    "Type,", "<b>굵은 글</b>", "<u>밑줄</u>", "<code>x = y</code>", "10<sup>−4</sup>",
    "∇f", "汉字", "e\u0301", "a&nbsp;b", "&lt;&amp;", "<!-- c -->", "가\u00ad나",
]  # fmt: skip
PICTURE = (
    '<svg width="40" height="20" viewBox="0 0 4 2"><title>a</title><defs><rect id="r" width="1" '
    'height="2"/></defs><use xlink:href="#r" x="2" fill="green"/></svg>'
)


def page(seed):
    rng = random.Random(seed)

    def words(most):
        return " ".join(rng.choices(WORDS, k=rng.randint(1, most)))

    parts = ["<nav>", *(f'<a href="#h{n}">제{n}장</a>' for n in range(3)), "</nav>"]
    for n in range(3):
        number = lambda: f'<td class="right">{rng.gauss(0, 50):.{rng.randrange(4)}f}</td>'  # noqa: E731
        rows = "".join(f"<tr><td>{words(3)}</td>{number()}{number()}</tr>" for _ in range(4))
        parts += [
            f'<h2 id="h{n}">제{n}장 Title</h2>{PICTURE * (n == 1)}',
            f'<p>{words(50)}<span class="note">주석</span>',
            f"<table>{rows}</table><ol><li>{words(15)}<li><ul><li>{words(2)}</ul></ol>",
            f"<pre>def f(x):\n\n\treturn {'long_name + ' * rng.randrange(9)}1\n</pre>",
            f"<p>{'W' * rng.randrange(1, 60)} {words(8)}<br>{words(3)}",
        ]
    return "".join(parts)


def as_pdf(body, sheet=""):
    fonts = {}

    def address(content):
        fonts[name := f"font:{len(fonts)}"] = content
        return name

    faces = font_faces(body + "\u00a0…−", body, address)
    html = (
        f'<!DOCTYPE html><html lang="ko"><title>t</title><style>{faces}{BASE}{sheet}</style>{body}'
    )
    return pdf.write_pdf(html, {}, fonts)


def printed(body, sheet):
    """The letters of each page with their places, and its picture."""
    pages = []
    for sheet_of_paper in pypdfium2.PdfDocument(as_pdf(body, sheet)):
        text = sheet_of_paper.get_textpage()
        letters = [
            (text.get_text_range(i, 1), text.get_charbox(i)) for i in range(text.count_chars())
        ]
        picture = sheet_of_paper.render(4).to_pil().convert("RGB").reduce(16)
        pages.append(([item for item in letters if item[0].strip()], np.asarray(picture, float)))
    return pages


@pytest.mark.parametrize(("seed", "sheet"), [*enumerate(SHEETS), (100, "plain"), (101, "plain")])
def test_the_pages_are_those_of_weasyprint_alone(seed, sheet, monkeypatch):
    # With its letter spacing, Pango would also space the invisible joiners.
    monkeypatch.setattr(pdf, "even_lines", nullcontext)
    quick = printed(page(seed), SHEETS[sheet])
    for name in "plain_text", "quick_styles", "shortcuts":
        monkeypatch.setattr(pdf, name, lambda *_: nullcontext())
    monkeypatch.setattr(pdf, "parsed", lambda html, fetcher: HTML(string=html, url_fetcher=fetcher))
    stock = printed(page(seed), SHEETS[sheet])

    assert len(quick) == len(stock) > 1
    for (letters, picture), (expected, expected_picture) in zip(quick, stock, strict=True):
        assert "".join(c for c, _ in letters) == "".join(c for c, _ in expected)
        # In points. WeasyPrint cuts each advance to a thousandth of an em.
        assert np.abs(np.subtract([b for _, b in letters], [b for _, b in expected])).max() < 0.3
        assert np.abs(picture - expected_picture).max() < 24


@pytest.mark.parametrize("seed", range(3))
def test_justified_lines_end_at_the_margin(seed):
    words = random.Random(seed).choices(
        ["기울기가", "regularisation은", "0.125이고", "AVATAR"], k=120
    )
    (letters, _), *_ = printed(f"<p>{' '.join(words)}", "")
    ends = [box[2] for (_, box), (_, after) in pairwise(letters) if after[0] < box[0] - 50]
    margin = (130 - 12) * 72 / 25.4 - 6  # the body has a margin of 8 px
    assert len(ends) > 10
    assert ends[:-1] == pytest.approx([margin - 1] * len(ends[:-1]), abs=1.3)


def test_a_space_may_follow_a_letter_of_a_fallback_font():
    [(letters, _)] = printed("<p>汉 汉 ∇ ∇", "")
    assert "".join(letter for letter, _ in letters).startswith("汉汉∇∇")


def test_threads_do_not_mix_their_fonts():
    bodies = [f"<p>{f'{word} ' * 300}" for word in ("기울기", "회귀분석", "손실", "벌점")]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(as_pdf, bodies)) == list(map(as_pdf, bodies))
