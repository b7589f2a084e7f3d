"""Exercises, and the appendix whose answers follow the run."""

import re

import numpy as np
import pytest
import statsmodels.api as sm

from tests.running import page_text


@pytest.mark.parametrize(("language", "word"), [("ko", "연습문제"), ("en", "Exercise")])
def test_each_teaching_chapter_has_three_and_each_has_an_answer(built, language, word):
    numbers = re.findall(rf"{word} (\d+\.\d+)", page_text(built(language=language)))
    assert numbers == [f"{chapter}.{n}" for chapter in range(1, 9) for n in (1, 2, 3)] * 2


def test_the_computed_answers_are_statsmodels(built, diabetes):
    X, y = diabetes
    fit = sm.Logit(y, X).fit(disp=0)
    answers = page_text(built(language="en")).rpartition("Appendix")[2]
    for expected in (
        f"= {-fit.llnull / len(y):.4f}$",
        f"= {-fit.model.loglike(np.zeros(9)):.2f}$",
        f"= {-fit.model.score(np.zeros(9))[0]:.2f}$",
        f"about {np.exp(fit.params[2]):.1f}.",
    ):
        assert expected in answers


def test_without_the_appendix_no_answer_is_printed(built):
    assert "weight decay" in page_text(built(language="en", chapters=("b", "appendix")))
    text = page_text(built(language="en", chapters=("b",)))
    assert "Exercise 1.1" in text
    assert "weight decay" not in text


def test_the_korean_uses_the_words_of_lectures(built):
    text = page_text(built(language="ko"))
    assert re.findall("열경사|되추적|부류|신호|관성|겹(?!치|쳐)|실수(?! 전체)", text) == ["열경사"]
    for word in "학습률", "규제", "정규화", "과적합", "우도", "릿지", "에포크", "아르미호":
        assert word in text
