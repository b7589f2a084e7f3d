"""On many seeded tables, each sentence that depends on the results is held to outside truth."""

import re
import warnings
from functools import cache, cached_property
from html import unescape

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

from report.settings.lab import open_lab
from report.settings.locations import BUNDLED_LAB
from report.storage.cache import Cache, cache_folder
from report.studies.session import study
from report.typesetting.document import Document
from tests.running import experiment_on, synthetic

NUMBER = r"(−?[\d,.]+(?:×10−?\d+)?|10−\d+)"
SETTINGS = [
    {},
    {"model": {"lambda": 1e-3}},
    {"model": {"lambda": 300, "penalise_intercept": True}, "solver": {"start": "ones"}},
    {"model": {"scaling": "none", "lambda": 1}},
    {"model": {"lambda": 1e-7}, "solver": {"A": {"step": "unit_length"}}},
    {"solver": {"B": {"step": "fixed", "step_size": 1.0}, "C": {"stop": {"iterations": 9}}}},
]


def number(text):
    plain = re.sub(r"^10−", "1×10−", text.rstrip(".,")).replace("×10", "e")
    return float(plain.replace("−", "-").replace(",", ""))


class Case:
    """A random table, its English text, and what is true of it."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        rows, columns = rng.choice([14, 40, 150]), rng.integers(2, 6)
        features, y = synthetic(rows, columns, seed, intercept=rng.choice([0, -1]))
        y[:6] = 0, 0, 0, 1, 1, 1
        if seed % 5 == 1:
            features[:, 1] = features[:, 0] + rng.choice([0, 0.02]) * features[:, 1]
        if seed % 5 == 2:
            y = rng.permutation(y)
        if seed % 7 == 3:
            features[:, 0] += 9 * y
        features *= rng.choice([1, 40], columns)
        self.experiment = experiment_on(features, y, **SETTINGS[seed % len(SETTINGS)])
        self.X, self.y = self.experiment.design.X, y
        self._studies = cache(lambda name: study(name, self.experiment))
        chapters = "data", "a", "b", "c", "methods", "model", "pitfalls"
        lab = open_lab(BUNDLED_LAB, language="en", chapters=chapters)
        document = Document(lab, self, Cache(cache_folder()))
        document.compose(document.studies.variables())
        html = re.sub(r"<(style|svg).*?</\1>", "", document.html("print"), flags=re.DOTALL)
        self.text = " ".join(unescape(re.sub("<[^>]*>", "", html)).split())
        self.problems = self.facts("core")["problems"]

    def study(self, name):
        return lambda: self._studies(name)

    def figure(self, request):
        return None

    def facts(self, name):
        return self._studies(name)["facts"]

    @cached_property
    def separated(self):
        signed = self.experiment.design.standard_X * (2 * self.y - 1)[:, None]
        best = linprog(-signed.sum(0), -signed, np.zeros(len(signed)), bounds=(-1, 1))
        return -best.fun > 1e-6

    @property
    def dependent(self):
        return np.linalg.matrix_rank(self.experiment.design.standard_X, 1e-6) < self.X.shape[1]

    def size(self, problem, name):
        return abs(self.problems[problem]["sklearn"]["coef"][int(name[1:])])

    def grown(self):
        names = self.experiment.design.terms[1:]
        return [name for name in names if self.size("B", name) > self.size("A", name) + 1e-7]

    def zeros(self):
        """Features on which the loss pulls less than λ."""
        beta = np.array(self.problems["C"]["optimum"]["coef"])
        pull = np.abs(self.X.T @ (1 / (1 + np.exp(-self.X @ beta)) - self.y))[1:]
        return [f"x{j + 1}" for j in np.flatnonzero(pull < self.experiment.lam * (1 - 1e-4))]

    def default_misses(self):
        with warnings.catch_warnings(action="ignore"):
            default = LogisticRegression(fit_intercept=False).fit(self.X, self.y).coef_[0]
        return np.abs(default - self.problems["A"]["coef"]).max()

    def runs(self, test):
        return any(test(problem["method"]) for problem in self.problems.values())

    def mistake(self, name):
        return self.facts("pitfalls")[name]


def named(text):
    return re.findall(r"x\d", text)


def falls(case, before, after):
    return number(before) > number(after)


# A sentence, and what must be true wherever it is printed. Its groups follow the case.
CLAIMS = {
    f"has risen from {NUMBER} to {NUMBER}": lambda c, a, b: number(a) < number(b),
    f"has shortened from {NUMBER} in problem A to {NUMBER}": falls,
    f"shortens the coefficient vector.*? from {NUMBER} to {NUMBER}": falls,
    f"The objective started at {NUMBER} and (?:ended at|reached.*?namely) {NUMBER}": falls,
    "all but unchanged": lambda c: (
        c.problems["B"]["objective"] == pytest.approx(c.problems["A"]["objective"], abs=1e-3)
    ),
    r"the magnitude grew for (.*?)\. The": lambda c, names: set(c.grown()) <= set(named(names)),
    "no penalised coefficient grew": lambda c: not c.grown(),
    "so problem A has no optimum": lambda c: c.separated,
    "estimate does not exist": lambda c: c.separated,
    "exact linear dependence": lambda c: c.dependent,
    "The penalty has determined the coefficients": lambda c: c.separated or c.dependent,
    "Problem A has no unique optimum on these data": lambda c: c.separated or c.dependent,
    "with Wald tests": lambda c: not (c.separated or c.dependent),
    r"At the optimum, the coefficient is 0 for (.*?)\. ": lambda c, names: (
        c.dependent or named(names) == c.zeros()
    ),
    "No coefficient is 0 at the optimum": lambda c: not c.zeros(),
    "sets no coefficient to 0": lambda c: not c.zeros(),
    "the optimum has no zero coefficient": lambda c: not c.zeros(),
    "features are strongly correlated": lambda c: (
        np.linalg.eigvalsh(np.corrcoef(c.X[:, 1:].T))[0] < 0.02
    ),
    "about a tenth of the least strength": lambda c: (
        np.abs((c.y - c.y.mean()) @ c.X[:, 1:]).max() == pytest.approx(10 * c.experiment.lam, 0.05)
    ),
    r"(?:descent|method) converged in ([\d,]+)": lambda c, k: c.runs(
        lambda m: m["iterations"] == number(k) and m["optimality"] < 1e-4
    ),
    r"reached its cap of ([\d,]+)": lambda c, k: c.runs(
        lambda m: m["iterations"] == m["stop"]["iterations"] == number(k)
    ),
    "this method wanders": lambda c: c.runs(lambda m: m["rises"] and not m["converged"]),
    "never fell below its starting value": lambda c: c.runs(
        lambda m: m["objective"] == m["first_objective"]
    ),
    rf"Accuracy is {NUMBER}%, above the {NUMBER}%": falls,
    rf"Accuracy is {NUMBER}%, below the {NUMBER}%": lambda c, a, b: number(a) < number(b),
    rf"Accuracy is {NUMBER}%, about equal to the {NUMBER}%": lambda c, a, b: (
        abs(number(a) - number(b)) < 0.2
    ),
    r"For ([x\d, and]+), the interval includes 1": lambda c, names: all(
        (row["term"] in named(names)) == (row["p"] > 0.05)
        for row in c.facts("model")["inference"]["rows"][1:]
    ),
    r"The rarer class has only (\d+) rows": lambda c, n: int(n) == min(c.y.sum(), (1 - c.y).sum()),
    "was hiding this stall": lambda c: (
        c.mistake("recipe")["B"]["iterations"] <= c.mistake("mismatch")["wrong"]["iterations"]
        and c.mistake("recipe")["B"]["optimality"] < 11
    ),
    f"is {NUMBER} for the mismatched pair and {NUMBER} for the right one, which exposes": falls,
    "the same start, the run meets the test": lambda c: (
        c.mistake("mismatch")["right"]["optimality"] < c.mistake("tight")
    ),
    "the right pair does not meet the tight threshold": lambda c: (
        c.mistake("mismatch")["right"]["optimality"] >= c.mistake("tight")
    ),
    f"gap is {NUMBER}, against {NUMBER} for the flawed [^)]*\\). On these data, dimin": falls,
    f"maximum likelihood estimate by up to {NUMBER}": lambda c, by: (
        c.default_misses() == pytest.approx(number(by), 0.06)
    ),
    f"the largest is {NUMBER}, so the exponential overflows": lambda c, z: number(z) >= 709,
    f"the largest is {NUMBER}, so on these data nothing overflows": lambda c, z: number(z) <= 710,
}


@pytest.mark.slow
def test_every_sentence_is_true_wherever_it_is_printed():
    cases = [Case(seed) for seed in range(24)]
    false, unseen = [], []
    for sentence, holds in CLAIMS.items():
        found = [
            (seed, match, holds(case, *match.groups()))
            for seed, case in enumerate(cases)
            for match in re.finditer(sentence, case.text)
        ]
        false += [(seed, match[0]) for seed, match, true in found if not true]
        unseen += [sentence] * (not found)
    assert (false, unseen) == ([], [])

    for case in cases:
        assert not re.search("wide use|widely used|common solution", case.text)
        # A remedy that did not work is said not to have.
        stalled = case.mistake("mismatch")["right"]["stop_reason"] != "gradient"
        assert ("does not meet the tight threshold" in case.text) == stalled
