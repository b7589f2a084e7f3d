import random
import re

import pytest

from report.typesetting import numbers
from report.typesetting.korean import agree
from report.typesetting.markdown import to_html


@pytest.mark.parametrize(
    "phrase",
    [
        "소득|은", "나이|는", "학점|이", "결과|가",
        "서울|로", "소득|으로", "나이|와", "소득|과",
        "1|은", "2|는", "3|이", "4|가",
        "10|을", "0.5|를", "7|로", "6|으로",
        "100|으로", "34.9%|는", "식 (3.1)|을", "식 (3.2)|를",
        "그림 1.6|은", "통학 시간(분)|은", "키(cm)|는", "소득(원화)|이",
        "Glucose|는", "Insulin|은", "Age|가", "BMI|는",
        "Outcome|은", "SkinThickness|는", "income|이", "DiabetesPedigreeFunction|을",
        "total|로", "HDL|은", "FISTA|가", "x|는",
        "n|은", "rating|은", "x_1|은", "Pregnancies|와",
        "credit|은", "weight|는", "group|은", "sample|로",
        "‘합격’|은",
    ],
)  # fmt: skip
def test_particles(phrase):
    word, right = phrase.split("|")
    pairs = [("은", "는"), ("이", "가"), ("을", "를"), ("과", "와"), ("으로", "로")]
    assert {agree(word, written) for written in next(p for p in pairs if right in p)} == {right}


@pytest.mark.parametrize(
    ("number", "html"),
    [
        (numbers.fixed(-0.87110175), "−0.8711"),
        (numbers.fixed(0), "0"),
        (numbers.fixed(1e-9), "0.0000"),
        (numbers.significant(1212087.3), "1.21×10<sup>6</sup>"),
        (numbers.significant(9.641e-7, 2), "9.6×10<sup>−7</sup>"),
        (numbers.significant(1e-4), "10<sup>−4</sup>"),
        (numbers.significant(0.99999), "1"),
        (numbers.significant(None), "–"),
        (numbers.digits(110.0), "110.0"),
        (numbers.ratio(1.000404), "1.00040"),
        (numbers.ratio(float("inf")), "∞"),
        (numbers.cell(866.720916, 6, 3), "866.720916"),
        (numbers.cell(-123.456789, 6), "−123.4568"),
        (numbers.percent(0.00002), "0.002%"),
    ],
)
def test_numbers(number, html):
    assert number.screen == html


def test_a_printed_number_reads_back():
    rng = random.Random(0)
    for _ in range(500):
        value = rng.uniform(-1, 1) * 10 ** rng.randint(-30, 30)
        printed = re.sub(
            "[−,]", lambda sign: "-" * (sign[0] == "−"), numbers.significant(value, 4).text
        )
        assert float(printed) == pytest.approx(value, rel=5e-4, abs=0)


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("**강조(x)**는", "<strong>강조(x)</strong>는"),
        ("이것은**(강조)**이다", "이것은<strong>(강조)</strong>이다"),
        ("(**강조**)는", "(<strong>강조</strong>)는"),
        ("`a(**가`", "<code>a(**가</code>"),
    ],
)
def test_emphasis_beside_hangul(source, html):
    assert to_html(source, inline=True) == html
