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
    assert (data.positive, data.negative) == (positive, negative)
    assert data.y[:2].tolist() == [1, 0][::step]


def test_a_label_that_names_the_column_is_positive(load):
    assert load({"탈락 여부": ["탈락", "합격"]}, target="탈락여부").positive == "탈락"


def test_spellings_of_a_label_are_one_class(load):
    data = load({"y": ["1.0", "0", "1", "0.00", "NaN"]})
    assert (data.positive, data.negative, data.missing) == ("1", "0", (("y", 8),))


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
        ({"y": ["no", "yes"] * 19 + ["yse", "no"]}, {}, "'yse' is first on line 40"),
        ({"y": [""]}, {}, "has none"),
        ({}, {"features": ("x", "y")}, "is the target"),
    ],
)
def test_bad_targets(load, columns, settings, message):
    with pytest.raises(InputError, match=message):
        load(columns, **settings)
