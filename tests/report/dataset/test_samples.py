from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from report.dataset import LeftOut, load_dataset
from report.errors import InputError
from report.settings import DataSettings

INPUTS = Path(__file__).parents[2] / "inputs"
KOREAN = ("same-korean-excel.csv", "same-workbook.xlsx")
COEFFICIENTS = [-3.3601472, 0.10383588, -0.75043775, 0.00040443684]


def sample(name):
    target = "outcome" if "target-first" in name else None
    return load_dataset(INPUTS / name, DataSettings(file="", target=target))


@pytest.mark.parametrize("name", ["clean.csv", *sorted(p.name for p in INPUTS.glob("same-*"))])
def test_every_saved_form_gives_the_same_fit(name):
    data = sample(name)
    assert data.features.shape == (60, 3)
    fit = sm.Logit(data.y, sm.add_constant(data.features)).fit(disp=False)
    np.testing.assert_allclose(fit.params, COEFFICIENTS, rtol=1e-7)


@pytest.mark.parametrize("name", KOREAN)
def test_korean_names_are_intact(name):
    data = sample(name)
    assert data.names == ("나이", "똠양꿍 섭취량", "소득")
    assert (data.target, data.classes) == ("결과", ("음성", "양성"))


def test_markup_is_kept_letter_for_letter():
    names = ("<b>age</b> | $x_1$", r"{{ 7*7 }} 50% \dose", "=1+1")
    assert sample("same-markup-headers.csv").names == names


def test_what_is_left_out_is_named_but_not_shown():
    data = sample("same-id-and-constant.csv")
    expected = LeftOut("#1", "index"), LeftOut("name", "identifier"), LeftOut("site", "constant")
    assert data.left_out == expected
    assert "subject" not in repr(data)


def test_incomplete_rows_are_counted():
    data = sample("same-incomplete-rows.csv")
    assert (data.rows_read, data.missing) == (63, (("dose", 2), ("outcome", 1)))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("error-typo.csv", r"^error-typo\.csv, line 19, column 'dose': '4\.5o'"),
        ("error-stray-label.csv", r"column 'outcome'.*first on line \d+"),
        ("error-one-class.csv", "column 'outcome'.*only '1'"),
    ],
)
def test_errors_name_the_cause(name, message):
    with pytest.raises(InputError, match=message):
        sample(name)


def test_parquet_from_pandas(tmp_path):
    frame = pd.read_csv(INPUTS / "clean.csv")
    frame.insert(0, "seen", pd.date_range("2024-01-01", periods=60))
    frame.insert(1, "tags", [[at] for at in range(60)])
    frame.insert(2, "arm", pd.Categorical(["a", "b", None] * 20))
    frame = frame.astype({"outcome": bool, "age": "Int64"}).sample(frac=1, random_state=0)
    frame.to_parquet(tmp_path / "t.parquet", index=True)
    data = load_dataset(tmp_path / "t.parquet", DataSettings(file=""))
    frame = frame.dropna()
    assert data.names == ("arm=b", "age", "dose", "income")
    assert [item.reason for item in data.left_out] == ["index", "date", "identifier"]
    np.testing.assert_array_equal(data.features[:, 1:], frame[["age", "dose", "income"]])
    np.testing.assert_array_equal(data.y, frame["outcome"])


@settings(
    derandomize=True, max_examples=300, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    st.sampled_from(["same-id-and-constant.csv", "separated.csv", "same-semicolon.csv", *KOREAN]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), st.binary(max_size=3)), max_size=4),
)
def test_damage_gives_sound_data_or_an_input_error(tmp_path, name, edits):
    content = bytearray((INPUTS / name).read_bytes())
    for place, length, replacement in edits:
        start = int(place * len(content))
        content[start : start + length] = replacement
    (tmp_path / name).write_bytes(content)
    try:
        data = load_dataset(tmp_path / name, DataSettings(file=""))
    except InputError as error:
        assert str(error).startswith(name)
    else:
        assert np.isfinite(data.features).all() and np.ptp(data.features, axis=0).all()
        assert set(data.y) == {0, 1}
