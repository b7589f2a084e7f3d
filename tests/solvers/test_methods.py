import numpy as np
import pytest

from solvers import Lasso, LogisticLoss, NoPenalty, Objective, Plan, Ridge, Stopping, solve
from solvers.catalogue import METHODS
from solvers.guarantees import guaranteed_gap
from tests.truth import COEF, OBJECTIVE, classroom_trace

ONES = np.ones(9)
EVERY_PLAN = [
    (problem, name, step)
    for problem in "ABC"
    for name, method in METHODS.items()
    for step in method.steps
    if not (problem == "C" and method.needs_gradient)
]


def objective(data, problem):
    penalty = {"A": NoPenalty(), "B": Ridge(10 * ONES), "C": Lasso(10 * ONES)}[problem]
    return Objective(LogisticLoss(*data), penalty)


@pytest.mark.parametrize(("problem", "method", "step"), EVERY_PLAN)
def test_contract(diabetes, problem, method, step):
    f = objective(diabetes, problem)
    plan = Plan(method, step, stopping=Stopping(15 if method == "stochastic" else 300, 1e-4))
    result = solve(f, ONES, plan)
    trace = result.trace

    assert np.array_equal(trace.beta[0], np.ones(9))
    assert len(trace.beta) == len(trace.step) == result.iterations + 1
    assert trace.cost == pytest.approx([f.value(beta) for beta in trace.beta])
    assert (np.diff(trace.passes) > 0.99).all()
    assert result.optimality == pytest.approx(f.optimality(result.beta))
    assert result.reason == ("gradient" if result.optimality < 1e-4 else "iterations")
    # Noisy or constant-length steps only reach a neighbourhood of the optimum.
    rough = plan.batch or step == "unit_length" or (method, step) == ("subgradient", "fixed")
    assert -1e-7 < result.cost - OBJECTIVE[problem] < (8 if rough else 0.01)
    assert np.array_equal(solve(f, ONES, plan).trace.beta, trace.beta)
    if (bound := guaranteed_gap(f, plan, trace, np.array(COEF[problem]))) is not None:
        assert (trace.best_so_far()[1:] - OBJECTIVE[problem] <= bound).all()


def test_a_starts_like_the_classroom_table(diabetes):
    trace = solve(objective(diabetes, "A"), ONES, Plan(stopping=Stopping(9))).trace
    table = np.column_stack([trace.cost, trace.step, trace.beta])
    assert table == pytest.approx(classroom_trace("A"), abs=1e-6)


@pytest.mark.parametrize("method", ["ista", "fista"])
def test_proximal_methods_give_an_exact_zero(diabetes, method):
    result = solve(objective(diabetes, "C"), ONES, Plan(method, stopping=Stopping(2000, 1e-6)))
    assert result.beta == pytest.approx(COEF["C"], abs=1e-6)
    assert list(np.flatnonzero(result.beta == 0)) == [4]


@pytest.mark.parametrize("slope", [lambda g: -g, lambda g: g * np.nan])
def test_a_direction_that_does_not_descend_stalls(diabetes, slope):
    f = objective(diabetes, "A")
    true_gradient = f.gradient
    f.gradient = lambda beta: slope(true_gradient(beta))
    result = solve(f, ONES, Plan())
    assert (result.reason, result.iterations) == ("stalled", 0)


def test_a_step_that_is_too_large_diverges_without_overflow(diabetes):
    result = solve(objective(diabetes, "B"), ONES, Plan(step="fixed", step_size=50))
    assert result.reason == "diverged"
    assert np.isfinite(result.trace.cost).all()
    assert result.best == 0


def test_unit_length_steps_all_move_equally_far(diabetes):
    plan = Plan(step="unit_length", step_size=0.25, stopping=Stopping(20))
    moves = np.diff(solve(objective(diabetes, "A"), ONES, plan).trace.beta, axis=0)
    assert np.linalg.norm(moves, axis=1) == pytest.approx(np.full(20, 0.25))


def test_the_seed_decides_the_batches(diabetes):
    f = objective(diabetes, "A")
    ends = [solve(f, ONES, Plan("minibatch", stopping=Stopping(2), seed=s)).cost for s in (1, 2)]
    assert ends[0] != ends[1]


def test_stopping_rules_alone_and_combined(diabetes):
    def run(**rules):
        result = solve(objective(diabetes, "A"), ONES, Plan(stopping=Stopping(**rules)))
        return result.reason, result.iterations

    # The iterations can be read off the classroom table.
    assert run(iterations=4) == ("iterations", 4)
    assert run(gradient=1) == ("gradient", 9)
    assert run(change=0.1) == ("change", 6)
    assert run(error=363 / 768) == ("error", 3)
    assert run(change=0.1, error=363 / 768) == ("error", 3)
    assert run(change=0.1, error=363 / 768, combine="all") == ("all", 6)
    assert run(iterations=12, change=0.1, error=0.1, combine="all") == ("iterations", 12)


def test_plans_that_make_no_sense_are_refused(diabetes):
    with pytest.raises(ValueError, match="step rule"):
        Plan("subgradient", "backtracking")
    with pytest.raises(ValueError, match="needs a gradient"):
        solve(objective(diabetes, "C"), ONES, Plan("newton"))


@pytest.mark.parametrize("method", ["minibatch", "ista"])
def test_only_the_methods_own_work_is_counted(diabetes, method):
    trace = solve(objective(diabetes, "B"), ONES, Plan(method, stopping=Stopping(3))).trace
    assert trace.passes == pytest.approx(np.arange(4))


def test_the_fixed_step_allows_for_the_curvature_of_the_penalty(diabetes):
    curvature = np.linalg.norm(diabetes[0], 2) ** 2 / 4 + 10
    assert Plan(step="fixed").first_step(objective(diabetes, "B")) == pytest.approx(1 / curvature)


@pytest.mark.parametrize("method", ["subgradient", "minibatch"])
def test_diminishing_steps_fall_with_the_root_of_k(diabetes, method):
    plan = Plan(method, "diminishing", 0.004, Stopping(9))
    steps = solve(
        objective(diabetes, "C" if method == "subgradient" else "A"), ONES, plan
    ).trace.step
    assert steps[[1, 4, 9]] == pytest.approx([0.004, 0.002, 0.004 / 3])
