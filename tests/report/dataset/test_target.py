import re
import tomllib

import pytest

from report.errors import InputError

PAIRS = """
    1/0 1/-1 +1/-1 2/1 10/9 TRUE/FALSE T/F yes/no Y/N O/X +/- pass/fail P/F positive/negative
    합격/불합격 양성/음성 예/아니오 성공/실패 있음/없음 유/무 악성/양성 사망/생존 비정상/정상
    가입/미가입 구매/구매안함 malignant/benign M/B dead/alive abnormal/normal employed/unemployed
    Churn/No_churn buyer/non-buyer Approved/Rejected spam/ham >50K/<=50K dog/cat
"""


@pytest.mark.parametrize("pair", PAIRS.split())
@pytest.mark.parametrize("step", [1, -1])
def test_the_positive_class_whatever_the_row_order(load, pair, step):
    positive, negative = pair.split("/")
    data = load({"y": [positive, negative][::step]})
    assert data.classes == (negative, positive)
    assert data.y[:2].tolist() == [1, 0][::step]


def test_a_label_that_names_the_column_is_positive(load):
    assert load({"탈락 여부": ["탈락", "합격"]}, target="탈락여부").classes[1] == "탈락"


def test_spellings_of_a_label_are_one_class(load):
    data = load({"y": ["1.0", "0", "1", "0.00", "NaN"]})
    assert (data.classes, data.missing) == (("0", "1"), (("y", 8),))


@pytest.mark.parametrize(
    ("labels", "setting"),
    [(["no", "yes"], "NO"), (["0.0", "1.0"], 0), (["FALSE", "TRUE"], False), ([0, 1], False)],
)
def test_the_setting_chooses(load, labels, setting):
    assert load({"y": labels}, positive=setting).y[:2].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"y": ["no", "yes"]}, {"positive": "yse"}, "Did you mean 'yes'"),
        ({"smoker": [0, 1]}, {"target": "smokr"}, "Did you mean 'smoker'"),
        ({"smoker": [0, 1], "y": range(40)}, {}, "Columns with two values: 'smoker'"),
        ({"y": ["no", "yes"] * 19 + ["yse", "no"]}, {}, "'yse', first on line 40"),
        ({"y": ["no", "yes"] * 19 + ["yse"] * 2}, {"positive": "yes"}, "'yse', first on line 40"),
        ({"y": [0, 1] * 19 + [11, 0]}, {"public": True}, "'11', first on line 40"),
        ({"y": [0, 1] * 19 + [0.1, 0]}, {}, "'0.1', first on line 40"),
        ({"y": ["Y", "yes", "N", "no"]}, {}, "spellings of one answer"),
        ({"y": ["1", "yes", "no"]}, {}, "spellings of one answer"),
        ({"y": ["a", "b", "c"]}, {"positive": "d"}, "holds 'a', 'b'"),
        ({"y": [""]}, {}, "has none"),
        ({}, {"features": ("x", "y")}, "is the target"),
    ],
)
def test_bad_targets(load, columns, settings, message):
    with pytest.raises(InputError, match=message):
        load(columns, **settings)


@pytest.mark.parametrize(
    "classes", ["9 10 11", "A B C D F", "high low normal", "-1 0 1", "T2 T10 T11", "상 중 하"]
)
def test_more_classes_stand_in_natural_order(load, classes):
    classes = classes.split()
    data = load({"y": classes[::-1]})
    assert (data.classes, data.y[0], data.y[len(classes) - 1]) == (
        tuple(classes), len(classes) - 1, 0
    )  # fmt: skip


def test_positive_sets_one_class_against_the_rest(load):
    data = load({"y": ["a", "b", "c", ""]}, positive="B")
    assert (data.classes[1], data.merged) == ("b", ("a", "c"))
    assert data.y.tolist() == [0, 1, 0] * 10


@pytest.mark.parametrize(
    "values",
    [range(40), [0.5, 1, 1.5], [0] * 30 + [k / 7 for k in range(10)], "abcdefghijklmnopqrstu"],
)
@pytest.mark.parametrize("name", ["score", "기말 점수"])
def test_the_formula_that_the_error_shows_works(load, values, name):
    columns = {name: list(values) + list(values)[:1] * 2 * isinstance(values, str)}
    with pytest.raises(InputError, match="no classes") as raised:
        load(columns, target=name)
    shown = tomllib.loads(re.search(r'formula = ".*"', str(raised.value))[0])
    assert len(load(columns, **shown).classes) == 2
