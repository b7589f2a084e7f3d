"""Evaluates the formulas that the templates print.

A small translator turns each side of a printed equation into a NumPy expression. It refuses TeX
that it does not know, so a formula cannot pass by being half read.
"""

import re
from functools import cache
from importlib import import_module

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from scipy.special import expit

from report.typesetting.variables import Here
from solvers.steps import SUFFICIENT
from tests.truth import ROOT

LAMBDA = 10.0
SPACING = r"\\[bB]ig(?![a-z])|\\[,\\ ]|&|\\(?:begin|end)\{aligned\}|\\label\{[^}]*\}"
TOKEN = (
    r"\\operatorname\{prox\}_\{th\}|(?:\\beta|g)\^\{\(k-\d\)\}|t_k|\|I\||\d+\.\d+|"
    r"\\beta_(?:c|\{m\}|\{y_i\})|(?:y|u|\\pi)_\{ic\}|d_c|"
    r"\\nabla(?:\^2)? (?:f_A|f|h)|"
    r"\\operatorname\{\w+\}|\\tilde\\beta|\\beta_j|\\pi_i|[xy]_i|f_A|\\ell|\\[a-zA-Z]+|\d+|\S"
)
CLOSING = {"(": ")", "[": "]", "{": "}"}
VALUES = {
    r"\beta": "beta", r"\tilde\beta": "tilde", r"\beta_j": "beta[j]", r"\lambda": "lam",
    r"\pi_i": "sigma(X[i] @ beta)", "x_i": "X[i]", "y_i": "y[i]", "X": "X", "y": "y", "n": "n",
    "p": "p", "e": "np.e", "s": "s", "z": "z", "W": "W", "k": "k", "t": "t", "t_k": "t", "v": "v",
    "g": "g", "g^{(k-1)}": "g", r"\beta^{(k-1)}": "beta", r"\beta^{(k-2)}": "earlier",
    "|I|": "len(I)", "K": "len(B)", r"\beta_c": "B[c]", r"\beta_{m}": "B[m]", "d_c": "D[c]",
    r"\beta_{y_i}": "B[y[i].item()]", "y_{ic}": "(y[i] == c)", r"\pi_{ic}": "P[i - 1, c]",
    "u_{ic}": "(X[i] @ D[c])", "d": "D", "L": "L",
}  # fmt: skip
FUNCTIONS = {
    r"\log": "np.log", r"\sigma": "sigma", r"\operatorname{sign}": "np.sign", "f_A": "f_A",
    r"\ell": "ell", "f": "f", r"\nabla f_A": "gradient_A", r"\nabla f": "gradient",
    r"\nabla h": "gradient_h", r"\nabla^2 f": "hessian", r"\operatorname{prox}_{th}": "prox",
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
        if self.skip("^", "{", "-", "1", "}"):
            return f"np.linalg.inv({code})"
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
        if token in (r"\frac", r"\tfrac"):
            return f"({self.atom()} / {self.atom()})"
        if token in (r"\sum", r"\prod"):
            self.take("_", "{")
            index = self.tokens.pop(0)
            if self.skip(r"\in", "I", "}"):
                indices = "I"
            else:
                self.take("=")
                first = self.until("}")
                self.take("^")
                indices = f"range({first}, {self.atom()} + 1)"
            return f"np.{token[1:]}([{self.product(closing)} for {index} in {indices}], axis=0)"
        if token == r"\sigma" and self.skip("'"):
            return f"slope({self.atom()})"
        if token == r"\max":
            self.take("(")
            return f"max({self.until(',')}, {self.until(')')})"
        if token in FUNCTIONS:
            return f"{FUNCTIONS[token]}({self.atom(closing)})"
        return token if token[0].isdigit() else VALUES[token]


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
def printed(chapter, macro, penalised=True, *arguments):
    """The TeX that a shared macro prints, without its spacing and label."""
    environment = Environment(
        loader=FileSystemLoader(ROOT / "templates"), undefined=StrictUndefined
    )
    environment.filters = AnyFilter(environment.filters)
    environment.globals["setup"] = {
        "penalise_intercept": penalised,
        "classes": 2,
        "sufficient": SUFFICIENT,
        "problems": {
            key: {
                "key": key,
                "penalty": name,
                "tex": import_module(f"solvers.penalties.{name}").PENALTY.tex,
                "lam": LAMBDA,
            }
            for key, name in {"A": "none", "B": "ridge", "C": "lasso"}.items()
        },
    }
    environment.globals["here"] = Here()
    tex = getattr(environment.get_template(f"shared/{chapter}.md").module, macro)(*arguments)
    return re.sub(SPACING, " ", tex.strip().strip("$"))


def sides(tex):
    """The right-hand sides of a chain of equalities."""
    chain = re.split(r"(?<![ijcm])=", tex.partition(r"\in ")[0].strip().rstrip(","))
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
