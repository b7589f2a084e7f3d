"""The printed formulas, evaluated and compared with each other and the truth."""

import re

import numpy as np
import pytest
from scipy.special import expit, log_softmax, softmax

from tests.report.tex import evaluate, printed, sides
from tests.truth import COEF, FREE_INTERCEPT_OBJECTIVE, OBJECTIVE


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


def of_softmax(macro):
    """With c' as the letter m, and the range of each sum over the classes spelt out."""
    tex = printed("softmax", macro).replace("c'", "m")
    return re.sub(r"\\sum_(?:(c)|\{(m)\})", r"\\sum_{\1\2=0}^{K-1}", tex)


@pytest.fixture
def three_classes(small):
    """The data, their coefficients, and SciPy's loss at any coefficients laid end to end."""
    X, y = small[0], np.arange(15) % 3

    def loss(beta):
        return -log_softmax(X @ beta.reshape(3, 4).T, axis=1)[np.arange(15), y].sum()

    return (X, y), np.random.default_rng(0).normal(size=(3, 4)), loss


def test_the_gradient_of_the_softmax(three_classes):
    data, B, loss = three_classes
    names = {"B": B[:, :, None], "P": softmax(data[0] @ B.T, axis=1)}
    for tex in sides(of_softmax("gradient")):
        rows = [evaluate(tex, data, BETA, c=c, **names) for c in range(3)]
        assert np.ravel(rows) == pytest.approx(differentiate(loss, B.ravel()), abs=1e-7), tex


def test_the_curvature_of_the_softmax_and_its_bound(three_classes):
    data, B, loss = three_classes
    chain, constant = of_softmax("hessian").split(r"\qquad")
    # The translator knows the norms of vectors only, so X is given by its greatest singular value.
    L = evaluate(sides(constant)[0].replace("X", "s"), data, BETA, s=np.linalg.norm(data[0], 2))
    bounds = sides(chain)[0].split(r"\le")

    def along(B, D):
        names = {"B": B, "D": D[:, :, None], "P": softmax(data[0] @ B.T, axis=1), "L": L}
        return [float(evaluate(tex, data, BETA, **names)) for tex in bounds]

    D, h = np.random.default_rng(1).normal(size=(3, 4)), 1e-4
    curvature, middle, top = along(B, D)
    second = (loss(B + h * D) - 2 * loss(B) + loss(B - h * D)) / h**2
    assert curvature == pytest.approx(second, rel=1e-5)
    assert curvature < middle < top

    # Two classes that share every row evenly, pulled apart along X's longest axis, attain it.
    even = np.zeros((3, 4))
    even[2, 0] = -50
    curvature, middle, top = along(even, np.outer([1, -1, 0], np.linalg.svd(data[0])[2][0]))
    assert [curvature, middle] == pytest.approx([top, top])
