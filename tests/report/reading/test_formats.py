"""One table in each format gives one fit, and labels and missing codes mean what they say."""

from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import statsmodels.api as sm

from report.dataset import load_dataset
from report.errors import InputError
from report.reading import read_table
from report.settings import DataSettings
from tests.truth import INPUTS

CLEAN = pd.read_csv(INPUTS / "clean.csv")


def load(file, **settings):
    return load_dataset(file, DataSettings(file="", **settings))


def write_arff(frame, file):
    head = "% A comment\n\n@RELATION t\n@ATTRIBUTE\t'age' integer\n@attribute dose integer\n"
    head += "@attribute income real\n@attribute outcome {1,0}\n@data\n"
    file.write_text(head + frame.to_csv(index=False, header=False))


def described(*rows):
    def write(frame, file):
        names, *lines = frame.to_csv(index=False).splitlines()
        file.write_text("\n".join([names, *rows, *lines]))

    return write


WRITERS = {
    "sav": pyreadstat.write_sav,
    "zsav": lambda frame, file: pyreadstat.write_sav(frame, file, compress=True),
    "dta": lambda frame, file: frame.to_stata(file, write_index=False, version=118),
    "old dta": lambda frame, file: frame.to_stata(file, write_index=False, version=114),
    "arff": write_arff,
    "ods": lambda frame, file: frame.to_excel(file, index=False, engine="odf"),
    "bare ods": lambda frame, file: frame.to_excel(file, index=False, header=False, engine="odf"),
    "bare csv": lambda frame, file: frame.to_csv(file, index=False, header=False),
    "write.table": lambda frame, file: frame.to_csv(file, sep=" ", index_label=False),
    "descriptions": described("Age in years,Daily dose,Income,Recovered"),
    "units": described("years,mg,,"),
    "survey": described("How old?,How much?,Income?,Well?", "{q1},{q2},{q3},{q4}"),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_every_format_gives_the_same_fit(tmp_path, kind):
    WRITERS[kind](CLEAN, tmp_path / "t.ods")  # The name says nothing.
    data = load(tmp_path / "t.ods")
    assert np.array_equal(np.c_[data.features, data.y], CLEAN)
    fit = sm.Logit(data.y, sm.add_constant(data.features)).fit(disp=False)
    assert -fit.llf == pytest.approx(25.002844, abs=1e-6)
    guessed = kind.startswith("bare") or kind in ("descriptions", "units", "survey")
    assert bool(data.reading_notes) == guessed


@pytest.mark.parametrize("row", ["absent,absent,absent,1", "7z,,,", "x,y,3,z"])
def test_a_bad_first_row_is_no_second_header(tmp_path, row):
    described(row)(CLEAN, tmp_path / "t")
    with pytest.raises(InputError, match="line 2"):
        load(tmp_path / "t")


@pytest.mark.parametrize("kind", ["sav", "zsav", "dta", "old dta", "arff", "ods"])
def test_a_damaged_file_is_refused_or_read(tmp_path, kind):
    WRITERS[kind](CLEAN, file := tmp_path / "t.ods")
    whole, refusals = file.read_bytes(), 0
    for size in np.random.default_rng(0).integers(20, len(whole), 8):
        file.write_bytes(whole[:size])
        try:
            read_table(file)
        except InputError as error:
            refusals += str(error).startswith("t.ods")
    assert refusals


@pytest.fixture
def survey(tmp_path):
    frame = CLEAN.assign(
        age=[999, *CLEAN.age[1:]], 지역=[2, 1, 3, 1, 2, 9] * 10, mood=[1, 2, 3, 4, 5] * 12
    )
    labels = {
        "outcome": {0: "stayed home", 1: "moved"},
        "지역": {1: "서울", 2: "부산", 3: "대구", 9: "거절"},
        "mood": {1: "low", 5: "high"},
        "age": {999: "refused"},
    }
    file = tmp_path / "t.sav"
    pyreadstat.write_sav(frame, file, variable_value_labels=labels, missing_ranges={"age": [999]})
    return file


def test_value_labels_and_missing_codes(survey):
    data = load(survey, target="outcome")
    assert data.names == ("age", "dose", "income", "지역=부산", "지역=대구", "지역=거절", "mood")
    assert (data.classes[1], data.missing) == ("moved", (("age", 1),))
    assert np.array_equal(data.y, CLEAN.outcome[1:])
    (note,) = data.reading_notes
    assert note.startswith("mood is read as numbers") and "5 is 'high'" in note


@pytest.mark.parametrize(("missing", "positive"), [(9, 0), ("거절", "stayed home")])
def test_settings_take_the_code_or_the_label(survey, missing, positive):
    data = load(survey, target="outcome", missing=(missing,), positive=positive)
    assert (len(data.y), data.classes[1]) == (49, "stayed home")


def test_a_filter_sees_the_labels(survey):
    data = load(survey, target="outcome", where="지역 != '대구'", missing=(9,))
    assert (len(data.y), data.encoded[0].levels) == (39, ("부산",))


def test_statas_missing_codes_and_a_yes_coded_first(tmp_path):
    frame = CLEAN.assign(age=["a", None, *CLEAN.age[2:]], outcome=2 - CLEAN.outcome)
    pyreadstat.write_dta(
        frame,
        tmp_path / "t",
        missing_user_values={"age": ["a"]},
        variable_value_labels={"outcome": {1: "yes", 2: "no"}},
    )
    data = load(tmp_path / "t")
    assert np.array_equal(np.c_[data.features, data.y], CLEAN[2:])


def test_arff_with_dates_text_gaps_and_sparse_rows(tmp_path):
    head = "@relation r\n@attribute 'on date' date 'yyyy-MM-dd'\n@attribute 이름 string\n"
    head += "@attribute x numeric\n@attribute k {0,1,2}\n@data\n"
    (file := tmp_path / "t").write_text(head + "2024-01-31,'a, b',?,2\n{0 ?, 1 c}\n", "utf-8")
    table = read_table(file)
    assert list(map(table.cells, table.names)) == [
        ["2024-01-31", ""], ["a, b", "c"], ["", "0"], ["2", "0"],
    ]  # fmt: skip
    assert list(table.value_labels) == ["k"]
    file.write_text(head + "?,a,1,7\n", "utf-8")
    with pytest.raises(InputError, match=r"line 7: .*nominal value"):
        read_table(file)


def test_an_open_document_with_merged_cells_and_a_far_one(tmp_path):
    frame = pd.DataFrame({"k": ["a", "a", "b"], "n": [1, 2, 3], "y": [0, 1, 0]})
    frame.set_index(["k", "n"]).to_excel(tmp_path / "t.ods", engine="odf")
    assert read_table(tmp_path / "t.ods").cells("k") == ["a", "a", "b"]
    repeated = b'<table:table-row table:number-rows-repeated="9000000">'
    with ZipFile(tmp_path / "t.ods") as near, ZipFile(tmp_path / "far.ods", "w") as far:
        for name in near.namelist():
            far.writestr(name, near.read(name).replace(b"<table:table-row>", repeated))
    with pytest.raises(InputError, match="over the limit"):
        read_table(tmp_path / "far.ods")
