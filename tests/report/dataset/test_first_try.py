"""Sparse columns and repeated indicators, which ordinary tables have."""

from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from report.dataset import LeftOut, load_dataset
from report.dataset.pruning import repeated_indicators
from report.errors import InputError
from report.settings import DataSettings

AWKWARD = Path(__file__).parents[2] / "inputs" / "awkward"


@pytest.mark.parametrize(
    ("file", "terms", "objective", "reason"),
    [
        ("sparse-column.csv", 4, 25.002844, "sparse"),
        ("repeated-indicators.csv", 7, 23.630263, "repeated"),
    ],
)
def test_the_table_has_its_optimum(file, terms, objective, reason):
    data = load_dataset(AWKWARD / file, DataSettings(file=""))
    assert data.features.shape == (60, terms - 1)
    assert {item.reason for item in data.left_out} == {reason}
    fit = sm.Logit(data.y, sm.add_constant(data.features)).fit(disp=0)
    assert -fit.llf == pytest.approx(objective, abs=1e-6)


GAPPY = {"a": [2, 7, "", "", 5], "b": ["", "", 3, 8, 1, 6, 4, 2, 9, 5]}


def test_only_as_many_sparse_columns_go_as_must(load):
    data = load(GAPPY)
    assert (data.left_out, len(data.y)) == ((LeftOut("a", "sparse"),), 32)


def test_a_listed_column_stays_however_sparse(load):
    data = load(GAPPY, features=("a", "b"))
    assert (data.names, len(data.y)) == (("a", "b"), 16)


def test_listed_columns_that_share_no_row_are_refused(load):
    with pytest.raises(InputError, match="has a missing cell"):
        load({"a": [2, 7, "", ""], "b": ["", "", 3, 8]}, features=("a", "b"))


def test_the_opposite_of_an_indicator_repeats_it(load):
    data = load({"phone": ["Yes", "Yes", "No"], "lines": ["few", "many", "no phone"]})
    assert data.left_out == (LeftOut("lines=no phone", "repeated"),)


def test_numbers_that_repeat_are_kept(load):
    assert load({"a": [0, 1, 1], "b": [0, 1, 1]}).names == ("x", "a", "b")


@pytest.mark.parametrize("seed", range(20))
def test_what_is_kept_has_the_rank_of_the_whole(seed):
    rng = np.random.default_rng(seed)
    patterns = rng.integers(0, 2, (rng.integers(2, 12), 9))
    matrix = patterns[rng.integers(0, len(patterns), 50)].astype(float)
    whole = np.column_stack([np.ones(50), matrix])
    kept = np.delete(whole, [at + 1 for at in repeated_indicators(matrix, list(range(9)))], axis=1)
    assert kept.shape[1] == np.linalg.matrix_rank(kept) == np.linalg.matrix_rank(whole)


def test_one_row_in_many_tells_two_indicators_apart():
    matrix = np.repeat(np.arange(100_000)[:, None] % 7 == 0, 3, axis=1).astype(float)
    matrix[1, 1] = 1
    assert repeated_indicators(matrix, [0, 1, 2]) == [2]
