"""Time `solvers.fit` beside the fastest of scikit-learn, glum and skglm: python -m benchmarks.fit

Every solver must reach a relative objective gap of 1e-8. `fit` runs with its defaults, and a peer
at the loosest power of ten that gets there. A peer is cut off once a run that misses the gap has
taken longer than the best peer's whole fit, since more work can only be slower.
Times are wall times with the libraries' default threads, as users have them, or with `--threads`.
With `--classes` the peers are scikit-learn's multinomial solvers.
"""

import argparse
import heapq
import math
import statistics
import sys
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import logsumexp
from threadpoolctl import threadpool_limits

from benchmarks.fit_data import HARD_KINDS, make_data
from benchmarks.fit_peers import PEERS, Peer
from solvers.losses.logistic import softplus
from solvers.optimum import fit

GAP = 1e-8
SHAPES = ("768x9", "8000x150", "4000x400", "5000x500", "20000x300", "100000x50", "1000000x20")
HARD_SHAPE = "100000x50"
SHAPES_OF = {
    "plain": SHAPES,
    "correlated": (HARD_SHAPE, "30000x120"),
    "collinear": (HARD_SHAPE, "20000x300"),
}
CLASS_SHAPES = ("1000x10", "1000x50", "20000x20", "5000x200", "300000x50")
CLASS_KINDS = ("plain", "correlated", "heavy-tails")
PENALTIES = ("none", "l2", "l1")
MOST_ITERATIONS = 4096
PATIENCE = 5.0  # seconds for one run, while no peer has reached the gap


@dataclass
class Case:
    X: np.ndarray
    y: np.ndarray
    l1: float
    l2: float
    least: float = math.inf

    def gap(self, intercept: float | np.ndarray, coef: np.ndarray) -> float:
        """Against the least objective that any solver has found, so a peer can expose `fit`."""
        scores = intercept + self.X @ coef.T
        if coef.ndim == 1:
            loss = softplus((1 - 2 * self.y) * scores).sum()
        else:
            own = scores[np.arange(len(scores)), self.y.astype(int)]
            loss = (logsumexp(scores, axis=1) - own).sum()
        value = loss + self.l1 * np.abs(coef).sum() + self.l2 / 2 * np.square(coef).sum()
        self.least = min(self.least, value)
        return value / self.least - 1


def make_case(X: np.ndarray, y: np.ndarray, penalty: str) -> Case:
    """λ is the noise level of a standardised column's gradient, so L1 zeroes some coefficients."""
    amount = math.sqrt(len(y) * (y == 1).var())
    case = Case(X, y, amount * (penalty == "l1"), amount * (penalty == "l2"))
    exact = fit(X, y, case.l1, case.l2, tol=1e-15)
    case.gap(exact.intercept, exact.coef)
    return case


def timed(run):
    begun = time.perf_counter()
    result = run()
    return time.perf_counter() - begun, result


def best_time(run) -> float:
    times = [timed(run)[0] for _ in range(3)]
    while sum(times) < 0.3:
        times.append(timed(run)[0])
    return min(times)


def loosest_time(run, case: Case, cap: int, limit: float) -> float:
    """The time at the loosest tolerance that reaches the gap."""
    for tol in (10.0**-k for k in range(1, 13)):
        seconds, answer = timed(attempt := partial(run, tol, cap))
        if case.gap(*answer) <= GAP:
            return best_time(attempt) if seconds < limit else seconds
        if seconds > limit:
            break
    return math.inf


def race(case: Case) -> dict[str, float]:
    """Each peer's time, or infinity if it was cut off.

    Whichever peer has been quickest so far runs again with twice the iteration cap, until it
    reaches the gap. A hopeless peer thus never gets a run much longer than the winner's.
    """
    by_columns = np.asfortranarray(case.X)
    peers = {peer.name: peer for peer in PEERS if suits(peer, case)}
    times = dict.fromkeys(peers, math.inf)
    queue = [(0.0, name, 2) for name in sorted(peers)]
    while queue:
        seconds, name, cap = heapq.heappop(queue)
        limit = min(1.5 * min(times.values()) + 0.002, PATIENCE)  # with room for a noisy clock
        if seconds > limit:
            break
        X = by_columns if peers[name].by_columns else case.X
        run = partial(peers[name].solve, X, case.y, case.l1, case.l2)
        try:
            seconds, answer = timed(partial(run, 1e-12, cap))
            if case.gap(*answer) <= GAP:
                times[name] = loosest_time(run, case, 2 * cap, limit)
            elif cap < MOST_ITERATIONS:
                heapq.heappush(queue, (seconds, name, 2 * cap))
        except (ArithmeticError, np.linalg.LinAlgError) as error:
            print(f"{name} failed: {error}", file=sys.stderr)
    return times


def suits(peer: Peer, case: Case) -> bool:
    if case.y.max() > 1 and not peer.softmax:
        return False
    return peer.with_l1 if case.l1 else peer.without_l1


def compare(label: str, case: Case, verbose: bool) -> tuple[float, bool]:
    """Print a row of the table. Returns the speed-up and whether `fit` reached the gap."""
    times = race(case)
    if verbose:
        print(label, {name: round(1e3 * time, 2) for name, time in times.items()}, file=sys.stderr)
    best = min(times.values())
    winner = min(times, key=times.get) if math.isfinite(best) else "none reached the gap"
    run = partial(fit, case.X, case.y, case.l1, case.l2)
    ours, found = best_time(run), run()
    gap = case.gap(found.intercept, found.coef)
    cells = f"{1e3 * ours:.2f} | {gap:.0e} | {winner} | {1e3 * best:.2f} | {best / ours:.1f}"
    print(f"| {label} | {cells} |", flush=True)
    return best / ours, found.converged and gap <= GAP


def compile_peers(classes: int) -> None:
    X, y = make_data("plain", 200, 5, 0, classes)
    for case in (make_case(X, y, penalty) for penalty in PENALTIES):
        for peer in (peer for peer in PEERS if suits(peer, case)):
            given = np.asfortranarray(X) if peer.by_columns else X
            peer.solve(given, y, case.l1, case.l2, 1e-6, 50)


def tables(options: argparse.Namespace) -> Iterator[tuple[str, str, int]]:
    for classes in options.classes:
        for kind in options.kinds or (CLASS_KINDS if classes > 2 else ("plain", *HARD_KINDS)):
            usual = CLASS_SHAPES if classes > 2 else SHAPES_OF.get(kind, [HARD_SHAPE])
            yield from ((kind, shape, classes) for shape in options.shapes or usual)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    kinds = ("plain", *HARD_KINDS)
    parser.add_argument("--kinds", nargs="+", choices=kinds)
    parser.add_argument("--classes", nargs="+", type=int, default=[2], help="such as 3 10")
    parser.add_argument(
        "--shapes", nargs="+", help=f"ROWSxCOLUMNS; default {SHAPES}, hard kinds {HARD_SHAPE}"
    )
    parser.add_argument("--penalties", nargs="+", choices=PENALTIES, default=PENALTIES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, help="for every solver; default all cores")
    parser.add_argument("--verbose", action="store_true", help="each peer's time; inf is cut off")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # peers warn at every iteration cap
    compile_peers(min(options.classes))
    threadpool_limits(options.threads)  # only now are all the peers' libraries loaded
    print(
        "| data | shape | classes | penalty | fit, ms | gap | fastest peer | peer, ms | speed-up |"
    )
    print("| --- | --- | ---: | --- | ---: | ---: | --- | ---: | ---: |")
    ratios, accurate = {"plain": [], "hard": []}, True
    for kind, shape, classes in tables(options):
        rows, width = map(int, shape.split("x"))
        X, y = make_data(kind, rows, width, options.seed, classes)
        for penalty in options.penalties:
            label = f"{kind} | {shape} | {classes} | {penalty}"
            if penalty == "none" and rows < 2 * width:  # such data is separated
                continue
            ratio, reached = compare(label, make_case(X, y, penalty), options.verbose)
            accurate &= reached
            if math.isfinite(ratio):
                ratios["plain" if kind == "plain" else "hard"].append(ratio)
    print()
    for group, values in ratios.items():
        if values:
            mean = statistics.geometric_mean(values)
            print(f"- {group}: {mean:.1f}x in geometric mean, {min(values):.1f}x at worst")
    print("- A peer was cut off when a run that missed the gap outlasted the best peer by half.")
    print(f"- `fit` {'reached' if accurate else 'MISSED'} the gap of {GAP:g} with its defaults.")
    return 0 if accurate else 1


if __name__ == "__main__":
    sys.exit(main())
