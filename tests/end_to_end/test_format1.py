"""What users stored with the first release must keep working. See tests/format1/README.md."""

import json
import re
import shutil

import pytest

from solvers.catalogue import METHODS
from tests.report.course.classset.support import logitlab, make_class, read_rows
from tests.running import contents, page_text, write
from tests.truth import INPUTS, ROOT

FROZEN = ROOT / "tests" / "format1"
COPIED = contents(FROZEN / "copied")
CHAPTERS = ("theory", "data", "a", "b", "c", "methods", "model", "pitfalls", "checks")
STUDENTS = {"001": "학생 1", "002": "학생 2"}


def assert_holds(new, old, place="results"):
    """Members may be added. Those that were there keep their place, kind and value."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), place
        for key in old.keys() - {"versions"}:
            assert_holds(new[key], old[key], f"{place}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), place
        for at, pair in enumerate(zip(new, old, strict=True)):
            assert_holds(*pair, f"{place}[{at}]")
    else:
        assert new == (pytest.approx(old, abs=1e-7) if isinstance(old, float) else old), place


def test_the_lab_builds_to_the_same_results(built):
    product = built(FROZEN / "lab")
    assert_holds(product.results, json.loads((FROZEN / "results.json").read_bytes()))
    assert "벌점의 코드는 수업 시간에 함께 짠다." in page_text(product)


def copies(folder, pattern):
    chosen = {name: text for name, text in COPIED.items() if re.fullmatch(pattern, name)}
    assert chosen
    write(folder, chosen)
    return folder


@pytest.mark.parametrize("language", ["ko", "en"])
@pytest.mark.parametrize(
    "pattern",
    [r".*", r"../(?!phrases)\w+\.md", r"../phrases\.md|../words\.toml", r"shared/.*|[^/]*"],
    ids=["everything", "chapters", "phrases and words", "shared parts and page"],
)
def test_copied_templates_build(built, tmp_path, language, pattern):
    product = built(language=language, templates=copies(tmp_path, pattern), chapters=CHAPTERS)
    assert product.verified
    for shown in "361.722689", "374.330818", "396.373838", "def soft_threshold(":
        assert shown in page_text(product)


@pytest.mark.parametrize("table", ["separated.csv", "collinear.csv", "same-id-and-constant.csv"])
def test_copied_templates_build_in_their_other_branches(built, tmp_path, table):
    assert built(INPUTS / table, templates=copies(tmp_path, ".*"), chapters=CHAPTERS).verified


@pytest.mark.parametrize("method", METHODS)
def test_copied_templates_find_each_listing(built, tmp_path, method):
    plan = f'method = "{method}"\nstep = "{METHODS[method].steps[-1]}"\nstop.iterations = 9\n'
    settings = f'[data]\nfile = "t.csv"\n[solver.A]\n{plan}[solver.B]\n{plan}'
    write(tmp_path, {"lab.toml": settings, "t.csv": (INPUTS / "clean.csv").read_bytes()})
    copies(tmp_path / "templates", ".*")
    assert page_text(built(tmp_path, chapters=("a", "b"))).count("def ") >= 5


def scores(keys, out):
    assert logitlab("grade", keys / "answers.csv", "--keys", keys, "--out", out) == 0
    return {row["id"]: float(row["score"]) for row in read_rows(out / "grades.csv")}


@pytest.mark.parametrize("keys", ["class/keys", "reread/keys"])
def test_the_keys_grade(tmp_path, keys):
    assert scores(FROZEN / keys, tmp_path / "grades") == {"001": 100, "002": 100}


def test_the_class_takes_a_third_student_and_the_first_two_stay(tmp_path):
    out = shutil.copytree(FROZEN / "class", tmp_path / "class")
    assert make_class(out, STUDENTS | {"003": "학생 3"}, FROZEN / "lab") == 0
    before, after = contents(FROZEN / "class"), contents(out)
    theirs = [name for name in before if re.search("/00[12]/", name)]
    assert len(theirs) == 24
    assert [name for name in theirs if after[name] != before[name]] == []
    assert after["keys/answers.csv"].startswith(before["keys/answers.csv"])
    assert scores(out / "keys", tmp_path / "grades") == {"001": 100, "002": 100, "003": 100}


def test_copied_templates_make_a_class_set(tmp_path):
    lab = shutil.copytree(FROZEN / "lab", tmp_path / "lab")
    copies(lab / "templates", ".*")
    assert make_class(tmp_path / "class", {"001": ""}, lab) == 0
    assert scores(tmp_path / "class" / "keys", tmp_path / "grades") == {"001": 100}
