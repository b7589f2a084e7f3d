"""The formulas as the templates print them, evaluated and compared with each other and the truth.

A small translator turns each side of a printed equation into a NumPy expression. It refuses TeX
that it does not know, so a formula cannot pass by being half read.
"""

import re
from functools import cache

import numpy as np
import pytest
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from scipy.special import expit

from tests.truth import COEF, FREE_INTERCEPT_OBJECTIVE, OBJECTIVE, ROOT

LAMBDA = 10.0
SPACING = r"\\[bB]ig(?![a-z])|\\[,\\ ]|&|\\(?:begin|end)\{aligned\}|\\label\{[^}]*\}"
TOKEN = r"\\operatorname\{\w+\}|\\tilde\\beta|\\beta_j|\\pi_i|[xy]_i|f_A|\\ell|\\[a-zA-Z]+|\d+|\S"
CLOSING = {"(": ")", "[": "]", "{": "}"}
VALUES = {
    r"\beta": "beta", r"\tilde\beta": "tilde", r"\beta_j": "beta[j]", r"\lambda": "lam",
    r"\pi_i": "sigma(X[i] @ beta)", "x_i": "X[i]", "y_i": "y[i]", "X": "X", "y": "y", "n": "n",
    "p": "p", "e": "np.e", "s": "s", "z": "z", "W": "W",
}  # fmt: skip
FUNCTIONS = {
    r"\log": "np.log", r"\sigma": "sigma", r"\operatorname{sign}": "np.sign", "f_A": "f_A",
    r"\ell": "ell",
}  # fmt: skip


class Translator:
    """TeX to Python by recursive descent. Factors side by side are multiplied as matrices."""

    def __init__(self, tex):
        self.tokens = re.findall(TOKEN, tex)

    def peek(self):
        return self.tokens[0] if self.tokens else ""

    def take(self, *expected):
        for token in expected:
            assert self.tokens.pop(0) == token

    def skip(self, *wanted):
        found = self.tokens[: len(wanted)] == list(wanted)
        if found:
            self.take(*wanted)
        return found

    def until(self, closing):
        code = "" if self.peek() == "-" else self.product(closing)
        while self.peek() in ("+", "-"):
            code += self.tokens.pop(0) + self.product(closing)
        if closing:
            self.take(closing)
        else:
            assert not self.tokens
        return f"({code})"

    def product(self, closing):
        factors = [self.power(closing)]
        while self.peek() not in ("", "+", "-", closing):
            factors.append(self.power(closing))
        return f"times({', '.join(factors)})"

    def power(self, closing):
        code = self.atom(closing)
        if self.skip("^", r"\top"):
            return f"{code}.T"
        return f"({code} ** {self.atom()})" if self.skip("^") else code

    def atom(self, closing=""):
        token = self.tokens.pop(0)
        if token in CLOSING:
            return self.until(CLOSING[token])
        if token == "|":
            return f"abs{self.until('|')}"
        if token == r"\lVert":
            inside = self.until(r"\rVert")
            self.take("_")
            return f"np.linalg.norm({inside}.ravel(), {self.atom()})"
        if token == r"\frac":
            return f"({self.atom()} / {self.atom()})"
        if token in (r"\sum", r"\prod"):
            self.take("_", "{")
            index = self.tokens.pop(0)
            self.take("=")
            first = self.until("}")
            self.take("^")
            indices = f"range({first}, {self.atom()} + 1)"
            return f"np.{token[1:]}([{self.product(closing)} for {index} in {indices}], axis=0)"
        if token == r"\nabla":
            self.take("f_A")
            return f"gradient_A({self.atom()})"
        if token == r"\sigma" and self.skip("'"):
            return f"slope({self.atom()})"
        if token == r"\max":
            self.take("(")
            return f"max({self.until(',')}, {self.until(')')})"
        if token in FUNCTIONS:
            return f"{FUNCTIONS[token]}({self.atom(closing)})"
        return token if token.isdigit() else VALUES[token]


def times(*factors):
    result = factors[0]
    for factor in factors[1:]:
        scalar = np.size(result) == 1 or np.size(factor) == 1
        result = result * factor if scalar else result @ factor
    return result


class AnyFilter(dict):
    """Lets the tables beside the formulas compile. Their number filters are never called."""

    def get(self, name, default=None):
        return super().get(name, str)


@cache
def printed(chapter, macro, penalised=True):
    """The TeX that a shared macro prints, without its spacing and label."""
    environment = Environment(
        loader=FileSystemLoader(ROOT / "templates"), undefined=StrictUndefined
    )
    environment.filters = AnyFilter(environment.filters)
    environment.globals["setup"] = {"penalise_intercept": penalised}
    tex = getattr(environment.get_template(f"shared/{chapter}.md").module, macro)()
    return re.sub(SPACING, " ", tex.strip().strip("$"))


def sides(tex):
    """The right-hand sides of a chain of equalities."""
    chain = re.split(r"(?<![ij])=", tex.partition(r"\in ")[0].strip().rstrip(","))
    assert len(chain) > 1
    return chain[1:]


@cache
def translated(tex):
    return compile(Translator(tex).until(""), tex, "eval")


def evaluate(tex, data, beta, **more):
    """Rows are numbered from 1 and are row vectors, and β is a column, as in the report."""
    X, y = data
    column = np.reshape(beta, (-1, 1))
    objective = sides(printed("a", "objective"))[-1]
    names = {
        "np": np, "times": times, "sigma": expit, "slope": lambda s: expit(s) * expit(-s),
        "lam": LAMBDA, "n": len(y), "p": X.shape[1] - 1, "X": Rows(X), "y": Rows(y[:, None]),
        "beta": column, "tilde": np.vstack([[0], column[1:]]),
        "f_A": lambda at: evaluate(objective, data, at),
        "ell": lambda at: evaluate(sides(printed("a", "likelihood"))[0], data, at),
        "gradient_A": lambda at: evaluate(sides(printed("a", "gradient"))[-1], data, at)[:, None],
    }  # fmt: skip
    return np.squeeze(np.asarray(eval(translated(tex), names | more)))


class Rows(np.ndarray):
    """A matrix whose item i is its ith row, counted from 1, as a matrix of one row."""

    def __new__(cls, matrix):
        return np.asarray(matrix).view(cls)

    def __getitem__(self, i):
        return np.asarray(self)[i - 1 : i]


def differentiate(function, beta, h=1e-5):
    return np.array(
        [(function(beta + d) - function(beta - d)) / (2 * h) for d in h * np.eye(len(beta))]
    )


@pytest.fixture
def small(diabetes):
    """Few enough rows that the printed product of probabilities does not underflow."""
    X, y = diabetes
    return X[:15, :4], y[:15]


BETA = np.array([-0.7, 0.4, 1.1, -0.3])
GRADIENT_MACRO = {"a": "gradient", "b": "gradient", "c": "subgradient"}
each_problem = pytest.mark.parametrize("chapter", "abc")
each_convention = pytest.mark.parametrize("penalised", [True, False])


def signed(data):
    return data[0], 2 * data[1] - 1


def objective_of(chapter, penalised, data):
    tex = sides(printed(chapter, "objective", penalised))[-1]
    return lambda beta: evaluate(tex, data, beta)


@each_problem
@each_convention
def test_every_form_of_an_objective_agrees(small, chapter, penalised):
    stated = re.split(r"\\text\{[ABC]:\}\\quad", printed("data", "objectives", penalised))
    forms = sides(printed(chapter, "objective", penalised))
    forms += sides(stated[1 + "abc".index(chapter)])
    expected = objective_of(chapter, penalised, small)(BETA)
    for tex in forms:
        assert evaluate(tex, small, BETA) == pytest.approx(expected, rel=1e-12), tex


@each_problem
@each_convention
def test_a_gradient_is_the_derivative_of_its_objective(small, chapter, penalised):
    expected = differentiate(objective_of(chapter, penalised, small), BETA)
    for tex in sides(printed(chapter, GRADIENT_MACRO[chapter], penalised)):
        assert evaluate(tex, small, BETA) == pytest.approx(expected, abs=1e-7), tex


@each_problem
def test_an_objective_has_its_reference_value(diabetes, chapter):
    key = chapter.upper()
    assert objective_of(chapter, True, diabetes)(COEF[key]) == pytest.approx(
        OBJECTIVE[key], abs=1e-6
    )


@pytest.mark.parametrize("chapter", "bc")
def test_a_free_intercept_gives_its_reference_minimum(diabetes, chapter):
    """The printed gradient leads to the point, and the printed objective is evaluated there."""
    key = chapter.upper()
    gradient = sides(printed(chapter, GRADIENT_MACRO[chapter], False))[-1]
    # Both conventions have the same zeros and signs, and with those held f_C is smooth.
    moving = np.array(COEF[key]) != 0
    beta = np.array(COEF[key])
    for _ in range(400):
        beta -= moving * evaluate(gradient, diabetes, beta) / 420
    assert objective_of(chapter, False, diabetes)(beta) == pytest.approx(
        FREE_INTERCEPT_OBJECTIVE[key], abs=1e-6
    )


def test_every_form_of_the_log_likelihood_is_minus_the_objective(small):
    expected = -objective_of("a", True, small)(BETA)
    for tex in sides(printed("a", "likelihood")):
        assert evaluate(tex, small, BETA) == pytest.approx(expected, rel=1e-12), tex


def test_cross_entropy_is_the_objective_over_n(small):
    expected = objective_of("a", True, small)(BETA) / len(small[1])
    for tex in sides(printed("theory", "cross_entropy")):
        assert evaluate(tex, signed(small), BETA) == pytest.approx(expected, rel=1e-12), tex


def test_the_gradient_of_the_cross_entropy(small):
    error = sides(printed("theory", "cross_entropy"))[-1]
    expected = differentiate(lambda beta: evaluate(error, signed(small), beta), BETA)
    for tex in sides(printed("theory", "gradient")):
        assert evaluate(tex, signed(small), BETA) == pytest.approx(expected, abs=1e-8), tex


@pytest.mark.parametrize(("chapter", "macro"), [("theory", "convexity"), ("a", "hessian")])
def test_a_hessian_is_the_derivative_of_its_gradient(small, chapter, macro):
    data = signed(small) if chapter == "theory" else small
    gradient = sides(printed(chapter, "gradient"))[-1]
    (hessian,) = sides(printed(chapter, macro).partition(r"\qquad")[0])
    probability = expit(small[0] @ BETA)
    assert evaluate(hessian, data, BETA, W=np.diag(probability * (1 - probability))) == (
        pytest.approx(differentiate(lambda beta: evaluate(gradient, data, beta), BETA), abs=1e-7)
    )


@pytest.mark.parametrize("s", [-3.0, 0.7])
def test_the_identities_of_the_sigmoid_and_the_stable_loss(small, s):
    forms = [sides(tex)[0] for tex in printed("theory", "sigmoid").split(r"\qquad")]
    forms += sides(printed("pitfalls", "softplus"))
    slope = (expit(s + 1e-5) - expit(s - 1e-5)) / 2e-5
    assert [float(evaluate(tex, small, BETA, s=s, z=s)) for tex in forms] == pytest.approx(
        [expit(s), expit(-s), slope, np.log1p(np.exp(s))]
    )
