"""formula, where, exclude, reference and impute, held to pandas and statsmodels."""

import re
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from report.commands.summary import describe
from report.course.classset.stored_table import TABLE, current_table, stored_table
from report.course.classset.variants import data_csv
from report.dataset import LeftOut, RareLevels, load_dataset
from report.dataset.dataset import Filter
from report.dataset.syntax import FUNCTIONS
from report.errors import InputError
from report.settings import DataSettings, ModelSettings, Settings
from report.settings.lab import open_lab
from report.studies import fitted, validation
from report.studies.experiment import Experiment
from tests.running import page_text

ROWS = 240


@pytest.fixture
def frame():
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "age": rng.integers(10, 70, ROWS).astype(float),
            "income": rng.lognormal(3, 1, ROWS).round(2),
            "dose": rng.normal(0, 2, ROWS).round(2),
            "sex": rng.choice(["F", "M"], ROWS),
            "region": rng.choice(["Busan", "Daegu", "Seoul"], ROWS, p=[0.3, 0.3, 0.4]),
            "rank": rng.integers(1, 5, ROWS),
            "score": rng.integers(20, 100, ROWS).astype(float),
            "y": rng.integers(0, 2, ROWS),
        }
    )


@pytest.fixture
def gappy(frame):
    rng = np.random.default_rng(2)
    for name in ("age", "income", "region", "score"):
        frame[name] = frame[name].mask(rng.random(ROWS) < 0.1)
    return frame


@pytest.fixture
def shape(tmp_path):
    def shape(frame, formula=None, **settings):
        frame.to_csv(tmp_path / "t.csv", index=False)
        return load_dataset(tmp_path / "t.csv", DataSettings(file="", formula=formula, **settings))

    return shape


def assert_same_fit(data, formula, frame):
    theirs = smf.logit(formula, frame).fit(disp=0)
    ours = sm.Logit(data.y, sm.add_constant(data.features)).fit(disp=0)
    assert ours.nobs == theirs.nobs
    assert ours.llf == pytest.approx(theirs.llf, rel=1e-10)
    np.testing.assert_allclose(np.sort(ours.params), np.sort(theirs.params), atol=1e-7)


def column(data, name):
    return data.features[:, data.names.index(name)]


@pytest.mark.parametrize(
    "right",
    [
        "np.log(income) + I(age**2) + sex * dose",
        "sex:dose",
        "dose + region:dose",
        "sex * region",
        "sex:region",
        "sex + sex:region",
        "region / age",
        "sex * region * dose",
        "sex:region:dose",
        "(age + dose + sex)**2 - age:dose",
        "C(rank) + np.sqrt(age) + np.abs(dose) + np.exp(dose / 10) + np.log1p(income)",
        "I(age >= 40) * dose + I((dose > 0) & (sex == 'M'))",
        "C(np.floor(age / 20)) + I(income % 7 - dose // 2)",
    ],
)
def test_a_formula_gives_the_fit_of_statsmodels(shape, frame, right):
    assert_same_fit(shape(frame, f"y ~ {right}"), f"y ~ {right}", frame)


def test_terms_read_as_they_were_written(shape, frame):
    data = shape(frame, "y ~ np.log(Income) + I(age^2) + sex * dose + C(rank)")
    assert data.names == (
        "log(income)", "I(age ** 2)", "sex=M", "dose", "rank=2", "rank=3", "rank=4", "sex=M:dose",
    )  # fmt: skip
    assert data.left_out == (LeftOut("region", "unselected"), LeftOut("score", "unselected"))


def test_any_heading_can_be_named(shape, frame):
    names = {"age": "나이", "income": "월 소득(만원)", "dose": "class", "score": "Petal.Width"}
    formula = "y ~ 나이 + log(`월 소득(만원)`) + abs(class) + Petal.Width"
    data = shape(frame.rename(columns=names), formula)
    assert data.names == ("나이", "log(월 소득(만원))", "abs(class)", "Petal.Width")
    assert_same_fit(data, "y ~ age + np.log(income) + np.abs(dose) + score", frame)


def test_a_full_stop_is_the_usable_columns(shape, frame):
    frame["id"] = range(ROWS)
    data = shape(frame, "I(score >= 60) ~ . - y", exclude=("region", "rank"))
    assert data.names == ("age", "income", "dose", "sex=M")
    assert {LeftOut("id", "identifier"), LeftOut("rank", "excluded")} <= set(data.left_out)


def test_a_missing_score_is_in_neither_class(shape, gappy):
    data, known = shape(gappy, "I(score >= 60) ~ dose"), gappy.score.dropna()
    assert data.y.tolist() == (known >= 60).tolist()
    assert data.missing == (("I(score >= 60)", ROWS - len(known)),)


@pytest.mark.parametrize(
    ("where", "query", "needs"),
    [
        ("age >= 18", "age >= 18", ["age"]),
        ("not age < 18", "age >= 18", ["age"]),
        ("20 <= age < 50", "20 <= age < 50", ["age"]),
        ("age != 30", "age != 30", ["age"]),
        ("age**0 == 1", "age > 0", ["age"]),
        ("age > 30 | sex == 'm'", "age > 30 or sex == 'M'", ["age"]),
        ("age > 30 and region != 'Seoul'", "age > 30 and region != 'Seoul'", ["age", "region"]),
        ("region not in ['Seoul']", "region != 'Seoul'", ["region"]),
        ("rank in (1, 3)", "rank in (1, 3)", []),
        ("not missing(age)", "age == age", []),
        ("dose > 0 and log(dose) < 1", "0 < dose < 2.718", []),
        ("ifelse(dose > 0, log(dose), -1) < 0", "dose < 1", []),
        ("max(age, score) > 60", "age > 60 or score > 60", ["age", "score"]),
        ("round(dose) == 0", "-0.5 <= dose <= 0.5", []),
    ],
)
def test_where_keeps_the_rows_known_to_meet_it(shape, gappy, where, query, needs):
    data, decided = shape(gappy, where=where, features=("dose",)), gappy.dropna(subset=needs)
    kept = decided.query(query)
    assert column(data, "dose").tolist() == kept.dose.tolist()
    assert (data.where.failed, data.where.undecided) == (
        len(decided) - len(kept),
        ROWS - len(decided),
    )
    assert data.missing == ()


def test_where_can_leave_two_classes_of_three(shape, frame):
    data = shape(frame.assign(n=range(ROWS)), target="region", where="region != 'Daegu'")
    assert data.classes == ("Busan", "Seoul")
    assert LeftOut("n", "index") in data.left_out


def test_a_logarithm_that_does_not_exist_is_an_error_with_its_line(shape, frame):
    frame.loc[7, "income"] = 0
    with pytest.raises(InputError, match=r"log\(income\) is undefined .* 1 of .* line 9 "):
        shape(frame, "y ~ log(income)")
    assert shape(frame, "y ~ log(income)", where="income > 0").where == Filter("income > 0", 1, 0)


def test_reference(shape, frame):
    data = shape(frame, "y ~ region * dose + C(rank)", reference={"Region": "seoul", "rank": 3})
    theirs = "y ~ C(region, Treatment('Seoul')) * dose + C(rank, Treatment(3))"
    assert_same_fit(data, theirs, frame)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("formula", "y ~ log(incme)", "no column 'incme'. Did you mean 'income'"),
        ("formula", "y ~ age +", "Operator `+`"),
        ("formula", "y ~ age dose", "between `age` and `dose`"),
        ("formula", "y ~ (age", "Write it like"),
        ("formula", "y ~ I(age +)", "cannot be read"),
        ("formula", "y ~ `age", "Close each quote"),
        ("formula", "y ~ age - 1", "always has an intercept"),
        ("formula", "y ~ 1", "no feature"),
        ("formula", "", "no feature"),
        ("formula", "y ~ age ~ dose", "cannot be read"),
        ("formula", "y ~ age | sex", "Write it like"),
        ("formula", "y ~ 2:age", "uses no column"),
        ("formula", "y ~ y + age", "is the target"),
        ("formula", "y ~ log(sex)", "sex holds text"),
        ("formula", "y ~ log(age, 2)", "takes 1 argument"),
        ("formula", "y ~ poly(age, 2)", "unknown function 'poly'"),
        ("formula", "y ~ I(age / (rank - 1))", "undefined"),
        ("formula", "y ~ .**12", "expands to over"),
        ("formula", "y ~ I(age > 0)", "only one value"),
        ("formula", "y ~ open('t.csv')", "unknown function"),
        ("formula", "y ~ I(age.real)", "no column"),
        ("where", "(age).age > 1", "not allowed"),
        ("where", "[age for age in dose]", "no column 'for'"),
        ("where", "age[0] > 1", "not allowed"),
        ("where", "(age)(dose) > 1", "not allowed"),
        ("where", "age > 9**9**9", "too large"),
        ("where", "age" + " + 1" * 500 + " > 0", "nested"),
        ("where", "agee > 1", "Did you mean 'age'"),
        ("where", "age = 18", "Compare with =="),
        ("where", "age", "not true or false"),
        ("where", "age > 99", "no row"),
        ("where", "age == 'old'", "holds numbers"),
        ("where", "region == 'Seul'", "Did you mean 'Seoul'"),
        ("where", "region == Seoul", "Put text in quotes"),
        ("exclude", ("agee",), "Did you mean 'age'"),
        ("exclude", ("y",), "the target"),
        ("reference", {"region": "Seul"}, "Did you mean 'Seoul'"),
        ("reference", {"rank": 2}, "`categorical`"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_names_its_setting(shape, frame, key, value, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        shape(frame, **{key: value})
    assert caught.value.setting == f"data.{key}"


@pytest.mark.parametrize(
    "other", [{"target": "sex"}, {"features": ("age",)}, {"exclude": ("age",)}]
)
def test_settings_that_contradict_a_formula_are_refused(shape, frame, other):
    with pytest.raises(InputError, match=next(iter(other))):
        shape(frame, "y ~ age", **other)


def test_any_text_is_shaped_or_refused(shape, frame):
    words = ["age", "sex", "rank", "'M'", "1", "0", ".", " in ", " not ", "**", "==", "%in%"]
    words += [*"+-*/:()[]{},<~|", *(f"{name}(" for name in ("I", "C", "log", "missing"))]
    rng, shaped = np.random.default_rng(0), 0
    for at in range(300):
        text = " ".join(["age", *rng.choice(words, rng.integers(0, 5))][rng.integers(0, 2) :])
        try:
            data = shape(frame[:30], **{"where" if at % 3 == 0 else "formula": text})
        except InputError:
            continue
        shaped += 1
        assert np.isfinite(data.features).all()
    assert shaped > 10


def test_every_function_is_documented(request):
    page = (request.config.rootpath / "docs" / "shaping.md").read_text(encoding="utf-8")
    assert [name for name in FUNCTIONS if f"`{name}(" not in page] == []


def printed(data):
    return repr({key: value for key, value in asdict(data).items() if key != "refill"})


def test_a_rare_level_of_a_number_is_not_named(shape, frame):
    frame.loc[0, "rank"] = 777
    data = shape(frame, "y ~ C(rank) * dose")
    assert (len(data.y), data.rare) == (ROWS - 1, (RareLevels("rank", 1),))
    assert "777" not in "".join(data.names)


def test_a_rare_combination_is_not_named(shape, frame):
    frame = frame.drop(frame.query("sex == 'M' and region == 'Daegu'").index[2:])
    data = shape(frame, "y ~ sex * region")
    assert (data.rare_rows, data.rare) == (2, (RareLevels("sex:region", 1),))
    assert "sex=M:region=Daegu" not in printed(data)
    kept = shape(frame, "y ~ sex * region", categorical=("sex", "region"))
    assert column(kept, "sex=M:region=Daegu").sum() == 2


def test_people_are_numbered_in_whatever_a_formula_makes(shape, frame):
    frame["teacher"] = frame.region.map({"Busan": "Kim", "Daegu": "Lee", "Seoul": "Choi"})
    data = shape(frame, "y ~ C(teacher):dose + I(teacher == 'Kim')", reference={"teacher": "Lee"})
    assert "teacher=1:dose" in data.names
    assert not re.search("Kim|Lee|Choi", printed(data))


def test_a_filter_does_not_name_the_row_that_it_drops(shape, frame):
    frame.loc[0, "region"] = "Dokdo"
    data = shape(frame, where="region not in ['Dokdo', 'Busan']")
    assert data.where.condition == "region not in ['…', 'Busan']"


@pytest.mark.parametrize(
    "formula", ["y ~ I(age > 100)", "y ~ ifelse(age > 100, 0, 1)", "I(age > 100) ~ dose"]
)
def test_a_formula_cannot_single_out_a_row(shape, frame, formula):
    frame.loc[0, "age"] = 104
    with pytest.raises(InputError, match="away"):
        shape(frame, formula)
    assert len(shape(frame, formula, public=True).y) == ROWS


def filled(frame, training):
    known = frame[training]
    usual = {"age": known.age.median(), "income": known.income.median()}
    return frame.fillna(usual | {"region": known.region.mode()[0]})


IMPUTED = "y ~ np.log(income) + I(age**2) + region * age + dose"


def test_columns_are_filled_before_the_formula(shape, gappy):
    data = shape(gappy, IMPUTED, impute="median", where="dose > -1")
    kept = gappy[gappy.dose > -1]
    assert_same_fit(data, IMPUTED, filled(kept, kept.y >= 0))
    assert {item.column: item.cells.tolist() for item in data.imputed} == {
        name: kept[name].isna().tolist() for name in ("age", "income", "region")
    }


def test_the_target_is_never_filled_and_missing_sees_the_gaps(shape, gappy):
    data = shape(gappy, "I(score >= 60) ~ age + missing(age)", impute="median")
    assert column(data, "missing(age)=True").tolist() == gappy.age[gappy.score > 0].isna().tolist()


def test_a_sample_is_filled_from_its_training_rows_alone(shape, gappy):
    rows = np.arange(1, ROWS, 2)
    sample, part = shape(gappy, IMPUTED, impute="median").subset(rows), gappy.iloc[rows]
    training = ((part.region != "Seoul") & ~(part.age > 50)).to_numpy()
    expected = shape(filled(part, training), IMPUTED).features
    np.testing.assert_allclose(sample.features_learnt_from(training), expected, rtol=1e-12)
    assert not np.allclose(sample.features, expected)
    assert sample.imputed[0].cells.tolist() == part.age.isna().tolist()


def test_cross_validation_imputes_inside_each_fold(shape, gappy, monkeypatch):
    folds, signals = np.arange(ROWS) % 3, []
    monkeypatch.setattr(validation, "make_folds", lambda *_: folds)
    monkeypatch.setattr(fitted, "quality", lambda found, *_: signals.append(found))
    model = ModelSettings(problems=("A",), folds=3)
    settings = Settings(format=1, data=DataSettings(file=""), model=model)
    fitted.study(Experiment(shape(gappy, IMPUTED, impute="median"), settings))
    for fold in range(3):
        table = filled(gappy, folds != fold)
        fit = smf.logit(IMPUTED, table[folds != fold]).fit(disp=0)
        expected = fit.predict(table[folds == fold], which="linear")
        np.testing.assert_allclose(signals[0][folds == fold], expected, atol=1e-6)


def test_a_class_set_stores_and_hands_out_the_shaped_data(gappy, tmp_path):
    gappy.to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "lab.toml").write_text(
        '[data]\nfile = "t.csv"\nformula = "y ~ log(income) + sex:dose"\nwhere = "rank > 1"\n'
        'impute = "median"\nreference = { sex = "M" }'
    )
    lab = open_lab(tmp_path)
    (tmp_path / TABLE).write_bytes(current_table(lab, None).encode())
    stored = stored_table(tmp_path)
    assert current_table(lab, stored) is stored
    variant, kept = stored.dataset.subset(np.arange(50)), gappy[gappy["rank"] > 1]
    heading, *lines = data_csv(variant).decode("utf-8-sig").splitlines()
    assert heading == "log(income),sex=M:dose,sex=F:dose,y"
    expected = np.log(kept.income.fillna(kept.income.median()))[:50]
    np.testing.assert_allclose([float(line.split(",")[0]) for line in lines], expected)
    assert variant.imputed[0].cells.sum() == kept.income[:50].isna().sum()


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("en", ["leaves out {failed} rows", "left out {lacking} rows where", "income ({filled})"]),
        ("ko", ["뺀 행은 {failed}개", "없는 {lacking}개 행", "income({filled}개)"]),
    ],
)
def test_the_report_and_the_terminal_state_each_step(built, gappy, tmp_path, language, said):
    gappy.to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "lab.toml").write_text(
        '[data]\nfile = "t.csv"\nformula = "y ~ log(`income`) * sex"\nwhere = "age >= 18"\n'
        'impute = "median"'
    )
    failed, lacking = (gappy.age < 18).sum(), gappy.age.isna().sum()
    filled = gappy.income[gappy.age >= 18].isna().sum()
    product = built(tmp_path / "lab.toml", language=language, chapters=("data",))
    page = " ".join(page_text(product).replace("\u2060", "").split())
    for words in (*said, "y ~ log(`income`) * sex", "age >= 18"):
        assert words.format(failed=failed, lacking=lacking, filled=filled) in page
    terminal = "\n".join(describe(product.results))
    assert f"left out: {failed}, and {lacking} more" in terminal
    assert f"income ({filled})" in terminal
    assert product.results["data"]["incomplete_rows"] == 0
