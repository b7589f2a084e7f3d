import numpy as np
import pytest

from report.dataset import Encoding, LeftOut, terms
from report.errors import InputError

DAYS = np.arange(1, 13)
SHUFFLED = np.random.default_rng(0).permutation(40)
DISTINCT = np.random.default_rng(1).choice(9000, 40, replace=False)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("Unnamed: 0", DISTINCT, "index"),
        ("번호", [*range(1, 21)], "index"),
        ("k", SHUFFLED, "index"),
        ("k", range(1001, 1041), "identifier"),
        ("학번", DISTINCT, "identifier"),
        ("patientID", [11, 12, 13, "13B"], "identifier"),
        ("k", 20240000 + DISTINCT, "identifier"),
        ("k", [f"010{n:04}{n:04}" for n in DISTINCT], "identifier"),
        ("k", ["010-1234-5678", "010-2222-3333"], "identifier"),
        ("k", ["a@example.org", "b@example.org"], "identifier"),
        ("학번", [20240001, 20240002], "identifier"),
        ("phone", [1012345678, 1099998888], "identifier"),
        ("store_id", DISTINCT, "identifier"),
        ("k", [f"Ula {letter}" for letter in "abcdefghijklmnopqrst"], "identifier"),
        ("k", [*[f"2024-01-{day:02}" for day in DAYS], "2024-02-11 09:30", "unclear"], "date"),
        ("k", [f"{day}/1/24" for day in DAYS], "date"),
        ("k", [f"2024. 1. {day}." for day in DAYS], "date"),
        ("k", [f"2024년 2월 {day}일" for day in DAYS], "date"),
        ("k", [f"Jan {day}, 2024" for day in DAYS], "date"),
        ("k", 20240100 + DAYS, "date"),
        ("생년월일", 990100 + DAYS, "date"),
        ("k", ["Seoul", " Seoul", ""], "constant"),
        ("k", ["", "NA"], "empty"),
    ],
)
def test_left_out(load, name, cells, reason):
    data = load({name: cells})
    assert (data.left_out, len(data.y)) == ((LeftOut(name, reason),), 40)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("income", 30_000_000 + 7919 * DISTINCT),
        ("income", np.sort(DISTINCT)),
        ("year", range(1981, 2021)),
        ("석차", SHUFFLED + 1),
        ("lipid", DISTINCT),
        ("2024", DISTINCT),
        ("No. of visits", [1, 2, 3]),
        ("Number", [3, 5, 4]),
        ("doctor", [0, 4, 2]),
        ("phone", [0, 1, 1]),
        ("years at address", [2, 10, 7]),
    ],
)
def test_measurements_are_kept(load, name, cells):
    assert load({name: cells}).features[:3, 1].tolist() == list(cells)[:3]


@pytest.mark.parametrize(("name", "rows"), [("k", 8), ("hours", 40)])
def test_a_counting_measurement_is_kept(load, name, rows):
    assert load({name: range(1, 41)}, rows).names == ("x", name)


@pytest.mark.parametrize(
    ("cells", "reference", "levels"),
    [
        (["New York", "new  york", "New York", "Bu\u200bsan"], "Busan", ("New York",)),
        (["week 10", "week 2", "week 1"], "week 1", ("week 2", "week 10")),
        (["없음", "있음"], "없음", ("있음",)),
        (["O", "X"], "X", ("O",)),
        (["None", "mild", "severe"], "mild", ("None", "severe")),
        (["NA", "EU", "AS", "AF"], "AF", ("AS", "EU", "NA")),
        (["0", "1", "2", "3+"], "0", ("1", "2", "3+")),
        (["강원도", "전라도", "서울시"], "강원도", ("서울시", "전라도")),
    ],
)
def test_categories(load, cells, reference, levels):
    data = load({"k": cells})
    assert data.encoded == (Encoding("k", reference, levels),)
    assert data.names == ("x", *(f"k={level}" for level in levels))


def test_indicators_of_numeric_codes(load):
    data = load({"k": [10, 2, 1]}, categorical=("K",))
    assert data.names == ("x", "k=2", "k=10")
    assert data.features[:3].tolist() == [[3, 0, 1], [1, 1, 0], [4, 0, 0]]


def test_the_features_setting_overrides_guesses(load):
    data = load({"id": range(40), "z": ["1", "typo"]}, features=("id", "x"))
    assert (data.names, data.left_out) == (("x", "id"), (LeftOut("z", "unselected"),))


@pytest.mark.parametrize(
    ("columns", "options", "values"),
    [
        ({"k": ["1,234", "987"]}, {}, [1234, 987]),
        ({"k": ["1.234", "2"]}, {}, [1.234, 2]),
        ({"k": ["1,234", "987"]}, {"decimal": ","}, [1.234, 987]),
        ({"k": ["1.234", "987"], "z": ["2,5", "3"]}, {"separator": ";"}, [1234, 987]),
        ({"k": ["1,234", "987"], "z": ["2.5", "3"]}, {"separator": "\t"}, [1234, 987]),
        ({"k": ["1.234", "0.987"]}, {"separator": ";"}, [1.234, 0.987]),
        ({"k": ["1.234,5", "7"]}, {"separator": ";"}, [1234.5, 7]),
        ({"k": ["12.5%", "0", "3 %"]}, {}, [12.5, 0]),
        ({"k": ["-99.0", "5", "6", "refused", "7"]}, {"missing": (-99, "Refused")}, [5, 6]),
    ],
)
def test_numbers(load, columns, options, values):
    assert load(columns, **options).features[:2, 1].tolist() == values


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([0, 1, 1, "l"], "line 5, column 'k': 'l' is not a number"),
        (["8,752"] * 39 + ["7,99"], "line 41, column 'k': '7,99'"),
        ([*range(10), *["not taken"] * 30], "line 12, column 'k': 'not taken'"),
        ([f"{100 + n} mmHg" for n in range(40)], "line 2, column 'k': '100 mmHg'"),
        (["8.752", "1.015", "941"], "line 2, column 'k': '8.752' may have a decimal mark"),
        ([1, 2, "-inf"], "line 4, column 'k': '-inf' is infinite"),
        (["12%", "0.3"], "has a unit that other cells lack"),
        (["2kg", "300g"], "'300g' is not in 'kg'"),
    ],
)
def test_bad_columns(load, cells, message):
    with pytest.raises(InputError, match=message):
        load({"k": cells})


def test_an_ambiguous_mark_is_not_guessed(load):
    with pytest.raises(InputError, match=r"line 3, column 'k': '1\.234' may have.*decimal"):
        load({"k": ["987", "1.234"]}, separator=";")


def test_what_only_incomplete_rows_held_is_gone(load):
    columns = {"x": ["", 1, 2, 3, 0], "k": [9, 5, 5, 5, 5], "c": ["a", "b", "c", "b", "c"]}
    data = load(columns, suspect_zeros=("x",))
    assert (data.names, data.left_out) == (("x", "c=c"), (LeftOut("k", "constant"),))
    assert (data.missing, data.zeros) == ((("x", 8),), (("x", 8),))


def test_a_column_that_turns_constant_costs_no_rows(load):
    data = load({"x": ["", 1, 2, 3, 4], "k": [9, "", 5, 5, 5]})
    assert (data.names, len(data.y)) == (("x",), 32)


def test_nothing_to_fit(load):
    with pytest.raises(InputError, match=r"no column is left.*'x' \(constant\)"):
        load({"x": [1]})
    with pytest.raises(InputError, match="no rows of data"):
        load({}, rows=0)


def test_terms_must_differ_and_be_few_enough(load, monkeypatch):
    with pytest.raises(InputError, match="two terms would be named 'k=b'"):
        load({"k": ["a", "b"], "k=b": [1, 2, 3]})
    monkeypatch.setattr(terms, "MAX_TERMS", 2)
    with pytest.raises(InputError, match="3 or more terms is over the limit"):
        load({"k": ["a", "b", "c"]})


def test_a_column_recorded_for_one_class_is_left_out_unless_it_is_named(load):
    data = load({"k": [1, "", 2, ""]})
    assert (len(data.y), data.left_out[0].name, data.left_out[0].reason) == (40, "k", "sparse")
    with pytest.raises(InputError, match=r"every row where 'y' is '1'.*column 'k'"):
        load({"k": [1, "", 2, ""]}, features=("x", "k"))
