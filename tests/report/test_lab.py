import pytest

from report.errors import InputError
from report.lab import open_lab
from report.locations import BUNDLED_LAB
from tests.running import logitlab, write

HEAD = 'format = 1\n[data]\nfile = "t.csv"\n'


def lab_with(folder, text):
    write(folder, {"lab.toml": text, "t.csv": "x,y\n"})
    return open_lab(folder / "lab.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "[model]\nlamda = 1", "unknown key 'model.lamda'. Did you mean 'lambda'"),
        (HEAD + "lambda = 1", "unknown key 'data.lambda'. Did you mean 'model.lambda'"),
        (
            HEAD + "[solver.A.stop]\ngradiant = 1",
            "'solver.A.stop.gradiant'. Did you mean 'gradient'",
        ),
        (HEAD + "[solver.a]", "Did you mean 'A'"),
        (HEAD + "[model]\nlambda = -1", "model.lambda: Expected `float` > 0"),
        (HEAD + "[model]\nlambda = nan", "model.lambda"),
        (HEAD + '[model]\nscaling = "standart"', "model.scaling.*Did you mean 'standard'"),
        (HEAD + '[solver.B]\nmethod = "newtn"', "Did you mean 'newton'"),
        (HEAD + '[solver.C]\nmethod = "newton"', "needs a gradient"),
        (HEAD + '[solver.C]\nstep = "backtracking"', "subgradient does not take 'backtracking'"),
        (HEAD + '[report]\nchapters = ["theroy"]', "Did you mean 'theory'"),
        (HEAD + '[report]\nchapters = ["a", "a"]', "listed twice"),
        (HEAD + "[model", "lab.toml: .*"),
        (HEAD.replace("1", "2"), "format is 2"),
        (HEAD.replace("t.csv", "gone.csv"), "no such file"),
        ("format = 1", "missing required field `data`"),
        ((HEAD + 'target = "합격"').encode("cp949"), "not UTF-8"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        lab_with(tmp_path, text)


def test_a_file_as_notepad_saves_it(tmp_path):
    text = "\ufeff" + (HEAD + "[report]\ndate = 2027-03-02\n").replace("\n", "\r\n")
    assert lab_with(tmp_path, text).settings.report.date == "2027-03-02"


def test_the_default_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert open_lab(None).file == BUNDLED_LAB
    lab_with(tmp_path, HEAD)
    assert open_lab(None).table == tmp_path / "t.csv"


def test_only_the_bundled_lab_penalises_the_intercept(tmp_path):
    assert open_lab(BUNDLED_LAB).settings.model.penalise_intercept
    assert not lab_with(tmp_path, HEAD).settings.model.penalise_intercept


@pytest.mark.parametrize(("arguments", "status"), [(["--help"], 0), (["build"], 2)])
def test_help_and_bad_settings_import_nothing_heavy(tmp_path, arguments, status):
    write(tmp_path, {"lab.toml": HEAD + '[solver.A]\nmethod = "nope"'})
    done = logitlab(*arguments, cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == status
    assert "argparse" in imported
    assert not imported & {"numpy", "pandas", "matplotlib", "weasyprint", "sklearn", "jinja2"}
