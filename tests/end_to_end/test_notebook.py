"""lab.ipynb runs alone, agrees with the report, and shows its text."""

import builtins
import html
import json
import re
import symtable

import matplotlib.pyplot as plt
import nbformat
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbclient import NotebookClient

from report.pipeline import notebook
from report.pipeline.publish import publish
from report.settings.lab import open_lab
from report.storage.cache import Cache
from report.storage.output import write_output
from report.typesetting.mathjax import typeset
from solvers.catalogue import METHODS
from tests.running import write
from tests.truth import INPUTS

VIEWER = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
EVERY_METHOD = "".join(
    f"[problems.{name}]\nl2 = 2\n{'' if METHODS[method].needs_gradient else 'l1 = 1.5'}\n"
    f'method = "{method}"\nstep = "{step}"\nstop.iterations = 6\n'
    for name, (method, step) in zip(
        "DEFGHIJKLMNOPQRSTUVWXYZ",
        [(method, step) for method in METHODS for step in METHODS[method].steps],
        strict=False,
    )
)
UNUSUAL = """
[model]
scaling = "none"
penalise_intercept = true
[solver]
start = "ones"
[problems.A]
step = "fixed"
step_size = 1e120
[problems.B]
stop = {change = 0.01, error = 5, combine = "all"}
[problems.C]
method = "fista"
stop = {change = 0.001, gradient = 1e-3}
"""


@pytest.fixture
def public(built, tmp_path):
    def make(table="clean.csv", toml="", text="", files=None, on=True, **options):
        settings = f'[data]\nfile = "t.csv"\npublic = {str(on).lower()}\n{toml}'
        lab = {"t.csv": (INPUTS / table).read_bytes(), "lab.toml": settings}
        write(tmp_path, lab | {"templates/ko/own.md": f"# 제목\n\n{text}\n"} | (files or {}))
        options.setdefault("chapters", ("own",))
        return built(tmp_path, templates=tmp_path / "templates", **options)

    return make


def cells(report, kind):
    content = json.loads(report.files["lab.ipynb"])
    return ["".join(cell["source"]) for cell in content["cells"] if cell["cell_type"] == kind]


def assert_agrees(printed, report):
    for key, problem in report.results["problems"].items():
        line = re.findall(rf"^{key}: .*", printed, re.M)[-1]
        numbers = [problem["method"]["objective"], problem.get("objective")]
        assert re.findall(r"\d+\.\d+", line) == [f"{n:.6f}" for n in numbers if n is not None]
        assert int(re.search(r"\d+", line)[0]) == problem["method"]["iterations"], line


def test_the_bundled_notebook_runs_in_an_empty_folder(built, tmp_path):
    report = built()
    book = nbformat.reads(report.files["lab.ipynb"].decode(), 4)
    nbformat.validate(book)
    code = "\n".join(cells(report, "code"))
    imported = set(re.findall(r"^\s*(?:import|from) (\w+)", code, re.M))
    assert imported == {"numpy", "matplotlib", "inspect"}
    assert not re.search(r"\bself\b", code)
    for problem in report.results["problems"].values():
        assert f"{problem['objective']:.6f}"[:-1] not in code

    NotebookClient(book, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in book.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3
    assert_agrees(outputs[-1].text, report)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("table", "toml"),
    [
        ("clean.csv", EVERY_METHOD),
        ("three-classes.csv", '[problems.D]\nl1 = 1\nl2 = 2\n[problems.B]\nmethod = "newton"'),
        ("clean.csv", UNUSUAL),
        ("separated.csv", ""),
        ("collinear.csv", ""),
    ],
    ids=["methods", "softmax", "unusual", "separated", "collinear"],
)
def test_it_follows_the_settings(public, capsys, monkeypatch, table, toml):
    for drawing in ("figure", "plot", "yscale", "xlabel", "ylabel", "title", "show"):
        monkeypatch.setattr(plt, drawing, lambda *arguments, **options: None)
    report, names = public(table, toml), {}
    for code in cells(report, "code"):
        exec(code, names)
    assert_agrees(capsys.readouterr().out, report)


@pytest.mark.parametrize("table", ["clean.csv", "three-classes.csv"])
def test_each_listing_uses_only_what_it_or_an_earlier_one_defines(public, table):
    toml = '[model]\nproblems = ["A", "D"]\n[problems.D]\nl1 = 1\nl2 = 2\nmethod = "fista"'
    report = public(table, toml, chapters=("a", "d"), language="en")
    blocks = re.findall(r"<pre\b.*?</pre>", report.html, re.S)
    listings, names = [html.unescape(re.sub("<[^>]*>", "", block)) for block in blocks], {}
    assert cells(report, "code")[: len(listings)] == listings
    assert "def elastic_net_prox" in "".join(listings)
    for listing in listings:
        exec(listing, names)
        scopes = symtable.symtable(listing, "listing", "exec").get_children()
        for scope in scopes:
            scopes += scope.get_children()
            assert set(scope.get_globals()) <= {*names, *dir(builtins)}
    assert not re.search("[가-힣]", report.files["lab.ipynb"].decode())


def test_every_formula_and_table_of_the_report_arrives(built):
    report = built()
    shown = VIEWER.render("\n\n".join(cells(report, "markdown")))
    assert shown.count("<table>") == report.html.count("<table>")
    assert shown.count("<td") == report.html.count("<td")
    assert shown.count("<img") == report.html.count('<img class="drawn"')
    assert shown.count('class="math block"') == report.html.count('<span class="equation"')
    assert shown.count('class="math ') >= report.html.split("<main>")[1].count('class="math"')
    assert not re.search(r"[$\ue000-\ue006]|\*\*", shown)


def test_lecture_notes_become_markdown(public):
    text = r"""
$\newcommand{\R}{\mathbb{R}}$
::: {#thm-one}
## 볼록성
$\bm{x} \in \R$이면[^n] **성립(강조)**한다.
$$a = b \label{own-eq}$$
:::

[^n]: 각주의 글.

@thm-one, @eq-own-eq.

| 값 | 식 |
|:--|--:|
| 1 | $\|x\|$ |

3. 셋째
   - 안쪽

```python
raise SystemExit
```

{% call listing("own-class", "stopping:Stopping") %}클래스{% endcall %}
"""
    report = public(text=text)
    markdown = "\n\n".join(cells(report, "markdown"))
    for expected in (
        "> **정리 1.1** (볼록성) $",
        r"$\newcommand{\R}{\mathbb{R}}\boldsymbol{x} \in \R$이면<sup>1</sup>",
        "<strong>성립(강조)</strong>한다",
        "> $$a = b \\tag{1.1}$$\n\n> <sup>1</sup> 각주의 글.",
        "정리 1.1, 식 (1.1).",
        "| :-- | --: |\n| 1 | $\\Vert x\\Vert$ |",
        "3. 셋째\n\n   - 안쪽",
        "```python\nraise SystemExit\n```",
        "class Stopping",
    ):
        assert expected in markdown
    assert not re.search("SystemExit|Stopping", "".join(cells(report, "code")))


def test_users_values_stay_text(public):
    name = '1. *a* | $x$ <b>[l](u) `c` \\(y\\) """ &amp; #'
    lines = (INPUTS / "clean.csv").read_text("utf-8").split("\n")
    lines[0] = '"{}",{}'.format(name.replace('"', '""'), lines[0].partition(",")[2])
    text = "{{ data.terms[1] }}\n\n| a |\n|--|\n| {{ data.terms[1] }} |\n\n$${{ data.terms[1] }}$$"
    report = public(text=text, files={"t.csv": "\n".join(lines)})
    [chapter] = [cell for cell in cells(report, "markdown") if cell.startswith("## 1 제목")]
    shown = html.unescape(re.sub("</?span>", "", VIEWER.render(chapter)))
    assert f"<p>{name}</p>" in shown
    assert f"<td>{name}</td>" in shown
    [tex] = re.findall(r"\$\$([^$]*)\$\$", chapter)
    assert typeset(tex, True)["glyphs"]
    assert any(repr(name) in code for code in cells(report, "code"))


def test_it_is_reproducible_and_goes_when_the_data_is_not_public(public, tmp_path):
    first, out = public(), tmp_path / "out"
    assert public(store=Cache(None)).files["lab.ipynb"] == first.files["lab.ipynb"]
    write_output(out, first.files)
    assert (out / "lab.ipynb").exists()
    write_output(out, public(on=False).files)
    assert not (out / "lab.ipynb").exists()

    write_output(out, first.files)
    (out / "lab.ipynb").write_bytes(first.files["lab.ipynb"] + b" ")  # as running it there would
    private = open_lab(tmp_path, chapters=("own",), templates=tmp_path / "templates")
    [warning] = publish(private, ("html",), out, cached=True).warnings
    assert "lab.ipynb may hold the table's rows" in warning


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_COEFFICIENTS"])
def test_a_large_table_gets_a_message_instead(public, monkeypatch, limit):
    monkeypatch.setattr(notebook, limit, 2)
    for report in public(), public():  # the second is cached
        assert "lab.ipynb" not in report.files
        assert re.fullmatch("No notebook was written: .* the limit is 2.", report.warnings[-1])
