import numpy as np
import pytest

from report.course.classset.answers import answers_csv
from report.course.classset.collisions import check_distinct
from report.course.classset.jobs import solve_student
from report.course.classset.notebook import starter_notebook
from report.course.classset.roster import Student
from report.course.classset.sheets import Memory
from report.course.classset.variants import data_csv, draw_variant, find_variant
from report.course.classset.worksheet import given_facts
from report.course.grading.method import mark_method
from report.course.grading.submissions import read_submissions
from report.errors import InputError
from report.studies.session import study
from tests.report.course.classset.student import UNSCALED, completed, run_cells
from tests.report.course.classset.support import course_of, make_class, write_lab, write_rows
from tests.truth import INPUTS, ROOT

DIABETES = ROOT / "data" / "diabetes2.csv"


def keys_of(course, count):
    return [solve_student(course, Student(str(number), ""), {}) for number in range(count)]


def test_a_variant_is_a_stratified_sample_of_real_rows():
    course = course_of()
    _, variant = find_variant(course, "007")
    assert (len(variant.dataset.y), variant.dataset.y.sum()) == (614, 214)
    whole = set(map(tuple, np.column_stack([course.dataset.features, course.dataset.y])))
    assert set(map(tuple, np.column_stack([variant.dataset.features, variant.dataset.y]))) < whole
    assert dict(variant.dataset.zeros)["Insulin"] == np.sum(variant.dataset.features[:, 4] == 0)


def test_a_variant_follows_from_the_seed_and_the_id(tmp_path):
    def drawn(seed, student_id):
        course = course_of(write_lab(tmp_path, DIABETES, f"[model]\nseed = {seed}"))
        _, variant = find_variant(course, student_id)
        return data_csv(variant.dataset), variant.lam

    first, other_id, other_seed = drawn(0, "007"), drawn(0, "7"), drawn(1, "007")
    assert drawn(0, "007") == first
    assert len({*first, *other_id, *other_seed}) == 6


@pytest.mark.slow
def test_sixty_students_share_no_answer(capsys):
    keys = keys_of(course_of(), 60)
    check_distinct(keys, [])
    assert capsys.readouterr().err == ""
    for problem in "ABC":
        coef = np.array([key.schemes[problem].accepted[0].coef for key in keys])
        apart = np.abs(coef[:, None] - coef).max(axis=2)[np.triu_indices(60, 1)]
        assert apart.min() > max(key.schemes[problem].coef_tolerance[0] for key in keys)


def test_a_subsample_that_loses_a_rare_level_is_drawn_again(tmp_path):
    rng = np.random.default_rng(0)
    rows = [(round(rng.normal(), 3), "ab"[i % 3 == 0], i % 2) for i in range(60)]
    rare = [(0.1, "c", 0), (0.2, "c", 1)]
    table = write_rows(tmp_path / "t.csv", [("x", "group", "y"), *rows, *rare])
    course = course_of(write_lab(tmp_path, table, 'categorical = ["group"]'))
    draws, variants = zip(*(find_variant(course, str(n)) for n in range(12)), strict=True)
    assert max(draws) > 0
    assert {variant.dataset.features[:, -1].sum() for variant in variants} == {2}


def test_a_huge_lambda_is_lowered_until_c_keeps_a_feature(tmp_path):
    (key,) = keys_of(course_of(write_lab(tmp_path, DIABETES, "[model]\nlambda = 1e6")), 1)
    assert any(key.schemes["C"].accepted[0].coef[1:])


def test_a_table_too_small_for_the_class_is_refused_before_anything_is_written(tmp_path, capsys):
    rows = [("x", "y"), (1, 0), (2, 1), (3, 0), (4, 1), (5, 1)]
    table = write_rows(tmp_path / "t.csv", rows)
    lab = write_lab(tmp_path, table, "public = true\n[class]\nfraction = 1")
    assert make_class(tmp_path / "class", dict.fromkeys("abcdefghijklmnopqrst", ""), lab) == 2
    assert "within the marking tolerance of each other" in capsys.readouterr().err
    assert not (tmp_path / "class").exists()


def test_sharing_one_problem_is_pointed_out(tmp_path, capsys):
    check_distinct(
        keys_of(course_of(write_lab(tmp_path, DIABETES, "[class]\nfraction = 1")), 2), []
    )
    assert "share the answer to problem A" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("[solver.B]\nstep = 'fixed'\nstep_size = 50", r"makes no progress.*solver\.B"),
        ("[class]\nfraction = 0.001", "Raise `fraction`"),
    ],
)
def test_a_lab_that_cannot_be_marked_is_refused(tmp_path, settings, complaint):
    with pytest.raises(InputError, match=complaint):
        keys_of(course_of(write_lab(tmp_path, DIABETES, settings)), 1)


def methods(*names):
    return "".join(f"[solver.{p}]\nmethod = '{n}'\n" for p, n in zip("ABC", names, strict=True))


@pytest.mark.parametrize(
    ("table", "settings", "asked"),
    [
        (DIABETES, "[model]\nscaling = 'none'", "ABC"),
        (DIABETES, "[model]\nscaling = 'none'\n[solver]\nstart = 'ones'", "ABC"),
        (DIABETES, methods("newton", "accelerated", "fista"), "ABC"),
        (INPUTS / "clean.csv", methods("minibatch", "stochastic", "ista"), "ABC"),
        (DIABETES, "[solver.A]\nstep = 'unit_length'\n[solver.B.stop]\nchange = 0.5", "ABC"),
        (DIABETES, "[solver.A.stop]\ngradient = 1\n[solver.C.stop]\ngradient = 15", "ABC"),
        (INPUTS / "collinear.csv", "", "ABC"),
        (INPUTS / "separated.csv", "", "BC"),
        (INPUTS / "same-markup-headers.csv", "", "ABC"),
        (INPUTS / "same-korean-excel.csv", "", "ABC"),
    ],
)
def test_following_the_worksheet_gives_the_key(tmp_path, table, settings, asked):
    course = course_of(write_lab(tmp_path, table, settings))
    (key,) = keys_of(course, 1)
    _, variant = find_variant(course, key.id)
    core = study("core", variant)["facts"]
    assert all(check["passed"] for check in core["checks"])
    (tmp_path / "data.csv").write_bytes(data_csv(variant.dataset))
    starter = starter_notebook(course.lab, given_facts(core), key, variant)
    edits = [UNSCALED] * ("none" in settings)
    (saved,) = read_submissions(run_cells(completed(starter, *edits, penalised=False), tmp_path))
    assert "".join(key.schemes) == asked
    for problem, scheme in key.schemes.items():
        answer, shown = saved.answer(problem, key), scheme.accepted[0]
        assert scheme.objective_fits(answer.objective, shown)
        assert all(scheme.coef_fits(answer.coef, shown)) or not scheme.unique
        assert mark_method(variant, key, problem, answer).credit == 1


def test_coefficients_that_are_not_unique_are_left_out_of_the_answers():
    text = answers_csv(keys_of(course_of(INPUTS / "collinear.csv"), 1)).decode()
    row = dict(zip(*(line.split(",") for line in text.splitlines()), strict=True))
    assert [bool(row[name]) for name in ("A_objective", "A_beta_0", "B_beta_0")] == [1, 0, 1]


def test_lambda_is_scaled_to_the_sample(tmp_path):
    settings = "[model]\nlambda = 4\n[class]\nfraction = 0.25"
    course = course_of(write_lab(tmp_path, DIABETES, settings))
    drawn = [draw_variant(course, str(number), 0).lam for number in range(50)]
    assert 0.49 < min(drawn) < 0.6
    assert 1.7 < max(drawn) <= 2


def test_students_share_only_what_the_last_one_used():
    memory = Memory()
    for student in range(3):
        memory.next_student()
        assert memory.remembered("formula", lambda student=student: student) == 0
        memory.put(f"figure {student}", student)
    assert [memory.get(f"figure {student}") for student in range(3)] == [None, 1, 2]
