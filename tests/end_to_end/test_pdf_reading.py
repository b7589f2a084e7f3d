"""What a search, a copy and a screen reader get from the PDF."""

import io
import json
import os
import re
import subprocess

import pypdfium2
import pytest
from PIL import Image

from report.typesetting.mathjax import typeset
from tests.end_to_end.programs import installed
from tests.report.course.classset.support import bundled_class


def by_pdfium(pdf):
    return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))


def by_poppler(pdf):
    # Without -layout, it may take the numbers of equations for a column of their own.
    command = [installed("pdftotext"), "-layout", "-", "-"]
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize(
    ("tex", "lines"),
    [
        (r"\lambda=10", ["λ = 10"]),
        (r"-x_i\beta_{10}^{n+1}", ["−x_i β_10^(n+1)"]),
        (r"\frac{a+b}{nL} \le \sqrt{2}", ["(a + b)/(nL) ≤ √2"]),
        (r"\hat\beta' \in \mathbb{R}", ["β̂′ ∈ R"]),
        (r"E_{\mathrm{in}} \phantom{x} \text{ 손실}", ["E_in 손실"]),
        (r"\binom{n}{k}", ["(n; k)"]),
        (r"\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}", ["a = 1", "b = 2"]),
        (r"\newcommand{\w}{\omega} \w", ["ω"]),
        ("{}", [""]),
    ],
)
def test_a_formula_as_text(tex, lines):
    assert typeset(tex, display=True)["lines"] == lines


@pytest.mark.parametrize("read", [by_pdfium, by_poppler])
def test_formulas_are_read_in_their_place(own_chapter, read):
    text = (
        "세기는 $\\lambda = 10$이다.\n$$a = b \\label{x}$$\n"
        "그리고 $f(x) + g(x) = h(x) + 1$이다.\n\n"
        "1. 하나 $u$\n2. 둘\n\n마지막 문장이다."
    )
    found = " ".join(read(own_chapter(text, ("pdf",)).pdf).split())
    assert (
        "세기는 λ = 10이다. a = b (1.1) 그리고 f(x) + g(x) = h(x) + 1이다. 1. 하나 u 2. 둘 마지막"
        in found
    )


def test_a_long_formula_breaks_after_a_relation(own_chapter):
    pdf = own_chapter(f"${' = '.join(['f(x) + g(x)'] * 9)}$", ("pdf",)).pdf
    first, second = (line.strip() for line in by_poppler(pdf).splitlines() if "g(x)" in line)
    assert first.endswith("=")
    assert f"{first} {second}" == " = ".join(["f(x) + g(x)"] * 9)


@pytest.mark.slow
def test_verapdf_passes_both_languages_a_worksheet_and_an_own_chapter(
    built, own_chapter, tmp_path, tmp_path_factory
):
    program = installed("verapdf")
    Image.new("RGB", (60, 40), "red").save(picture := io.BytesIO(), "png")
    own = (
        "#### 깊은 제목\n[**굵은** $x$ 고리](https://example.org) [![그림](a.png)](https://example.org)\n\n"
        "- 문단\n\n  $$x = 1 \\label{x}$$\n\n  - 안쪽\n\n  다시 문단\n\n  > 인용\n\n-\n"
        f"- {'쪽을 넘는 긴 항목이다. ' * 200}\n\n| 가 | 나 |\n|-|-|\n| $x$ | |"
    )
    pdfs = {
        language: built(formats=("html", "pdf"), language=language).pdf for language in ("ko", "en")
    }
    pdfs["own"] = own_chapter(own, ("pdf",), {"a.png": picture.getvalue()}).pdf
    pdfs["undescribed"] = own_chapter('<img src="a.png">', ("pdf",)).pdf
    pdfs["sheet"] = (bundled_class(tmp_path_factory) / "handouts/007/worksheet.pdf").read_bytes()
    for name, pdf in pdfs.items():
        (tmp_path / f"{name}.pdf").write_bytes(pdf)
    # Java's optimising compiler would take longer than it saves.
    quick = os.environ | {"JAVA_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
    command = [program, "--flavour", "ua1", "--format", "json", *tmp_path.glob("*.pdf")]
    report = json.loads(subprocess.run(command, capture_output=True, env=quick, check=False).stdout)
    broken = {
        re.search(r"(\w+)\.pdf$", job["itemDetails"]["name"])[1]: [
            f"{rule['clause']}-{rule['testNumber']}"
            for rule in job["validationResult"][0]["details"]["ruleSummaries"]
        ]
        for job in report["report"]["jobs"]
    }
    assert broken == {"ko": [], "en": [], "own": [], "sheet": [], "undescribed": ["7.3-1"]}
