"""Solutions as students write them, each run in the real notebook on twenty variants."""

import io
import json
import re
import tomllib

import numpy as np
import pytest

from report.course.classset.wording import PlainTemplates
from report.settings.locations import TEMPLATES
from tests.report.course.classset.student import MEAN, UNSCALED, completed, run_cells
from tests.report.course.classset.support import Variant, course_of, write_lab, write_rows

# Short runs, so that 20 variants of each solution are quick.
SHORT = "".join(f"[solver.{p}.stop]\niterations = 30\ngradient = 1e-3\n" for p in "ABC")
LOOP = "    rng, n ="
HALF_IN_VALUE = "l2 * beta**2) / 2", "l2 * beta**2)"
HALF_IN_SLOPE = "+ l2 * beta\n", "+ 2 * l2 * beta\n"
DDOF = "std(axis=0)", "std(axis=0, ddof=1)"
INDICATORS = (
    "    return np.column_stack",
    "    scaled = np.where(np.isin(features, (0, 1)).all(axis=0), features, scaled)\n"
    "    return np.column_stack",
)
LIBRARY = (
    LOOP,
    "    from sklearn.linear_model import LogisticRegression\n"
    "    total = (l1 + l2)[1]\n"
    "    own = dict(C=1 / total, l1_ratio=l1[1] / total, solver='saga') if total else {'C': 1e9}\n"
    "    model = LogisticRegression(max_iter=9999, random_state=0, **own).fit(X[:, 1:], y)\n"
    "    return np.r_[model.intercept_, model.coef_[0]]\n" + LOOP,
)
ONLY_SOLVERS = [
    ("    return np.sum(np.logaddexp", "    raise NotImplementedError  # "),
    ("    return X.T @ (expit", "    raise NotImplementedError  # "),
]
RIGHT = {
    "vectorised": [],
    "row by row, backwards": [
        (
            "np.sum(np.logaddexp(0, X @ beta) - y * (X @ beta))",
            "sum((np.logaddexp(0, X @ beta) - y * (X @ beta)).tolist()[::-1])",
        ),
        ("X.T @ (expit(X @ beta) - y)", "expit(X @ beta)[::-1] @ X[::-1] - y @ X"),
    ],
    "cross-entropy, with the start in its path": [
        (
            "np.sum(np.logaddexp(0, X @ beta) - y * (X @ beta))",
            "-np.sum(np.log(np.where(y == 1, expit(X @ beta), expit(-X @ beta)) + 1e-300))",
        ),
        ("path = []", "path = [start]"),
    ],
    "a fresh line search, and the last point": [
        ("        v = beta\n", "        v, t = beta, 10 if rule == 'backtracking' else t\n"),
        ("    return best", "    return beta"),
    ],
}
# The edits, the share of A, B and C that they earn, the first part gone wrong, and the mistakes.
WRONG = {
    "no half": ([HALF_IN_VALUE, HALF_IN_SLOPE], (100, 50, 100), "objective", {"missing_half"}),
    "no half in the value": ([HALF_IN_VALUE], (100, 60, 100), "objective", {"missing_half"}),
    "a doubled slope": ([HALF_IN_SLOPE], (100, 57.5, 100), "gradient", {"missing_half"}),
    "indicators": ([INDICATORS], (50, 50, 50), "design", {"indicators_unscaled"}),
    "indicators and no half": (
        [INDICATORS, HALF_IN_VALUE, HALF_IN_SLOPE],
        (50, 50, 50),
        "design",
        {"indicators_unscaled", "missing_half"},
    ),
    "unscaled": ([UNSCALED], (50, 50, 50), "design", {"unscaled"}),
    "n - 1": ([DDOF], (50, 50, 50), "design", {"sample_deviation"}),
    "a mean, and the intercept": (
        [*MEAN, ("INTERCEPT_PENALISED", "1")],
        (50, 50, 50),
        "objective",
        {"mean", "intercept_penalised"},
    ),
    "halved steps": ([("t *= SHRINK", "t *= 0.5")], (70, 70, 100), "iterates", {"step"}),
    "steps of 1/k": ([("/ np.sqrt(k)", "/ k")], (100, 100, 70), "iterates", {"step"}),
    "one iteration": ([("stop['iterations'] + 1", "2")], (35, 35, 35), "iterates", {"early"}),
    "a sign in the subgradient": (
        [("y) + l1 * np.sign(beta)", "y) * (1 - 2 * l1.any()) + l1 * np.sign(beta)")],
        (100, 100, 15),
        "gradient",
        {"value"},
    ),
    "a library alone": ([LIBRARY, *ONLY_SOLVERS], (24.5,) * 3, "objective", {"unfinished"}),
}  # fmt: skip


def small_course(folder, settings=SHORT, **options):
    rng = np.random.default_rng(1)
    features = np.c_[rng.normal(size=(90, 2)), rng.random(90) < 0.4]
    y = rng.random(90) < 1 / (1 + np.exp(0.9 - features @ [1.2, -0.8, 0.7]))
    rows = np.c_[features * [9, 2, 1] + [40, 3, 0], y].round(2).tolist()
    table = write_rows(folder / "t.csv", [("age", "dose", "smokes", "ill"), *rows])
    return course_of(write_lab(folder, table, settings), **options)


@pytest.fixture(scope="module")
def variants(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")
    course = small_course(folder, language="en")
    return [Variant(course, folder, str(number)) for number in range(20)]


def shares(entry):
    return tuple(round(100 * mark.credit, 1) for mark in entry.marks.values())


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_solution_earns_everything_on_every_variant(variants, name):
    assert [variant.hand_in(*RIGHT[name]).score for variant in variants] == [100] * 20


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_solution_earns_the_same_on_every_variant(variants, name):
    edits, earned, first, mistakes = WRONG[name]
    entries = [variant.hand_in(*edits) for variant in variants]
    assert [shares(entry) for entry in entries] == [earned] * 20
    for entry in entries:
        lost = [mark for mark in entry.marks.values() if mark.credit < 1]
        assert {mark.first_wrong for mark in lost} == {first}
        assert {named for mark in lost for named in (mark.verdict, *mark.further)} == mistakes


def test_probes_differ_and_their_values_are_those_of_the_definition(variants):
    assert len({tuple(variant.key.schemes["B"].probe.point) for variant in variants}) == 20
    probe, data = variants[0].key.schemes["B"].probe, variants[0].experiment.dataset
    X = (data.features - data.features.mean(axis=0)) / data.features.std(axis=0)

    def f(beta):
        p = 1 / (1 + np.exp(-beta[0] - X @ beta[1:]))
        penalty = variants[0].key.model.lam * beta[1:] @ beta[1:] / 2
        return penalty - np.log(np.where(data.y == 1, p, 1 - p)).sum()

    beta = np.array(probe.point)
    slopes = [(f(beta + h) - f(beta - h)) / 2e-6 for h in 1e-6 * np.eye(4)]
    assert [probe.objective, *probe.gradient] == pytest.approx([f(beta), *slopes], abs=1e-6)


def test_a_library_that_is_left_at_its_defaults_is_named(variants):
    mark = variants[0].hand_in((LOOP, LIBRARY[1].replace(", **own", ""))).marks["B"]
    assert (mark.parts["answer"], mark.further) == ((0.175, 0.35), ("default_penalty",))


def test_an_untouched_notebook_runs_and_earns_nothing(variants):
    entry = variants[0].marked(run_cells(json.loads(variants[0].starter), variants[0].folder))
    assert (entry.score, {mark.verdict for mark in entry.marks.values()}) == (0, {"blank"})


def test_a_function_that_fails_costs_no_other_problem(variants):
    entry = variants[0].hand_in(("def solve_b(X, y, start, plan):", "def solve_b(X):"))
    assert shares(entry) == (100, 35, 100)


def self_checks(variant, *edits):
    notebook, printed = completed(variant.starter, *edits, penalised=False), io.StringIO()
    run_cells(notebook, variant.folder, printed)
    return dict(re.findall(r"^(\w+) (passes|is WRONG)", printed.getvalue(), re.MULTILINE))


@pytest.mark.parametrize(
    ("edits", "first"),
    [
        *((edits, None) for edits in RIGHT.values()),
        ([INDICATORS], "design_matrix"),
        ([HALF_IN_VALUE], "objective_b"),
        ([HALF_IN_SLOPE], "gradient_b"),
        ([("/ np.sqrt(k)", "/ k")], "solve_c"),
    ],
)
def test_the_self_checks_find_the_first_wrong_function(variants, edits, first):
    said = self_checks(variants[0], *edits)
    assert len(said) == 10
    assert next((name for name, verdict in said.items() if verdict != "passes"), None) == first


def test_the_self_checks_give_no_answer_away(variants):
    scheme, starter = variants[0].key.schemes["B"], variants[0].starter.decode()
    secrets = scheme.probe.objective, *scheme.probe.gradient, *scheme.probe.paths[0][-1]
    assert [v for v in (*secrets, *scheme.accepted[0].coef) if f"{abs(v):.8f}"[:6] in starter] == []


def test_the_lab_sets_the_points(tmp_path):
    points = "[class.points]\nobjective = 6\ngradient = 0\niterates = 3\nanswer = 21\n"
    entry = Variant(small_course(tmp_path, SHORT + points), tmp_path).hand_in(HALF_IN_SLOPE)
    assert (entry.score, entry.total) == (26, 30)
    assert (list(entry.marks["B"].parts), entry.marks["B"].first_wrong) == (
        ["objective", "iterates", "answer"],
        "gradient",
    )


def test_feedback_names_the_part_and_both_mistakes(keys, grade, tmp_path):
    starter = (keys.parent / "handouts/007/starter.ipynb").read_text("utf-8")
    notebook = completed(starter, HALF_IN_VALUE, HALF_IN_SLOPE, penalised=False)
    row = grade(run_cells(notebook, tmp_path))[0]
    assert row["mistakes"] == "B: missing_half, intercept_free; C: intercept_free"
    say = tomllib.loads((TEMPLATES / "ko/class/words.toml").read_text("utf-8"))["feedback"]
    text = (tmp_path / "grades/feedback/007.txt").read_text("utf-8")
    for line in (
        say["first_wrong"].format("목적함수"),
        say["verdict"]["missing_half"],
        "첫 반복점: 5 / 10",
    ):
        assert line in text


def test_both_languages_have_the_same_words(tmp_path):
    def names(table):
        return {name: names(own) if isinstance(own, dict) else None for name, own in table.items()}

    korean, english = (small_course(tmp_path, language=one).lab for one in ("ko", "en"))
    assert names(PlainTemplates(korean).words) == names(PlainTemplates(english).words)
