import pytest

from report.errors import InputError
from report.settings.lab import open_lab
from report.settings.locations import BUNDLED_LAB
from tests.running import logitlab, write
from tests.truth import INPUTS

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
        (HEAD + "[model", "lab.toml, line 4: "),
        (HEAD.replace("1", "2"), "format is 2"),
        (HEAD.replace("t.csv", "gone.csv"), "no such file"),
        ("format = 1", "missing required field `data`"),
        ((HEAD + 'target = "합격"').encode("cp949"), "not UTF-8"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        lab_with(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "[model]\n# lamda\nlamda = 1 # here",
        "[model]\nseed = 1\nlambda = -1 # here",
        "[solver]\nA.method = 'newton'\nB = { method = 'newtn' } # here",
        "[solver.C]\nstep = 'backtracking' # here",
        "[report]\nnotes = '''\nchapters = 1\n'''\nchapters = [ # here\n'a',\n'bb',\n]",
        "features = [ # here\n'a',\n2]",
        "features = [ # here\n'a',\n",
        "[report]\ntitle = { kr = 'x' } # here",
        "[report]\ntemplates = 'gone' # here",
        "[reprot] # here\ntitle = 'x'",
    ],
)
def test_a_mistake_has_its_line(tmp_path, text):
    line = (HEAD + text).partition("# here")[0].count("\n") + 1
    with pytest.raises(InputError, match=rf"^lab\.toml, line {line}: "):
        lab_with(tmp_path, HEAD + text)


@pytest.mark.parametrize(
    "entry",
    ["target = 'no'", "features = ['no']", "categorical = ['no']", "suspect_zeros = ['no']",
     "positive = 'no such'", "sheet = 'no'", "encoding = 'no'"],
)  # fmt: skip
def test_a_setting_that_the_table_refutes_has_its_line(built, tmp_path, entry):
    write(tmp_path, {"lab.toml": HEAD + entry, "t.csv": (INPUTS / "clean.csv").read_bytes()})
    with pytest.raises(InputError, match=r"^lab\.toml, line 4: t\.csv"):
        built(tmp_path)


def test_the_file_is_not_blamed_for_an_option(tmp_path):
    lab_with(tmp_path, HEAD + "[report]\nchapters = ['a']")
    with pytest.raises(InputError, match=r"^Unknown chapter") as caught:
        open_lab(tmp_path, chapters=("mine",))
    assert caught.value.inputs == (str(tmp_path / "templates/ko/mine.md"),)


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("templates/a.md", "가", "ko/a.md"),
        ("templates/kr/a.md", "가", "ko/a.md"),
        ("templates/ko/custom.css", "", "custom.css"),
        ("templates/ko/A.md", "", "ko/a.md"),
        ("templates/en/a.md.txt", "", "en/a.md"),
        ("templates/templates/ko/words.toml", "", "ko/words.toml"),
        ("templates/en/a.md", '{% extends "bundled/ko/a.md" %}', "ko/a.md"),
        ("templates/ko/tasks.md", '{% extends "bundled/ko/class/tasks.md" %}', "ko/class/tasks.md"),
        ("ko/a.md", "", "ko/a.md"),
        ("b.md", '{% extends "bundled/en/b.md" %}', "en/b.md"),
    ],
)
def test_a_misplaced_override_is_shown_its_place(tmp_path, name, text, place):
    write(tmp_path, {name: text})
    with pytest.raises(InputError) as caught:
        lab_with(tmp_path, HEAD)
    assert f"Move it to {tmp_path / 'templates' / place}," in str(caught.value)


def test_backups_parts_and_own_chapters_are_no_overrides(tmp_path):
    others = "ko/a.md.txt", "old/a.md", "ko/b.md.bak", "parts/data.md", "ko/introduction.md"
    write(tmp_path / "templates", dict.fromkeys(others, "가"))
    write(tmp_path, {"templates/ko/a.md": '{% include "parts/data.md" %}', "model.md": "메모"})
    assert lab_with(tmp_path, HEAD).templates == tmp_path / "templates"


def test_a_copied_template_says_when_it_needs_the_option(tmp_path):
    assert "--templates templates" in logitlab("template", "ko/a.md", cwd=tmp_path).stdout
    lab_with(tmp_path, HEAD)
    assert "--templates" not in logitlab("template", "ko/b.md", cwd=tmp_path).stdout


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
