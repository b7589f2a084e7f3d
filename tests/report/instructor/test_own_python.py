import json
import os
import py_compile
import re
import shutil
import sys

import numpy as np
import pandas as pd
import pypdfium2
import pytest
import statsmodels.api as sm

from report.commands.cli import main
from report.dataset import load_dataset
from report.errors import InputError
from report.instructor.frames import to_frame, to_table
from report.settings import DataSettings
from report.settings.lab import open_lab
from tests.running import page_text, write
from tests.truth import INPUTS, ROOT

CLEAN = pd.read_csv(INPUTS / "clean.csv")


def test_the_example_of_the_manual(built, tmp_path):
    page = (ROOT / "docs" / "own-python.md").read_text("utf-8")
    write(tmp_path, dict(re.findall(r"^```\w+ (\S+)\n(.*?)^```", page, re.M | re.S)))
    table = pd.read_csv(shutil.copy(ROOT / "data" / "diabetes2.csv", tmp_path)).query("BMI > 0")
    text = page_text(built(tmp_path, chapters=("groups",)))
    assert f"이상은 {(table.Age >= 50).sum()}명이다. 그림 1.1은" in text
    assert "표 1.1 비만 여부에 따른 평균" in text
    assert f"True {table[table.BMI >= 30].Glucose.mean():.1f}" in text


def test_the_prepared_table_is_what_is_fitted(with_module):
    module = (
        "import numpy as np\ndef prepare(t):\n  return t.assign(dose=np.log(t.dose))[t.age > 30]"
    )
    table = CLEAN.assign(dose=np.log(CLEAN.dose))[CLEAN.age > 30]
    truth = sm.Logit(table.outcome, sm.add_constant(table.iloc[:, :3])).fit(disp=0)
    found = with_module(module).results["problems"]["A"]["coef_raw"]
    assert found == pytest.approx(truth.params.tolist(), rel=1e-6)
    assert "__lab__" not in sys.modules


@pytest.mark.parametrize("file", sorted(INPUTS.glob("same-*")), ids=lambda file: file.name)
def test_a_table_survives_the_way_through_a_dataframe(file):
    settings = DataSettings(file=file.name, target="outcome" if "first" in file.name else None)
    direct = load_dataset(file, settings)
    passed = load_dataset(file, settings, lambda t: to_table(to_frame(t, settings), t)[0])
    assert (passed.names, passed.classes) == (direct.names, direct.classes)
    assert np.array_equal(passed.features, direct.features)
    assert np.array_equal(passed.y, direct.y)


def test_a_function_sees_the_rows_used_and_the_results(with_module):
    table = CLEAN.assign(id=[f"{row:03}" for row in range(60)]).iloc[:, ::-1]
    table.loc[[3, 8], "dose"] = None
    module = """
def spoil(lab):
    lab.table["age"] = 0
    return lab.results.pop("format")
def seen(lab, column, times=1):
    return lab.table[column].sum() * times
def codes(lab):
    return " ".join(lab.table["id"][:4]) + f" {lab.results['data']['rows']}"
"""
    text = "{{ py.spoil() }}/{{ py.spoil() }}/{{ py.seen('age', times=2) }}/{{ py.codes() }}"
    report = with_module(
        module, text, {"t.csv": table.to_csv(index=False)}, data='target="outcome"'
    )
    assert f"1/1/{2 * table.dropna().age.sum()}/000 001 002 004 58" in page_text(report)


def test_text_stays_text_and_printing_harms_nothing(with_module):
    module = """
import pandas as pd
from markupsafe import Markup
TEXT = "<b>*a*</b> | $x$ {{ 1 }}"
print("\\0 noise")
def text(lab): return Markup(TEXT)
def table(lab): return pd.DataFrame({TEXT: [TEXT, None], "n": [2024, None], "x": [-0.5, 1 / 3]})
"""
    text = page_text(with_module(module, "{{ py.text() }}\n{{ py.table() }}{{ py.table() }}"))
    assert text.count("<b>*a*</b> | $x$ {{ 1 }}") == 5
    assert text.count("2024 −0.5000 – – 0.3333") == 2
    assert "표 1.2" in text


def test_a_figure_reaches_the_pdf_with_its_hangul(with_module):
    module = r"""
import matplotlib.pyplot as plt
plt.rcParams["font.family"] = "No Such Font"
def drawn(lab):
    figure, (bars, image) = plt.subplots(1, 2)
    bars.bar(["가", "나"], [1, 2], color="#ff0000", alpha=0.5)
    bars.set_title(r"다 $\beta_1$ $\mathrm{라}$")
    image.imshow([[[0.0, 1.0, 0.0]]])
    figure.tight_layout()
    return figure
"""
    report = with_module(module, "{{ py.drawn(label='mine') }}", formats=("html", "pdf"))
    svg = report.files["figures/mine.svg"].decode()
    assert "NotoSansKR" in svg
    assert "<text" not in svg
    assert "LastResort" not in svg
    pages = [page.render().to_pil().convert("RGB") for page in pypdfium2.PdfDocument(report.pdf)]
    pixels = np.concatenate([np.asarray(page, int).reshape(-1, 3) for page in pages])
    for colour in (255, 127, 127), (0, 255, 0):
        assert (np.abs(pixels - colour).max(axis=1) < 3).sum() > 2000


def test_no_edit_is_answered_from_a_cache(with_module, tmp_path):
    module = """
import helper
from parts import inner
calls = []
def prepare(t): return t.head(int(open("rows.txt").read()))
def value(lab):
    calls.append(1)
    open("log.txt", "w").close()
    return f"[{helper.X} {inner.X} {len(calls)} {len(lab.table)}]"
"""
    helper = tmp_path / "lab" / "helper.py"
    write(helper.parent, {"helper.py": "X = 0"})
    py_compile.compile(helper, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    for x, rows in (1, 50), (2, 50), (2, 40):
        files = {"helper.py": f"X = {x}", "parts/inner.py": f"X = {x}", "rows.txt": str(rows)}
        report = with_module(module, "{{ py.value() }}", files)
        assert f"[{x} {x} 1 {rows}]" in page_text(report)
        assert report.results["data"]["rows"] == rows
    watched = {os.path.relpath(file, helper.parent) for file in report.inputs}
    assert {"lab.py", *files} <= watched
    assert "log.txt" not in watched


@pytest.mark.parametrize(
    ("module", "message"),
    [
        ("x = 1\ndef f(:", "lab.py, line 2: SyntaxError"),
        ("x = 1\nimport broken", "broken.py, line 3: SyntaxError"),
        ("x = 1\nimport absent", "lab.py, line 2: ModuleNotFoundError"),
        ("import sys\nsys.exit(0)", r"lab.py, line 2: it called exit\(0\)"),
        (
            "def f(lab):\n  return lab.table['no']",
            "lab.py, line 2: KeyError: 'no'\n.*own.md, line 2",
        ),
        ("\ndef f(lab):\n  pass", r"lab.py, line 2: f\(\) returned nothing"),
        ("def f(lab):\n  return {1}", "lab.py, line 1: .* type set"),
        ("\ndef f():\n  return 1", "lab.py, line 2: TypeError"),
        ("def f(lab):\n  return lab.table.T", "lab.py, line 1: .* 60 columns"),
        ("def ff(lab): pass", "no function 'f'.* Did you mean 'ff'"),
        ("\ndef prepare(t):\n  t.dropna()", r"lab.py, line 2: prepare\(\) returned nothing"),
        ("def prepare(t):\n  return t[t.age < 0]", "lab.py, line 1: .* empty"),
        ("def prepare(t):\n  return t.assign(old=t.age > 50)", "lab.py, line 1: .* set `target`"),
    ],
)
def test_a_mistake_names_its_line(with_module, tmp_path, module, message):
    with pytest.raises(InputError, match=message) as caught:
        with_module(module, "{{ py.f() }}", {"broken.py": "\n\nx = = 1"})
    assert str(tmp_path / "lab" / "lab.py") in caught.value.inputs


@pytest.mark.parametrize("text", ["{{ py.f }}", "{{ py.f(nope) }}", "{{ py.f(caption='a') }}"])
def test_a_wrong_call_names_the_template(with_module, text):
    with pytest.raises(InputError, match=r"^ko/own.md, line 2"):
        with_module("def f(lab, x=0): return 1", text)


def test_nothing_runs_unless_it_is_named(own_chapter):
    with pytest.raises(InputError, match=r"line 2: py.f needs a module"):
        own_chapter("{{ py.f() }}", files={"lab.py": "raise SystemExit"})


@pytest.mark.parametrize("name", ["../lab.py", "link.py", "absent.py", "t.csv"])
def test_the_module_must_be_in_the_folder(tmp_path, name):
    settings = f'[data]\nfile = "t.csv"\n[report]\npython = "{name}"'
    write(tmp_path, {"lab.py": "", "lab/t.csv": "", "lab/lab.toml": settings})
    (tmp_path / "lab" / "link.py").symlink_to(tmp_path / "lab.py")
    with pytest.raises(InputError, match=r"lab.toml, line 4: report.python"):
        open_lab(tmp_path / "lab")


@pytest.mark.slow
def test_init_and_class_honour_it_and_worksheets_withhold_it(tmp_path):
    module = """
def prepare(t): return t.drop(columns="income").head(55)
def secret(lab): return f"SECRET{lab.table.age.sum()}"
"""
    write(tmp_path, {"lab.py": module, "roster.csv": "id,name\n1,a\n"})
    table = str(INPUTS / "clean.csv")
    assert main(["init", str(tmp_path), "--data", table, "--set", "report.python=lab.py"]) == 0
    settings = (tmp_path / "lab.toml").read_text("utf-8")
    assert '# features = ["age", "dose"]' in settings
    own = '{% extends "bundled/ko/data.md" %}{% block scaling %}{{ py.secret() }}{% endblock %}'
    settings = settings.replace("[data]", '[data]\nlabels.age = "만나이"')
    settings = settings.replace("[model]", '[model]\nproblems = ["A"]')
    write(tmp_path, {"templates/ko/data.md": own, "lab.toml": settings})
    out = tmp_path / "class"
    assert main(["class", str(tmp_path / "roster.csv"), str(tmp_path), "--out", str(out)]) == 0

    def text(file):
        return "".join(p.get_textpage().get_text_bounded() for p in pypdfium2.PdfDocument(file))

    rows = pd.read_csv(out / "handouts" / "1" / "data.csv")
    assert (list(rows), len(rows)) == (["age", "dose", "outcome"], 44)
    assert f"SECRET{rows.age.sum()}" in text(out / "keys" / "1" / "key.pdf")
    worksheet = text(out / "handouts" / "1" / "worksheet.pdf")
    assert "SECRET" not in worksheet
    assert "만나이" in worksheet
    assert (
        json.loads((out / "keys" / "1" / "results.json").read_bytes())["data"]["terms"][1] == "age"
    )
    assert "__lab__" not in sys.modules


def test_it_comes_before_the_shaping_and_labels_reach_the_terms(with_module):
    module = """
def prepare(t): return t.assign(**{"my dose": t.dose + 1})
def youngest(lab): return f"{len(lab.table)}:{lab.table.age.min()}"
"""
    data = """formula = "I(outcome > 0) ~ log(`my dose`) * age"
where = "age >= 40"
labels = { "my dose" = "투여량", age = "나이", outcome = "결과" }"""
    text = "{{ py.youngest() }} {{ data.target }} ~ {{ data.terms[1:]|join(' + ') }}"
    kept = CLEAN.age[CLEAN.age >= 40]
    shown = f"{len(kept)}:{kept.min()} I(결과 > 0) ~ log(투여량) + 나이 + log(투여량):나이"
    assert shown in page_text(with_module(module, text, data=data))


def test_what_the_reader_noted_is_still_said(with_module):
    files = {"t.csv": CLEAN.to_csv(index=False, header=False)}
    said = [
        with_module(module, files=files).results["data"]["reading_notes"]
        for module in ("", "prepare = lambda t: t")
    ]
    assert said[0]
    assert said[0] == said[1]


def test_value_labels_keep_their_order(with_module, tmp_path):
    table = CLEAN.assign(dose=np.arange(60) % 3 + 1)
    labels = {"dose": {1: "low", 2: "mid", 3: "high"}}
    table.to_stata(tmp_path / "t.dta", write_index=False, value_labels=labels)
    report = with_module(
        "prepare = lambda t: t", files={"t.csv": (tmp_path / "t.dta").read_bytes()}
    )
    assert report.results["data"]["terms"][2:4] == ["dose=mid", "dose=high"]
