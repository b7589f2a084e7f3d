import json
from collections import Counter

import numpy as np
import pytest

from report.commands.summary import describe
from report.dataset import Encoding, LeftOut, RareLevels
from report.errors import InputError
from tests.running import page_text, write


def remarks(count):
    return [f"(secret {at}x)" for at in range(count)]


def column(*special, common=("a", "b"), rows=40):
    return [*special, *common * rows][:rows]


def test_a_few_rare_rows_are_left_out(load):
    data = load({"k": column(*remarks(9))})
    assert (len(data.y), data.rare_rows, data.rare) == (31, 9, (RareLevels("k", 9),))
    assert (data.names, data.missing) == (("x", "k=b"), (("k", 9),))


def test_ten_rare_rows_are_one_level_and_never_the_reference(load):
    data = load({"k": column(*remarks(5) * 2)})
    assert data.encoded == (Encoding("k", "a", ("b", "(other)")),)
    assert data.features[:, 2].tolist() == [1] * 10 + [0] * 30
    assert data.rare == (RareLevels("k", 5, "k=(other)"),)


def test_a_real_level_called_other_stays_apart(load):
    data = load({"k": column(*remarks(10), common=("(a)", "(other)"))})
    assert data.features[:, 1:].sum(axis=0).tolist() == [15, 10]


@pytest.mark.parametrize("usual", ["fine", ""])
def test_a_column_of_remarks_costs_no_rows(load, usual):
    data = load({"k": column(*remarks(2), "", common=(usual,))})
    assert (len(data.y), data.left_out) == (40, (LeftOut("k", "rare"),))


def test_levels_are_counted_on_the_rows_that_stay(load):
    columns = {"j": column("once"), "k": column(*["thrice"] * 3), "m": column("a", "a", *"ccc")}
    data = load(columns)
    assert (len(data.y), [e.levels for e in data.encoded]) == (35, [("b",)] * 3)


def test_categorical_keeps_every_level(load):
    data = load({"k": column("c")}, categorical=("k",))
    assert (len(data.y), data.names) == (40, ("x", "k=b", "k=c"))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("k", ["김민수", "이서연", "박지훈"]),
        ("k", ["P001", "P002", "P003"]),
        ("k", ["Ann Lee", "Yusuf Demir", "John Ray"]),
        ("k", ["Dr Oz", "Dr Ng", "Dr Ba"]),
        ("k", [20240117, 20240563, 20249981]),
        ("Full Name", ["Ula", "Odo", "Ivo"]),
        ("담당 교수", ["Ula", "Odo", "Ivo"]),
        ("doctor_id", [412, 77, 530]),
        ("생년월일", [990105, 870312, 911130]),
    ],
)
def test_people_are_fitted_as_numbered_levels(load, name, cells):
    for features in None, ("x", name):
        data = load({name: cells}, features=features)
        assert (data.encoded, data.numbered) == ((Encoding(name, "1", ("2", "3")),), (name,))
    shown = load({name: cells}, categorical=(name,))
    assert {shown.encoded[0].reference, *shown.encoded[0].levels} == set(map(str, cells))
    np.testing.assert_array_equal(shown.features, data.features)


def test_a_class_needs_three_usable_rows_unless_they_are_public(load):
    columns = {"k": column("once"), "y": column(1, 1, 1, common=(0,))}
    with pytest.raises(InputError, match=r"'y' is '1' in only 2 of the 39.*public = true"):
        load(columns)
    assert load(columns, public=True).y.sum() == 2


@pytest.mark.parametrize("seed", range(40))
def test_no_printed_level_is_rare_and_every_row_is_accounted_for(load, seed):
    rng = np.random.default_rng(seed)
    columns = {}
    for name in "jkm":
        cells = [f"{name}{level}" for level in rng.geometric(rng.uniform(0.15, 0.95), 90)]
        columns[name] = np.where(rng.random(90) < 0.03, "", cells)
    data = load({"x": np.arange(90) + 0.5, **columns}, rows=90)
    used = data.features[:, 0].astype(int)
    for encoding in data.encoded:
        counts = Counter(columns[encoding.column][used])
        printed = {encoding.reference, *encoding.levels} - {"(other)"}
        assert printed == {level for level in counts if counts[level] >= 3}
        pooled = sum(count for count in counts.values() if count < 3)
        assert pooled >= 10 if "(other)" in encoding.levels else pooled == 0
    blank = np.any([columns[encoding.column] == "" for encoding in data.encoded], axis=0)
    assert len(used) + blank.sum() + data.rare_rows == 90


@pytest.mark.parametrize(
    ("language", "said"),
    [("en", ["includes 2 rows", "covers 10 rows", "shown as numbers"]),
     ("ko", ["이 가운데 2개 행", "10개 행이 여기에", "번호로"])],
)  # fmt: skip
def test_the_report_and_the_terminal_count_what_they_hide(built, tmp_path, language, said):
    rng = np.random.default_rng(0)
    columns = {
        "club": column(*remarks(2), common=("NA", "EU"), rows=80),
        "job": column(*remarks(12), common="abc", rows=80),
        "teacher": rng.choice(["Secreta", "Secreto"], 80),
        "y": rng.integers(0, 2, 80),
    }
    rows = [columns, *zip(*columns.values(), strict=True)]
    write(tmp_path, {"t.csv": "\n".join(",".join(map(str, row)) for row in rows)})
    product = built(tmp_path / "t.csv", language=language, chapters=("data",))
    page = " ".join(page_text(product).replace("\u2060", "").split())
    terminal = "\n".join(describe(product.results))
    assert "secret" not in (page + terminal + json.dumps(product.results)).lower()
    assert [words for words in said if words not in page] == []
    for words in "in club: 2.", "10 levels", "teacher may be people", "'NA' in club":
        assert words in terminal
