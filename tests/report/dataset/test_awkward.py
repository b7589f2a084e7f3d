"""Tables that are easy to misread, and others of each kind."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from report.dataset import load_dataset
from report.errors import InputError
from report.settings import DataSettings
from tests.truth import INPUTS


def awkward(name, **settings):
    return load_dataset(INPUTS / "awkward" / name, DataSettings(file="", **settings))


@pytest.mark.parametrize(
    ("name", "rows", "terms", "objective"),
    [
        ("remarks.csv", 60, 4, 25.002844),
        ("pounds.csv", 240, 3, 149.450922),
        ("region-na.csv", 60, 6, 24.542337),
        ("dipstick.csv", 60, 7, 23.546491),
        ("accounting-zero.csv", 60, 5, 24.070908),
        ("genotype.csv", 60, 6, 24.451620),
        ("korean-words.csv", 60, 6, 23.795789),
        ("contact.csv", 60, 5, 24.909893),
        ("sample-code.csv", 60, 4, 25.002844),
        ("max-min-rows.csv", 60, 4, 25.002844),
        ("numbered-answers.csv", 60, 4, 25.002844),
        ("is-fraud.csv", 60, 4, 25.002844),
    ],
)
def test_the_fit(name, rows, terms, objective):
    data = awkward(name)
    fit = sm.Logit(data.y, sm.add_constant(data.features)).fit(disp=False)
    assert (len(data.y), len(fit.params)) == (rows, terms)
    assert -fit.llf == pytest.approx(objective, abs=1e-6)
    assert data.y[0] == 1


@pytest.mark.parametrize(
    ("name", "message", "fix", "rows"),
    [
        ("none-among-counts.csv", "'none' may mean 0", {"categorical": ("children",)}, 60),
        ("mixed-units.csv", "'용돈': '8000' has no unit", {"features": ("age",)}, 60),
        ("example-sheet.xlsx", "'example' and 'data'", {"sheet": "data"}, 60),
    ],
)
def test_refusals_and_their_fixes(name, message, fix, rows):
    with pytest.raises(InputError, match=message):
        awkward(name, target="outcome")
    assert len(awkward(name, target="outcome", **fix).y) == rows


@pytest.mark.parametrize(
    ("columns", "levels"),
    [
        ({"k": ["NA", "EU", "APAC"]}, ("APAC", "EU", "NA")),
        ({"k": ["+", "++", "-", "±"]}, ("-", "±", "+", "++")),
        ({"k": ["2+", "trace", "–", "1+"]}, ("–", "trace", "1+", "2+")),
        ({"k": ["NA", "EU", "APAC", "Other"]}, ("APAC", "EU", "NA", "Other")),
        ({"k": ["red", "red.", "red", "blue"]}, ("blue", "red")),
        ({"k": ["B", "b"]}, ("B", "b")),
        ({"k": ["Bb", "bb", "BB", "untyped", "Untyped"]}, ("BB", "Bb", "bb", "Untyped")),
        ({"k": ["aa", "AA", "bb"]}, ("aa", "bb")),
        ({"store_id": [17, 4, 230]}, ("4", "17", "230")),
        ({"zip": ["02139", "10001"]}, ("02139", "10001")),
        ({"노선번호": [701, 15]}, ("15", "701")),
        ({"wave": ["2024-03", "2023-09"]}, ("2023-09", "2024-03")),
        ({"wave": [20240105, 20231231]}, ("20231231", "20240105")),
        ({"contact": ["cellular", "telephone"]}, ("cellular", "telephone")),
    ],
)
@pytest.mark.parametrize("listed", [False, True])
def test_levels(load, columns, levels, listed):
    data = load(columns, features=("x", *columns) if listed else None)
    (column,) = data.encoded
    assert ((column.reference, *column.levels), len(data.y)) == (levels, 40)


@pytest.mark.parametrize(
    "columns",
    [
        {"k": ["NA", "EU", "US", "EU"], "z": ["NA", 1.5, 2.5, 3.5]},
        {"k": ["NA", "YES", "NO", "NO"]},
        {"k": ["NA", "M", "F", "F"]},
        {"k": ["NA", "red", "blue", "red"]},
        {"k": ["None", 34, 51, 27]},
        {"k": ["None", 0, 1, 2]},
        {"k": ["-", 0, 1, 2]},
        {"k": ["-", 3.5, 1.2, 2]},
        {"k": ["-   ", "34  ", "51  ", "27  "]},
        {"k": ["-", "red", "blue", "red"]},
        {"k": ["-", "A+", "B+", "A-"]},
    ],
)
def test_ordinary_markers_stay_missing(load, columns):
    data = load(columns)
    assert (len(data.y), data.markers) == (30, ())


@pytest.mark.parametrize(
    "cells", [[" -   ", " 560 ", " 75 "], ["$ -", "$560", "$75"], [" - ", " 560 ", " 1,200 "]]
)
def test_an_accounting_dash_is_zero(load, cells):
    data = load({"k": cells})
    assert (data.features[:2, 1].tolist(), data.markers) == ([0, 560], (("k", "-", "0"),))


@pytest.mark.parametrize(
    "cells", [["None", 1, 2, 3], ["none", 0, 1, 2], ["-", 1, 2, 5], ["-", "1,250", 75, 3]]
)
def test_a_marker_that_may_be_zero_is_refused_until_it_is_listed(load, cells):
    with pytest.raises(InputError, match=f"line 2, column 'k': '{cells[0]}' may mean 0"):
        load({"k": cells})
    assert len(load({"k": cells}, missing=(cells[0],)).y) == 30


def test_case_splits_neither_an_answer_nor_a_class(load):
    assert load({"k": ["yes", "Yes"]}).names == ("x",)
    with pytest.raises(InputError, match="has only"):
        load({"y": ["Sold", "sold"]})


def test_a_number_without_the_unit(load):
    assert load({"k": ["72kg", "65", "80kg"]}).features[:2, 1].tolist() == [72, 65]
    with pytest.raises(InputError, match=r"'1\.7' has no unit"):
        load({"k": ["172cm", "1.7", "180cm"]})


@pytest.mark.parametrize(
    ("name", "distinct", "kept"),
    [("Sample code number", 37, False), ("상품코드", 40, False), ("code", 20, True),
     ("salary", 40, True), ("lines of code", 40, True)],
)  # fmt: skip
def test_a_code_is_an_identifier_only_if_nearly_all_differ(load, name, distinct, kept):
    cells = np.random.default_rng(0).choice(10**7, distinct, replace=False)
    assert (name in load({name: cells}).names) == kept


@pytest.mark.parametrize(
    ("heading", "positive", "negative"),
    [
        ("q", "1) Yes", "2) No"),
        ("q", "① 있다", "② 없다"),
        ("q", "1=가입", "2=미가입"),
        ("is_fraud", "Fraudulent", "Legitimate"),
        ("hasRelapsed", "Relapse", "Stable"),
        ("cancel_flag", "Cancelled", "Kept"),
        ("대출 연체 여부", "1. 연체", "2. 완납"),
        ("최종 불합격 여부", "불합격", "합격"),
        ("health", "sick", "healthy"),
        ("disease", "relapse", "disease-free"),
        ("pass_fail", "pass", "fail"),
    ],
)
def test_the_positive_class(load, heading, positive, negative):
    assert load({heading: [negative, positive]}, target=heading).classes[1] == positive


def with_footer(folder, footer):
    frame = pd.read_csv(INPUTS / "clean.csv")
    pd.concat([frame, footer(frame)]).to_csv(folder / "t.csv")
    return load_dataset(folder / "t.csv", DataSettings(file=""))


@pytest.mark.parametrize(
    "labels",
    [{}, {"std": "SD", "50%": "Median"}, {"std": "표준편차", "min": "최소", "max": "최댓값"}],
)
def test_statistics_below_the_table_are_no_rows(tmp_path, labels):
    data = with_footer(tmp_path, lambda frame: frame.describe().round(2).rename(index=labels))
    assert (data.rows_read, len(data.y)) == (60, 60)


@pytest.mark.parametrize("name", ["Max", "Min", "SD"])
def test_a_last_row_may_be_a_person(tmp_path, name):
    people = [f"Ula {at}x" for at in range(59)]
    pd.read_csv(INPUTS / "clean.csv").set_axis([*people, name]).to_csv(tmp_path / "t.csv")
    assert len(load_dataset(tmp_path / "t.csv", DataSettings(file="")).y) == 60


def test_a_scale_may_end_in_words_but_one_word_among_numbers_is_asked_about(load):
    assert len(load({"k": [9, 10, "J", "Q", "K"]}).encoded[0].levels) == 4
    with pytest.raises(InputError, match=r"""--set 'data.missing=\["absent"\]'"""):
        load({"k": [7, 9, 10, "absent"]})


def test_people_may_be_numbered_with_a_letter(load):
    assert load({"subject": [*range(100, 138), "207a", "207b"]}).names == ("x",)
