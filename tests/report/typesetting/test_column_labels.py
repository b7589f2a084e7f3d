import re

import pandas as pd
import pytest

from report.course.classset.recipe import ingredients
from report.course.classset.stored_table import current_table
from report.course.classset.wording import wording_digests
from report.errors import InputError
from report.pipeline.supplier import CachedSupplier
from report.settings.lab import open_lab
from report.storage.cache import Cache
from report.typesetting.column_labels import ColumnLabels
from tests.running import page_text, write
from tests.truth import INPUTS, ROOT

TABLE = pd.read_csv(INPUTS / "clean.csv")
LABELS = (
    'labels = { Dose = "*투여* | $량$", outcome = { ko = "완치", en = "cure" }, age.en = "years" }'
)


def lab_with(folder, labels, more=""):
    settings = f'[data]\nfile = "t.csv"\n{labels}\n{more}'
    write(folder, {"t.csv": TABLE.to_csv(index=False), "lab.toml": settings})
    return open_lab(folder)


@pytest.mark.parametrize("templates", [None, ROOT / "tests" / "format1" / "copied"])
def test_the_reader_sees_labels_and_the_files_keep_names(built, tmp_path, templates):
    lab_with(tmp_path, LABELS)
    report = built(tmp_path, templates=templates, chapters=("data", "a", "c", "model"))
    text = page_text(report)
    assert not re.search("dose|outcome|years", text)
    assert all(shown in text for shown in ("*투여* | $량$", "완치", "age"))
    sliders = re.findall('data-trace="([^"]*)"', report.html)
    assert any("투여" in slider for slider in sliders)
    assert not any("dose" in slider for slider in sliders)
    assert "<!-- *투여* | $량$ -->" in report.files["figures/a-convergence.svg"].decode()
    data = b"".join(v for name, v in report.files.items() if name.endswith((".csv", ".json")))
    assert b"dose" in data
    assert "투여".encode() not in data


def test_a_template_still_finds_a_column_by_name_and_an_edit_shows(built, tmp_path):
    own = '# t\n{{ (data.features|selectattr("name", "eq", "dose")|first).name }}'
    write(tmp_path, {"templates/en/own.md": own + '/{{ data.terms.index("dose") }}'})
    for label in "first", "second":
        lab_with(tmp_path, f'labels.dose.en = "{label}"')
        assert f"{label}/2" in page_text(built(tmp_path, language="en", chapters=("own",)))


@pytest.mark.parametrize(
    ("term", "shown"),
    [
        ("bmi", "B"),
        ("bmi2", "bmi2"),
        ("bmi (old)", "bmi (old)"),
        ("log(bmi)", "log(B)"),
        ("log(log)", "log(L)"),
        ("I(bmi ** 2)", "I(B ** 2)"),
        ("log(`my dose`)", "log(D)"),
        ("kind=bmi", "K=bmi"),
        ("kind=bmi:bmi", "K=bmi:B"),
        ("bmi2:my dose", "bmi2:D"),
        ("I(kind == 'bmi')", "I(K == 'bmi')"),
        ("sqrt(bmi)", "root"),
    ],
)
def test_inside_a_term(tmp_path, term, shown):
    labels = 'labels = { bmi = "B", log = "L", "my dose" = "D", kind = "K", "sqrt(bmi)" = "root" }'
    encoded = [{"column": "kind", "reference": "a", "levels": ["bmi"]}]
    data = {"target": "y", "terms": ["sqrt(bmi)"], "encoded": encoded}
    columns = ["bmi", "bmi2", "bmi (old)", "log", "my dose", "kind"]
    applied = ColumnLabels(lab_with(tmp_path, labels), columns, data).applied({"term": term})
    assert str(applied["term"]) == shown


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ('[data.labels]\nage = "a"\ndoze = "b"', "line 5: .* Did you mean 'dose'"),
        ('[data.labels]\nage = "a"\ndose = "a"', "line 5: .* both labelled"),
        ("labels.age = 3", "line 3: data.labels"),
    ],
)
def test_a_wrong_label_names_its_line(built, tmp_path, labels, message):
    with pytest.raises(InputError, match=f"lab.toml, {message}"):
        built(lab_with(tmp_path, labels).folder, chapters=("data",))


def test_a_label_changes_the_wording_and_nothing_that_is_computed(tmp_path):
    plain, labelled = lab_with(tmp_path, ""), lab_with(tmp_path, LABELS)
    keys = {CachedSupplier.of_lab(lab, Cache(None), None).key for lab in (plain, labelled)}
    assert len(keys) == 1
    stored = current_table(plain, None)
    assert current_table(labelled, stored) is stored
    recipes = [ingredients(stored.dataset, lab.settings) for lab in (plain, labelled)]
    assert recipes[0] == recipes[1]
    assert not set(wording_digests(plain)) & set(wording_digests(labelled))
