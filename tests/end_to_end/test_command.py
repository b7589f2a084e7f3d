import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.running import contents, logitlab, results, write
from tests.truth import COEF, INPUTS, ROOT

SHORT = "--sections", "b"


def copy_of_the_project(folder):
    for name in "report", "solvers", "templates", "data":
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", "build.py", "logitlab.py":
        shutil.copy(ROOT / name, folder)
    return folder


def run(*command, cwd):
    return subprocess.run(
        list(map(str, command)), cwd=cwd, check=True, capture_output=True, encoding="utf-8"
    )


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    done = run(sys.executable, ROOT / "build.py", "--no-cache", *SHORT, cwd=folder)
    return folder / "out", done


def test_build_py_writes_and_reports(reference):
    out, done = reference
    assert results(out)["format"] == 1
    assert results(out)["data"]["terms"][:2] == ["(intercept)", "Pregnancies"]
    assert results(out)["problems"]["C"]["coef"] == pytest.approx(COEF["C"], abs=1e-6)
    assert {"report.html", "report.pdf", "figures/b-convergence.svg", "tables/trace-a.csv"} < set(
        contents(out)
    )
    for said in "Positive class: Outcome = 1", "16 of 16 passed", "out/report.pdf":
        assert said in done.stdout
    assert "Solving" in done.stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.slow
def test_an_installed_copy_makes_the_same_bytes(reference, tmp_path, source):
    project, pip = copy_of_the_project(tmp_path / "project"), (sys.executable, "-m", "pip")
    offline = "--no-deps", "--no-build-isolation", "--no-index"
    if source == "wheel":
        run(*pip, "wheel", *offline, ".", cwd=project)
        (requirement,) = project.glob("*.whl")
    else:
        run("git", "init", cwd=project)
        run("git", "add", ".", cwd=project)
        run(
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "commit",
            "-m",
            "t",
            cwd=project,
        )
        requirement = f"git+{project.as_uri()}"
    run(*pip, "install", *offline, "--target", tmp_path / "site", requirement, cwd=tmp_path)
    shutil.rmtree(project)

    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    command = [
        sys.executable,
        tmp_path / "site" / "bin" / "logitlab",
        "build",
        "--no-cache",
        *SHORT,
    ]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert (tmp_path / "site" / "report" / "templates" / "ko" / "b.md").exists()
    assert contents(tmp_path / "out") == contents(reference[0])


@pytest.mark.slow
def test_two_builds_at_once_and_a_deleted_output(reference, tmp_path):
    def build(_=None):
        return logitlab(
            "build", *SHORT, cwd=tmp_path, LOGITLAB_CACHE=str(tmp_path / "cache")
        ).returncode

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(build, range(2))) == [0, 0]
    assert contents(tmp_path / "out") == contents(reference[0])
    shutil.rmtree(tmp_path / "out" / "figures")
    write(tmp_path, {"out/report.html": "damaged"})
    assert build() == 0
    aside = {"report.edited-1.html": b"damaged"}
    assert contents(tmp_path / "out") == contents(reference[0]) | aside


def test_a_broken_solver_exits_1_and_the_report_says_so(tmp_path):
    project = copy_of_the_project(tmp_path / "project")
    arguments = "build", "--format", "html", "--sections", "checks"
    assert logitlab(*arguments, cwd=tmp_path, root=project).returncode == 0
    ridge = project / "solvers" / "penalties" / "ridge.py"
    ridge.write_text(
        ridge.read_text("utf-8").replace("return lam * beta", "return 2 * lam * beta"),
        "utf-8",
    )
    done = logitlab(*arguments, cwd=tmp_path, root=project)
    assert done.returncode == 1
    assert "FAILED B: gradient" in done.stdout
    assert '<p class="failed">' in (tmp_path / "out" / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([INPUTS / "error-typo.csv"], "line 19, column 'dose': '4.5o'"),
        ([INPUTS / "clean.csv", "--target", "outcom"], "Did you mean 'outcome'"),
        (["gone.csv"], "no such file"),
        (["--templates", "bad", *SHORT], "ko/b.md, line 1"),
    ],
)
def test_bad_input_exits_2_and_leaves_the_output(reference, tmp_path, arguments, message):
    shutil.copytree(reference[0], tmp_path / "out")
    write(tmp_path, {"bad/ko/b.md": "{{ nope }}"})
    done = logitlab("build", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert contents(tmp_path / "out") == contents(reference[0])


def test_an_interrupted_build_leaves_the_output(reference, tmp_path):
    shutil.copytree(reference[0], tmp_path / "out")
    command = [sys.executable, ROOT / "build.py", "--no-cache"]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, encoding="utf-8"
    ) as process:
        next(line for line in process.stderr if "Laying out" in line)
        process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert contents(tmp_path / "out") == contents(reference[0])


def test_without_pango_the_html_is_still_written(reference, tmp_path):
    write(tmp_path, {"weasyprint.py": "raise OSError('cannot load library libpango-1.0-0')"})
    done = logitlab("build", "--no-cache", *SHORT, cwd=tmp_path)
    assert done.returncode == 2
    assert "Pango" in done.stderr
    assert "install" in done.stderr
    link = re.compile(rb'<a [^>]*href="report\.pdf".*?</a>')
    page, whole = (contents(out)["report.html"] for out in (tmp_path / "out", reference[0]))
    assert link.search(whole)
    assert page.split() == link.sub(b"", whole).split()


def test_after_an_edit_the_worker_prints_what_a_cold_build_does(tmp_path):
    def build(sentence, *more):
        override = f'{{% extends "bundled/ko/b.md" %}}{{% block code %}}{sentence}{{% endblock %}}'
        write(tmp_path, {"t/ko/b.md": override})
        return logitlab("build", *SHORT, "--templates=t", *more, cwd=tmp_path)

    build("처음")
    assert build("뷁 $x_9$").returncode == build("뷁 $x_9$", "--no-cache", "--out=cold").returncode
    assert "report.pdf" in contents(tmp_path / "cold")
    assert contents(tmp_path / "out") == contents(tmp_path / "cold")

    write(tmp_path, {"weasyprint.py": "raise OSError('cannot load library libpango-1.0-0')"})
    done = build("마지막", "--format=pdf")
    assert (done.returncode, "Pango" in done.stderr) == (2, True)
    assert "마지막" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_a_reader_that_leaves_early_is_no_error():
    command = [sys.executable, "-m", "report", "template"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as ran:
        ran.stdout.close()
        assert ran.stderr.read() == b""


def test_init_overwrites_nothing(tmp_path):
    mine = {"lab/templates/ko/data.md": "# 내 것", "lab/.gitignore": "mine"}
    write(tmp_path, mine)
    arguments = "init", "lab", "--data", INPUTS / "same-markup-headers.csv"
    assert logitlab(*arguments, cwd=tmp_path).returncode == 0
    made = contents(tmp_path / "lab")
    assert made["templates/ko/data.md"].decode() == "# 내 것"
    assert made[".gitignore"].startswith(b"mine\n")
    assert logitlab(*arguments, cwd=tmp_path).returncode == 2
    assert contents(tmp_path / "lab") == made

    run("git", "init", cwd=tmp_path / "lab")
    private = ["roster.xlsx", "학생.csv", "class/keys/1/key.pdf", "grades/feedback/1.txt"]
    shared = ["same-markup-headers.csv", "templates/ko/class/tasks.md"]
    ignored = run("git", "check-ignore", *private, *shared, cwd=tmp_path / "lab")
    assert len(ignored.stdout.splitlines()) == 4
    assert "markup" not in ignored.stdout


def test_a_report_is_not_put_among_the_keys(tmp_path):
    write(tmp_path, {"class/keys/1/key.pdf": "key"})
    assert logitlab("build", "--out", "class", cwd=tmp_path).returncode == 2
    assert list(contents(tmp_path)) == ["class/keys/1/key.pdf"]
