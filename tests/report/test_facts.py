"""The types in report/facts, the manual's list of variables and the studies' output agree."""

import re
from dataclasses import fields
from typing import get_args, get_origin, get_type_hints, is_typeddict

import msgspec
import numpy as np
import pytest

from report.dataset import load_dataset
from report.facts import STUDIES
from report.settings.lab import open_lab
from report.settings.locations import BUNDLED_LAB
from report.studies.experiment import Experiment
from report.studies.session import study
from report.typesetting.variables import Here, report_variables
from tests.running import experiment_on, synthetic, synthetic_classes
from tests.truth import INPUTS, ROOT

VARIABLES = get_type_hints(STUDIES["core"]) | {k: v for k, v in STUDIES.items() if k != "core"}


def documented():
    manual = (ROOT / "docs" / "variables.md").read_text("utf-8")
    return {
        path: set(re.findall(r"`(\w+)`", members))
        for paths, members in re.findall(r"^\| (`.*?) \| (.*) \|$", manual, re.M)
        for path in re.findall(r"`(.*?)`", paths)
    }


def type_at(path):
    def present(kind):
        return get_args(kind)[0] if type(None) in get_args(kind) else kind

    first, *steps = re.findall(r"\w+", path)
    kind = VARIABLES[first]
    for step in steps:
        indexed = get_origin(kind) in (list, dict)
        kind = present(get_args(kind)[-1] if indexed else get_type_hints(kind)[step])
    return kind


def records_in(kinds):
    for kind in kinds:
        if is_typeddict(kind):
            yield kind
        yield from records_in(
            get_type_hints(kind).values() if is_typeddict(kind) else get_args(kind)
        )


def test_the_manual_lists_every_member_and_no_other():
    rows = documented()
    assert rows.pop("words") == set()
    assert rows.pop("here") == {field.name for field in fields(Here)}
    assert rows.pop("report") == set(report_variables(open_lab(BUNDLED_LAB)))
    assert rows == {path: set(get_type_hints(type_at(path))) for path in rows}
    assert set(records_in(VARIABLES.values())) == set(map(type_at, rows))


def types_in(value):
    yield type(value)
    if isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from types_in(inner)


def assert_true_to_type(name, experiment):
    facts = study(name, experiment)["facts"]
    assert set(types_in(facts)) <= {dict, list, str, int, float, bool, type(None)}
    # Converting refuses a member that is missing or of another type, and drops one too many.
    assert msgspec.convert(facts, STUDIES[name]) == facts


@pytest.mark.parametrize("name", STUDIES)
@pytest.mark.parametrize("kind", ["plain", "separated", "collinear", "first week", "classes"])
def test_a_study_gives_what_its_type_says(name, kind):
    features, y = synthetic_classes(60, 2, 3) if kind == "classes" else synthetic(40, 2)
    extra = {"separated": [y], "collinear": [features[:, 0]]}.get(kind, [])
    model = {"folds": 3} | ({"problems": ["A"]} if kind == "first week" else {})
    assert_true_to_type(name, experiment_on(np.column_stack([features, *extra]), y, model=model))


@pytest.mark.parametrize(
    "table",
    ["same-incomplete-rows", "same-id-and-constant", "awkward/region-na", "awkward/dipstick"],
)
def test_so_does_the_description_of_an_untidy_table(table):
    lab = open_lab(INPUTS / f"{table}.csv")
    assert_true_to_type(
        "core", Experiment(load_dataset(lab.table, lab.settings.data), lab.settings)
    )
