"""Lecture notes in Pandoc's and Quarto's notation."""

import io
import random
import re

import pytest
from PIL import Image

from report.errors import InputError
from tests.end_to_end.glyphs import glyphs
from tests.running import page_text
from tests.truth import INPUTS

Image.new("RGB", (8, 8), "red").save(_file := io.BytesIO(), "png")
FILES = {"red.png": _file.getvalue(), "r.bib": (INPUTS / "lecture-notes.bib").read_bytes()}
FILES["../outside.png"] = FILES["red.png"]
FRONT = "---\ntitle: 제목\nbibliography: r.bib\n---\n"


def test_pasted_notes_read_as_a_textbook(own_chapter):
    notes = (INPUTS / "lecture-notes.md").read_text(encoding="utf-8")
    files = FILES | {"templates/ko/own.md": notes, "lecture-notes.bib": FILES["r.bib"]}
    product = own_chapter("", ("html", "pdf"), files)
    text = page_text(product)
    for shown in [
        "1 볼록성과 $L$-매끄러움",
        "Boyd & Vandenberghe(2004, 3장)를 따른다",
        "(Tibshirani, 1996, p. 268; 김가람 외, 2020).1",
        "ta@sec-lab.example.org로 보낸다. 주의:3번 문제의 값은 US$와 AU$로",
        "정의 1.1 (볼록함수) 모든",
        "정리 1.1 ($1$차 조건) 미분가능한",
        "증명 정리 1.1을 두 번",
        "식 (1.2)와 식 (1.3)이 나온다",
        "(그림 1.1, 표 1.1)",
        "표 1.1 보폭 $t$와 반복 횟수",
        'fit <- glm(d$y ~ d$x) # @x [^1] cat("\\n")',
        "연습문제 1.1 1.1절의 정의로",
        "풀이 (연습문제 1.1) 두 부등식",
        "Tibshirani, R. (1996). Regression Shrinkage and Selection via the Lasso. Journal of the "
        "Royal Statistical Society, Series B, 58(1), 267–288.",
        "김가람, 이나래, Müller, J. (2020). 시험용 $\\ell_1$ 문헌 & 100% <b>.",
        "둘째 문단에서는 식 (1.1)을 쓴다",
    ]:
        assert shown in text
    assert "담당 교수" not in text
    assert not product.warnings
    pages = [
        re.sub(r"\W", "", "".join(g.text for g in sorted(page, key=lambda g: -round(g.baseline))))
        for page in glyphs(product.files["report.pdf"])
    ]
    (page,) = [page for page in pages if "정의역은" in page]
    assert page.index("정의역은") > page.index("질문은")


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("::: {#lem-a}\n가\n:::\n::: {#lem-b}\n나\n:::\n@Lem-b을 [-@lem-a]", "보조정리 1.2를 1.1"),
        ("::: {#thm-볼록}\n가\n:::\n정리 @thm-볼록는", "가 정리 1.1은"),
        ('{% set id = "q" %}\n::: {#exr-{{ id }}-a}\n가\n:::\n@exr-{{ id }}-a가', "연습문제 1.1이"),
        ('{% set id = "q" %}$$a$$ {#eq-{{ id }}} @eq-q', "(1.1) 식 (1.1)"),
        ("$$a\\label{mine}$$ [@eq-mine; @sec-own]", "식 (1.1), 1장"),
        ("@exr-a-derive를", "「문제 A: 최대가능도 추정」 장을"),
        ("- 가\n\n  ::: callout-tip\n  나\n  :::\n- 다", "가 도움말나 다"),
        ("::: proof\n가{% if 1 %}나{% endif %}\n:::{% if 1 %}\n다{% endif %}", "증명 가나 다"),
        ('::: proof\n<img src="red.png">\n::: <!-- 끝 -->\n다', "증명 다"),
        ("## 절^[주]\n가", "1.1 절 1 제목 1.1 절1 가 1주"),
        ("> ::: {.remark}\n> 가\n> :::", "참고 가"),
        ("Table: 위 {#tbl-t}\n\n|a|\n|-|\n|b|\n\n@tbl-t", "표 1.1 위 a b 표 1.1"),
        ("::: {#fig-f}\n![](red.png)\n\n설명\n:::", "그림 1.1 설명"),
        ("![설명](red.png){width=3cm}", "제목 설명"),
        ("## 절\n### 아래 {#sec-low}\n@sec-low", "아래 1.1절"),
        (
            "@handle a@b.kr \\@fig-x [^a-z] `:::` [@me](#own)",
            "@handle a@b.kr @fig-x [^a-z] ::: @me",
        ),
        ("US$5, AU$, A$ 3 or C$ 4, L$_1$, $AU$", "US$5, AU$, A$ 3 or C$ 4, L$_1$, $AU$"),
        ("(a+b)**2 + (c+d)**2", "(a+b)**2 + (c+d)**2"),
        ("{% if true %}\n    **가**\n\n    **나**\n{% endif %}", "가 나"),
        ("- 가\n\n    **나** $x$\n\n      \n1. 다\n\n       **라**", "가 나 $x$ 다 **라**"),
        ("가\n\n    $$a\\label{e}$$", "$a$(1.1)"),
    ],
)
def test_what_is_written_is_shown(own_chapter, source, shown):
    assert shown in page_text(own_chapter(source, files=FILES))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("::: {#thm-a}\n가\n\n::: proof\n나\n:::", "::: is never closed"),
        (":::", "closes nothing"),
        ("::: {#thm-a\n:::", "only braces"),
        ("::: {thm-a}\n:::", "none of #label"),
        ("::: {.soluton}\n:::", "Did you mean .solution"),
        ("::: {.content-hidden}\n:::", "would hide nothing"),
        ("- ::: proof\n  가\n\n:::", "indent"),
        ("::: {#thm-own}\n:::", "used twice"),
        ("@thm-onw는", "nothing is labelled 'thm-onw'. Did you mean 'thm-own'"),
        ("@fig-own", "nothing is labelled 'fig-own'"),
        ("[@boyd2005]", "r.bib has no entry 'boyd2005'. Did you mean 'boyd2004'"),
        ("[^n]: 가", "nothing refers"),
        (": 설명 {#tbl-t}", "next to no table"),
        ("![가](red.png){width=big}", "no size"),
        ("![가](../outside.png){width=50%}", "no image"),
    ],
)
def test_a_mistake_names_its_line(own_chapter, source, message):
    start = "::: {#thm-own}\n$$a$$\n{#eq-a}\n\n    code\n\n:::\n|a|\n|-|\n: 긴\n설명\n\n가\n\n"
    with pytest.raises(InputError, match=rf"^ko/own\.md, line 19: .*{message}"):
        own_chapter("", files=FILES | {"templates/ko/own.md": FRONT + start + source})


@pytest.mark.parametrize(
    ("front", "message"),
    [
        ("title: a: b", "line 1: .*not valid YAML"),
        ("title: 가", "line 4: .*needs a .bib file"),
        ("bibliography: ../r.bib", "line 4: there is no .bib file"),
        ("bibliography: cut.bib", "line 4: cut.bib: .*line 1"),
    ],
)
def test_careless_front_matter_is_reported(own_chapter, front, message):
    files = {"../r.bib": FILES["r.bib"], "cut.bib": "@book{a, title = {x"}
    with pytest.raises(InputError, match=rf"^ko/own\.md, {message}"):
        own_chapter("", files=files | {"templates/ko/own.md": f"---\n{front}\n---\n[@boyd2004]"})


def test_values_stay_text(own_chapter):
    rng = random.Random(0)
    pieces = ["@boyd2004", "@fig-x", ":::", "[^1]", "[^1]:", "^[a]", "{#thm-x}", ": ", "[@a]", "a"]
    values = [" ".join("".join(rng.choices(pieces, k=3)).split()) for _ in range(40)]
    source = "".join(
        f"::: {{.remark name=\"{{{{ '{value}' }}}}\"}}\n{{{{ '{value}' }}}}\n:::\n"
        for value in values
        if "{" not in value
    )
    text = page_text(own_chapter("", files=FILES | {"templates/ko/own.md": FRONT + source}))
    for value in values:
        assert "{" in value or f"({value}) {value}" in text


def test_a_long_formula_is_broken_or_reported(own_chapter):
    terms = " + ".join(f"x_{{{j}}}" for j in range(60))
    product = own_chapter(f"$${terms}$$")
    width = re.search(rb'class="math" style="width:([\d.]+)em', product.files["report.html"])
    assert float(width[1]) < 39
    assert re.findall(r"x_\{(\d+)\}", page_text(product)) == [str(j) for j in range(60)]
    (warning,) = own_chapter(f"$$\\frac{{{terms}}}{{2}}$$").warnings
    assert warning.startswith("ko/own.md, line 2: this formula is too long")
