"""`--set`, `settings=` and what `init` makes of them."""

import re
import shlex
import shutil
import tomllib
from operator import attrgetter

import numpy as np
import pytest

import logitlab
from report.commands.cli import main
from report.dataset import load_dataset
from report.errors import InputError
from report.settings.assignments import from_mapping, from_option
from report.settings.lab import open_lab
from tests.truth import INPUTS

TABLE = INPUTS / "clean.csv"


def opened(source, *options, **others):
    return open_lab(source, assignments=list(map(from_option, options)), **others)


@pytest.fixture(autouse=True)
def _main_leaves_no_trace(monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("report.messages.showing_progress", False)


@pytest.fixture
def lab(tmp_path):
    shutil.copy(TABLE, tmp_path)
    text = '[data]\nfile = "clean.csv"\ntarget = "outcome"\npositive = 0\n[model]\nfolds = 4\n'
    (tmp_path / "lab.toml").write_text(text + '[solver.A]\nmethod = "newton"\n')
    return tmp_path


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("model.folds=7", 7),
        ("model.scaling=none", "none"),
        ('model.scaling = "none"', "none"),
        ("data.header=false", False),
        ("data.sheet=2024", "2024"),
        ("data.target=#4", "#4"),
        ("data.decimal=,", ","),
        ("report.title=1 # a = b", "1 # a = b"),
        ("report.date=2024-03-01", "2024-03-01"),
        ('report.title={ko = "가"}', {"ko": "가"}),
        ('data.features=["a,b", "c"]', ("a,b", "c")),
        ("data.features=[나이, 2024]", ("나이", "2024")),
        ("data.features=age,dose", ("age", "dose")),
        ("data.missing=-99", (-99,)),
        ("data.missing=-", ("-",)),
    ],
)
def test_values(lab, option, value):
    for source in lab, TABLE:
        key = option.partition("=")[0].strip()
        assert attrgetter(key)(opened(source, option).settings) == value


def test_options_replace_only_their_own_keys(lab):
    options = "problems.A.method=fista", "solver.A.stop.iterations=9", "problems.D.l2=3"
    settings = opened(lab, *options, "model.folds=", "model.seed=1", "model.seed=2").settings
    a, d = settings.problems["A"], settings.problems["D"]
    assert (a.method, a.stop.iterations, d.l2) == ("fista", 9, 3)
    assert (settings.model.folds, settings.model.seed, settings.data.positive) == (5, 2, 0)


def test_another_target_has_its_own_positive_class(lab):
    assert opened(lab, "data.target=age").settings.data.positive is None
    assert opened(lab, "data.positive=72", target="age").settings.data.positive == 72


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("model.folds=99", "<= 10"),
        ("model.fold=3", "Did you mean 'folds'"),
        ("modle.folds=3", "Did you mean 'model'"),
        ("folds=3", "Did you mean 'model.folds'"),
        ("model.folds.x=3", "Did you mean 'folds'"),
        ("model=3", "Expected `object`"),
        ("model.lambda=nan", "Expected `float`"),
        ("solver.A.method=newtn", "Did you mean 'newton'"),
        ("problems.A.method=newtn", "Did you mean 'newton'"),
        ("data.file=gone.csv", "no such file"),
        ("data.file=", "file"),
        ("report.chapters=dta", "Did you mean 'data'"),
        ("model.folds", "KEY=VALUE"),
    ],
)
def test_a_mistake_blames_the_option(lab, option, message):
    with pytest.raises(InputError, match=f"^--set {option}.*{message}") as caught:
        opened(lab, option)
    assert option == "data.file=" or "line" not in str(caught.value)


def test_the_file_is_still_blamed_for_its_own(lab):
    (lab / "lab.toml").write_text('[data]\nfile = "clean.csv"\n[model]\nfolds = 99\n')
    with pytest.raises(InputError, match=r"^lab\.toml, line 4"):
        opened(lab, "model.seed=1")
    assert opened(lab, "model.folds=3").settings.model.folds == 3


def test_settings_from_python(lab):
    given = {"model": {"seed": np.int64(3)}, "data.features": np.array(["age"])}
    settings = open_lab(lab, assignments=list(from_mapping(given))).settings
    assert (settings.model.seed, settings.model.folds, settings.data.features) == (3, 4, ("age",))
    with pytest.raises(InputError, match=r"^settings\['data.features'\]: .*Did you mean 'age'"):
        logitlab.build(lab, settings={"data.features": ["agee"]}, formats="html")
    with pytest.raises(InputError, match="cannot hold"):
        logitlab.build(lab, settings={"model.seed": print})


def test_an_offered_fix_can_be_pasted(tmp_path):
    table = INPUTS / "awkward" / "none-among-counts.csv"
    assert main(["init", str(tmp_path / "a"), "--data", str(table)]) == 0
    text = (tmp_path / "a" / "lab.toml").read_text("utf-8")
    fix = shlex.split(re.search("--set .*", text)[0])
    assert main(["init", str(tmp_path / "b"), "--data", str(table), *fix]) == 0
    made = open_lab(tmp_path / "b")
    assert "children" in load_dataset(made.table, made.settings.data).names


@pytest.mark.parametrize(
    ("table", "target", "key", "value"),
    [
        ("awkward/example-sheet.xlsx", "outcome", "sheet", '"data"'),
        ("awkward/none-among-counts.csv", "outcome", "categorical", '["children"]'),
        ("same-bom-target-first.csv", None, "target", '"outcome"'),
        ("clean.csv", "outcom", "target", '"outcome"'),
    ],
)
def test_init_leaves_the_needed_key_to_fill_in(tmp_path, capsys, table, target, key, value):
    named = ["--target", target] if target else []
    assert main(["init", str(tmp_path), "--data", str(INPUTS / table), *named]) == 0
    assert "TO DO" in capsys.readouterr().out
    text = (file := tmp_path / "lab.toml").read_text("utf-8")
    assert key in tomllib.loads(text)["data"]
    file.write_text(re.sub(rf"(?m)^{key} = .*", f"{key} = {value}", text), "utf-8")
    made = open_lab(tmp_path)
    assert len(load_dataset(made.table, made.settings.data).y) == 60
