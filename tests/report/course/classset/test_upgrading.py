"""A class set outlives new settings, new templates and a new way to read tables."""

import shutil
from dataclasses import fields, replace

import msgspec
import numpy as np
import pytest

from report.course.classset import format1
from report.course.classset.history import continue_class
from report.course.classset.key import read_keys
from report.course.classset.recipe import ingredients, recipe_of
from report.course.classset.stored_table import TABLE, current_table, stored_table
from report.course.classset.wording import wording_digests
from report.dataset import load_dataset
from report.errors import InputError
from report.settings import ProblemSettings
from report.settings.lab import open_lab
from report.settings.locations import BUNDLED_LAB
from tests.report.course.classset.support import make_class, snapshot
from tests.running import write
from tests.truth import ROOT

FROZEN = ROOT / "tests" / "format1"
READER = "report.course.classset.stored_table.load_dataset"


def refusing(*_):
    raise InputError("table.csv: a cell is ambiguous.")


def edited_lab(folder, file, old, new):
    lab = shutil.copytree(FROZEN / "lab", folder / "lab")
    (lab / file).write_text((lab / file).read_text("utf-8").replace(old, new, 1), "utf-8")
    return open_lab(lab)


@pytest.mark.parametrize(
    ("shape", "named"), [(dict, "problem B"), (format1.ingredients, "[solver]")]
)
def test_a_later_setting_counts_only_once_it_is_chosen(monkeypatch, shape, named):
    lab = open_lab(FROZEN / "lab")
    dataset, settings = load_dataset(lab.table, lab.settings.data), lab.settings

    def recipe_with(momentum):
        def later(given):
            tree = msgspec.to_builtins(given)
            if isinstance(given, ProblemSettings):
                return tree | {"momentum": 0.9}
            if given is settings:
                tree["problems"]["B"]["momentum"] = momentum
            return tree | {"later": {"weights": "equal"}}

        monkeypatch.setattr("report.course.classset.recipe.to_builtins", later)
        return recipe_of(shape(ingredients(dataset, settings)))

    today = recipe_of(shape(ingredients(dataset, settings)))
    assert recipe_with(0.9) == today
    assert [name for name, part in recipe_with(0.5).items() if part != today[name]] == [named]


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [("seed = 3", "", "model.seed"), ("iterations = 30", "iterations = 31", r"\[solver\]")],
)
def test_an_old_set_still_notices_a_changed_setting(tmp_path, old, new, named):
    lab = edited_lab(tmp_path, "lab.toml", old, new)
    with pytest.raises(InputError, match=f"^{named} changed"):
        continue_class(FROZEN / "class", read_keys(FROZEN / "class/keys"), lab)


@pytest.mark.parametrize(
    ("file", "old", "new", "same"),
    [
        ("lab.toml", ', "pitfalls"', "", True),
        ("lab.toml", "회귀 실습", "회귀 과제", False),
        ("lab.toml", 'language = "ko"', 'language = "en"', False),
        ("templates/ko/b.md", "함께", "따로", False),
    ],
)
def test_an_old_set_is_set_again_only_for_a_change_of_ones_own(tmp_path, file, old, new, same):
    written = read_keys(FROZEN / "class/keys")["001"].wording
    assert (written in wording_digests(edited_lab(tmp_path, file, old, new))) == same


def test_the_stored_table_is_the_table(tmp_path):
    lab = open_lab(FROZEN / "reread/table.csv")
    table = current_table(lab, None)
    (tmp_path / TABLE).write_bytes(table.encode())
    back = stored_table(tmp_path).dataset
    assert back.encoded
    for field in fields(back):
        np.testing.assert_equal(getattr(back, field.name), getattr(table.dataset, field.name))


def test_a_new_set_needs_no_reader_and_takes_a_table_saved_again(class_set, tmp_path, monkeypatch):
    lab, keys = shutil.copytree(BUNDLED_LAB.parent, tmp_path / "lab"), read_keys(class_set / "keys")
    with monkeypatch.context() as patch:
        patch.setattr(READER, refusing)
        assert len(continue_class(class_set, keys, open_lab(lab))[0].dataset.y) == 768
    table = lab / "diabetes2.csv"
    table.write_bytes(table.read_bytes().replace(b"6,148", b"6.0,148", 1))
    assert continue_class(class_set, keys, open_lab(lab))[1:] == (3, keys["007"].recipe)


@pytest.mark.parametrize(
    ("reader", "reason"), [(load_dataset, "New terms: 'region=NA'"), (refusing, "ambiguous")]
)
def test_an_old_set_that_is_read_differently_takes_nobody(
    tmp_path, monkeypatch, capsys, reader, reason
):
    out = shutil.copytree(FROZEN / "reread", tmp_path / "class")
    monkeypatch.setattr(READER, reader)
    assert make_class(out, {"003": ""}, out / "table.csv") == 2
    said = capsys.readouterr().err
    assert reason in said
    assert "reads it differently" in said
    assert snapshot(out) == snapshot(FROZEN / "reread")


def test_the_folds_are_no_setting_of_a_class_set():
    lab = open_lab(FROZEN / "lab")
    model = msgspec.structs.replace(lab.settings.model, folds=7)
    lab = replace(lab, settings=msgspec.structs.replace(lab.settings, model=model))
    keys = read_keys(FROZEN / "class/keys")
    assert continue_class(FROZEN / "class", keys, lab)[2] == keys["001"].recipe


def test_a_key_of_a_later_format_is_refused(tmp_path):
    write(tmp_path, {"007/results.json": '{"format": 1, "variant": {"format": 99}}'})
    with pytest.raises(InputError, match=r"format 99.*Upgrade"):
        read_keys(tmp_path)
