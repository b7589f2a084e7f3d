import json
import shutil
import signal
import subprocess
import sys

import pytest

from report.settings.locations import BUNDLED_LAB
from tests.report.course.classset.support import NAMES, make_class, snapshot, write_rows
from tests.truth import INPUTS, ROOT


def test_a_reordered_roster_changes_nothing(class_set, capsys):
    before = snapshot(class_set)
    assert make_class(class_set, dict(reversed(NAMES.items()))) == 0
    assert "0 written, 2 already there" in capsys.readouterr().out
    assert snapshot(class_set) == before
    assert before[".gitignore"] == b"*\n"


@pytest.mark.skipif(sys.platform == "win32", reason="SIGTERM cannot be caught there")
@pytest.mark.slow
def test_an_interrupted_run_on_two_workers_resumes_to_the_same_bytes(class_set, tmp_path):
    out = tmp_path / "again"
    rows = [("id", "name"), ("ab1", NAMES["ab1"]), *((f"x{n}", "") for n in range(4))]
    command = [sys.executable, "-m", "report", "class", write_rows(tmp_path / "r.csv", rows)]
    with subprocess.Popen(
        [*command, "--out", out, "--jobs", "2"], cwd=ROOT, stderr=subprocess.PIPE, encoding="utf-8"
    ) as process:
        assert any("1/5" in line for line in process.stderr)
        process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert {len(list(folder.iterdir())) for folder in (out / "handouts").iterdir()} == {3}
    for extra in out.glob("*/x?"):
        shutil.rmtree(extra)
    assert make_class(out) == 0
    assert snapshot(out) == snapshot(class_set)


def test_a_new_name_changes_no_number_and_spares_other_files(class_set):
    (class_set / "handouts/007/notes.txt").write_text("mine")
    before = snapshot(class_set)
    assert make_class(class_set, NAMES | {"007": "학생 삼번 🙂\U0001fae0"}) == 0
    after = snapshot(class_set)
    assert after.keys() == before.keys()
    changed = {name.rpartition("/")[2] for name in after if after[name] != before[name]}
    assert changed == {"worksheet.pdf", "key.pdf", "results.json", "answers.csv", ".logitlab.json"}
    old, new = (json.loads(files["keys/007/results.json"]) for files in (before, after))
    assert new["problems"] == old["problems"]
    assert new["variant"]["schemes"] == old["variant"]["schemes"]


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("diabetes2.csv", "6,148", "6,149", "the data"),
        ("lab.toml", "lambda = 10", "lambda = 11", "model.lambda"),
        ("lab.toml", "[model]", "[model]\nseed = 1", "model.seed"),
        ("lab.toml", "[model]", "[class]\nfraction = 0.7\n[model]", "class.fraction"),
        ("lab.toml", '"ones"', '"zeros"', "[solver]"),
    ],
)
def test_a_changed_lab_is_refused(class_set, tmp_path, capsys, file, old, new, named):
    lab, before = shutil.copytree(BUNDLED_LAB.parent, tmp_path / "lab"), snapshot(class_set)
    (lab / file).write_bytes((lab / file).read_bytes().replace(old.encode(), new.encode(), 1))
    assert make_class(class_set, {"new": ""}, lab) == 2
    assert f"error: {named} changed" in capsys.readouterr().err
    assert snapshot(class_set) == before


def test_another_draw_for_a_written_student_is_refused(class_set, monkeypatch, capsys):
    monkeypatch.setattr("report.course.classset.variants.LAMBDA_SPREAD", 3)
    (class_set / "keys/007/key.pdf").unlink()
    assert make_class(class_set) == 2
    assert "draws another variant for 007" in capsys.readouterr().err


def test_an_id_in_another_case_is_refused(class_set, capsys):
    assert make_class(class_set, {"AB1": ""}) == 2
    assert "written for ab1" in capsys.readouterr().err


@pytest.mark.parametrize("key_lost", [False, True])
def test_an_edited_file_is_never_overwritten(class_set, capsys, key_lost):
    (class_set / "handouts/007/starter.ipynb").write_text("my own work")
    if key_lost:
        shutil.rmtree(class_set / "keys/007")
    before = snapshot(class_set)
    assert make_class(class_set) == 2
    assert "starter.ipynb" in capsys.readouterr().err
    assert snapshot(class_set) == before


def test_a_key_whose_handout_never_arrived_gets_it(class_set):
    before = snapshot(class_set)
    shutil.rmtree(class_set / "handouts/007")
    assert make_class(class_set) == 0
    assert snapshot(class_set) == before


def test_a_variant_that_fails_a_check_is_not_handed_out(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("report.studies.checks.GRADIENT_TOLERANCE", 0)
    assert make_class(tmp_path / "class", {"007": ""}, INPUTS / "clean.csv") == 1
    assert "007: A: gradient" in capsys.readouterr().out
    assert list(snapshot(tmp_path / "class")) == [".gitignore"]


@pytest.mark.parametrize("out", ["out", "out/class", "site/class", "lab/out/class", "lab"])
def test_keys_never_go_where_they_would_be_published(tmp_path, monkeypatch, capsys, out):
    monkeypatch.chdir(tmp_path)
    for name in ("site/report.html", "site/results.json", "lab/lab.toml", "lab/out/x", "out/x"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert make_class(tmp_path / out) == 2
    assert "--out" in capsys.readouterr().err
    assert not list(tmp_path.rglob("keys"))
