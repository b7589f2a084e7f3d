import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from report.reading import parse_number
from report.reading.numbers import parse_plain


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        (" 1,234.5 ", ".", 1234.5), ("1.234,5", ",", 1234.5), ("1\xa0234,5", ",", 1234.5),
        ("1'234", ".", 1234), ("12,34,567", ".", 1234567), ("12.5 %", ".", 12.5),
        ("−3", ".", -3), ("(1,200)", ".", -1200), ("2.50-", ".", -2.5), ("-$5", ".", -5),
        ("₩1,000", ".", 1000), ("1,000원", ".", 1000), ("２．７", ".", 2.7), ("1E-3", ".", 0.001),
        (".5", ".", 0.5), ("72kg", ".", 72),
    ],
)  # fmt: skip
def test_numbers_as_people_write_them(text, decimal, value):
    assert parse_number(text, decimal) == value


@pytest.mark.parametrize(
    "text",
    ["", "4.5o", "1,23", "0,123", "1.2.3", "1_000", "nan", "inf", "1e999", "10²", "①", "--1",
     "1 2", "0x10", "3-", "2024-01-02", "%", "."],
)  # fmt: skip
def test_what_is_no_number(text):
    assert parse_number(text) is None


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("0123456789.,-+e ", max_size=7), st.sampled_from(".,"))
def test_a_column_never_reads_differently_from_its_cells(text, decimal):
    (value,) = parse_plain(pa.chunked_array([[text]]), decimal)
    assert not np.isfinite(value) or value == parse_number(text, decimal)
