"""Dependence, separation and uniqueness, against known answers and plain linear programs."""

from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog

from solvers.existence import find_dependence, find_separation, lasso_is_unique
from solvers.optimum import fit

pytestmark = pytest.mark.filterwarnings("error")


def design(features):
    features = np.asarray(features, dtype=float).reshape(len(features), -1)
    spread = features.std(axis=0)
    scaled = (features - features.mean(axis=0)) / np.where(spread > 0, spread, 1)
    return np.c_[np.ones(len(features)), scaled]


def sample(name):
    table = np.loadtxt(Path(__file__).parents[1] / f"inputs/{name}.csv", delimiter=",", skiprows=1)
    return design(table[:, :-1]), table[:, -1]


def noise(rows, width, seed=0):
    random = np.random.default_rng(seed)
    features = random.standard_normal((rows, width))
    return features, 1.0 * (features[:, 0] + random.logistic(size=rows) > 0)


def checked_dependence(X):
    found = find_dependence(X)
    assert np.linalg.norm(found.direction) == pytest.approx(1)
    assert np.abs(X @ found.direction).max() < 1e-6
    return found.rank, found.columns


def checked_separation(X, y):
    found = find_separation(X, y)
    if found:
        margins = (2 * y - 1) * (X @ found.direction)
        assert margins.min() > (0 if found.complete else -1e-12)
        assert found.separated_rows == np.count_nonzero(margins > 1e-12) > 0
        assert found.complete == (found.separated_rows == len(y))
        assert set(np.flatnonzero(found.direction)) - {0} == set(found.columns)
    return found and (found.complete, found.columns)


def test_samples():
    assert find_dependence(sample("clean")[0]) is None
    assert checked_dependence(sample("collinear")[0]) == (4, (1, 3, 4))
    assert checked_separation(*sample("clean")) is None
    assert checked_separation(*sample("collinear")) is None
    assert checked_separation(*sample("separated")) == (True, (1,))
    assert checked_separation(*sample("separated-on-a-tie")) == (False, (1,))


@pytest.mark.parametrize("rows", [30, 50_000])
@pytest.mark.parametrize("offset", [0, 1e3, 1e6, 1e8])
def test_a_rounded_sum_is_dependent(rows, offset):
    features = noise(rows, 6)[0] + offset
    features[:, 4] = features[:, 0] + features[:, 2]
    assert checked_dependence(design(features)) == (6, (1, 3, 5))


def test_a_small_term_of_a_sum_takes_part_and_a_near_copy_does_not():
    features = noise(500, 5)[0]
    features[:, 2] = 1e6 * features[:, 0] + features[:, 1]
    assert checked_dependence(design(features)) == (5, (1, 2, 3))
    features = noise(500, 5)[0]
    features[:, 1] = features[:, 0] + 1e-3 * features[:, 1]
    assert find_dependence(design(features)) is None
    features[:, 4] = features[:, 3]
    assert checked_dependence(design(features)) == (5, (4, 5))


def test_the_intercept_takes_part_only_when_it_does():
    dummies = np.eye(3)[np.arange(60) % 3]
    assert checked_dependence(design(dummies)) == (3, (1, 2, 3))
    assert checked_dependence(np.c_[np.ones(60), dummies]) == (3, (0, 1, 2, 3))
    assert checked_dependence(np.c_[design(dummies[:, 0]), np.zeros(60)]) == (2, (2,))


def test_more_columns_than_rows():
    features, y = noise(40, 100)
    assert checked_dependence(design(features)) == (40, tuple(range(1, 101)))
    complete, columns = checked_separation(design(features), y)
    assert complete and len(columns) < 20


@pytest.mark.parametrize("rotated", [False, True])
@pytest.mark.parametrize("rows", [8, 20_000])
@pytest.mark.parametrize(("gap", "complete"), [(1e-6, True), (0, False), (-1e-6, None)])
def test_a_hair_decides(gap, complete, rows, rotated):
    features = noise(rows, 2)[0]
    features[:, 0] += 0.01 * np.sign(features[:, 0])
    features[:4] = [[gap, -5], [0, -5], [gap, 5], [0, 5]]
    y = np.r_[1.0, 0, 1, 0, features[4:, 0] > 0]
    found = checked_separation(design(features @ [[1, 1], [-1, 2]] if rotated else features), y)
    assert found == (None if complete is None else (complete, (1, 2) if rotated else (1,)))


def test_a_rare_indicator_separates_only_if_its_rows_agree():
    features, y = noise(50_000, 6)
    features[:, 3] = 0
    features[np.flatnonzero(y)[[5, 777, 9001]], 3] = 1
    assert checked_separation(design(features), y) == (False, (4,))
    assert find_separation(design(features), y).separated_rows == 3
    features[np.flatnonzero(y == 0)[4242], 3] = 1
    assert checked_separation(design(features), y) is None


def test_a_reference_level_of_one_class_names_the_other_levels():
    features, y = noise(3000, 5)
    level = np.arange(3000) % 3 + 1
    level[np.flatnonzero(y)[:4]] = 0
    features[:, 1:4] = np.eye(4)[level, 1:]
    assert checked_separation(design(features), y) == (False, (2, 3, 4))


def test_complete_separation_outranks_a_column_that_only_ties():
    features = noise(5000, 30)[0]
    y = 1.0 * (features[:, 4] - features[:, 17] > 0.3)
    features[:, 0] = y * (np.arange(5000) < 20)
    assert checked_separation(design(features), y) == (True, (5, 18))


def test_rounding_noise_separates_nothing():
    for seed in range(40):
        features, y = noise(7, 2, seed)
        expected = find_separation(design(features), y)
        features += 1e7
        found = find_separation(design(np.c_[features, features.sum(axis=1)]), y)
        assert (found is None) == (expected is None)


def separable_rows(X, y):
    """The most rows that one direction can make positive: max Σt with 0 ≤ t ≤ min(1, margin)."""
    rows, width = X.shape
    return round(
        -linprog(
            np.r_[np.zeros(width), -np.ones(rows)],
            A_ub=np.c_[X * (1 - 2 * y)[:, None], np.eye(rows)],
            b_ub=np.zeros(rows),
            bounds=[(None, None)] * width + [(0, 1)] * rows,
        ).fun
    )


def small_integer_tables(count, most_rows):
    """Few distinct values make ties, copies and dependence common."""
    random = np.random.default_rng(1)
    for _ in range(count):
        rows, width = random.integers(4, most_rows), random.integers(1, 7)
        features = random.integers(0, random.integers(2, 4), (rows, width))
        signal = features @ random.integers(-2, 3, width)
        y = 1.0 * (signal + random.choice([0.1, 0.5, 2]) * random.normal(size=rows) > signal[0])
        if 0 < y.sum() < rows:
            yield features, y


@pytest.mark.parametrize(("count", "most_rows"), [(300, 20), (60, 500)])
def test_separation_and_fit_agree_with_a_linear_program(count, most_rows):
    verdicts = set()
    for features, y in small_integer_tables(count, most_rows):
        whole = np.c_[np.ones(len(y)), features]
        expected = separable_rows(whole, y)
        found = checked_separation(design(features), y)
        assert (found is None) == (expected == 0) == fit(features, y).converged
        if found:
            assert found[0] == (expected == len(y))
            for column in found[1]:
                others = [0, *(other for other in found[1] if other != column)]
                assert separable_rows(whole[:, others], y) < (len(y) if found[0] else 1)
        verdicts.add(found and found[0])
    assert verdicts >= {None, False}


def lasso(X, y, l1, penalised):
    found = fit(X[:, 1:], y, l1, penalise_intercept=penalised, tol=1e-15)
    assert found.converged
    return np.r_[found.intercept, found.coef]


def spread_of_optima(X, beta, penalised):
    """How far a generic linear form varies over all β with the same Xβ and no greater L1 norm."""
    mask = np.r_[penalised, np.ones(len(beta) - 1)]
    form = np.random.default_rng(0).standard_normal(len(beta))
    limits = {"A_ub": [np.r_[mask, mask]], "b_ub": [mask @ np.abs(beta) + 1e-12]}
    limits |= {"A_eq": np.c_[X, -X], "b_eq": X @ beta}
    return -sum(linprog(sign * np.r_[form, -form], **limits).fun for sign in (1, -1))


@pytest.mark.parametrize("penalised", [False, True])
def test_uniqueness_agrees_with_a_linear_program(penalised):
    problems = [(design(features), y, 0.4) for features, y in small_integer_tables(150, 8)]
    problems += [(*sample("collinear"), l1) for l1 in (0.01, 0.3, 1, 3, 100)]
    verdicts = set()
    for X, y, l1 in problems:
        beta = lasso(X, y, l1, penalised)
        unique = lasso_is_unique(X, y, beta, l1, penalised)
        assert unique == (spread_of_optima(X, beta, penalised) < 1e-6)
        verdicts.add(unique)
    assert verdicts == {True, False}


@pytest.mark.parametrize(("copied", "unique"), [(0, False), (2, True)])
def test_a_copy_matters_only_if_its_column_is_active(copied, unique):
    features, y = noise(300, 3)
    X = design(np.c_[features, features[:, copied]])
    assert lasso_is_unique(X, y, lasso(X, y, 25, False), 25, False) is unique


def test_copies_that_just_reach_the_bound_leave_zero_unique():
    features, y = noise(300, 1)
    X = design(np.c_[features, features])
    beta = np.array([np.log(y.mean() / (1 - y.mean())), 0, 0])
    assert lasso_is_unique(X, y, beta, abs(X[:, 1] @ y), False)
