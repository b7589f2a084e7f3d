"""A student's work, written from the worksheet alone: it uses none of the project's code."""

import contextlib
import io
import json
import re

SOLUTION = {
    "design": """
def design_matrix(features):
    scaled = (features - features.mean(axis=0)) / features.std(axis=0)
    return np.column_stack([np.ones(len(features)), scaled])
""",
    "loss": """
from scipy.special import expit, softmax

THE_LOSS
def strengths(problem):
    applies = np.resize(np.r_[INTERCEPT_PENALISED, np.ones(features.shape[1])], len(START))
    own = {'l1': 0, 'l2': 0} if problem == 'A' else PENALTIES[problem]
    return own['l1'] * applies, own['l2'] * applies

def penalised(beta, X, y, l1, l2):
    return objective_a(beta, X, y) + np.sum(l1 * np.abs(beta)) + np.sum(l2 * beta**2) / 2
""",
    "penalties": "",
    "solving": """
def soft(u, amount):
    return np.sign(u) * np.maximum(np.abs(u) - amount, 0)

def minimise(X, y, start, plan, objective, slope, l1, l2, path):
    method, rule, stop, t = plan['method'], plan['step'], plan['stop'], plan['step_size']
    f = lambda b: objective(b, X, y)
    penalty = lambda b: l1 * np.sign(b) + l2 * b
    rng, n = np.random.default_rng(SEED), len(y)
    moves = np.ones(len(START))
    if len(START) > X.shape[1] and not (l1 + l2).any():
        moves[:X.shape[1]] = 0
    gradient = lambda b, X=X, y=y: moves * gradient_a(b, X, y)
    beta = previous = best = moves * start
    for k in range(1, stop['iterations'] + 1):
        g = moves * slope(beta, X, y)
        if np.linalg.norm(np.where(beta == 0, soft(g, l1), g)) < (stop['gradient'] or 0):
            return beta
        if k > 1 and abs(f(beta) - f(previous)) < (stop['change'] or 0):
            break
        if rule == 'diminishing':
            t = plan['step_size'] / np.sqrt(k)
        if rule == 'unit_length':
            t = plan['step_size'] / np.linalg.norm(g)
        v = beta
        if method in ('accelerated', 'fista'):
            v = beta + (k - 2) / (k + 1) * (beta - previous)
        previous = beta
        if method == 'newton':
            t = plan['step_size']
            d = np.linalg.lstsq(hessian(beta, X) * np.outer(moves, moves) + np.diag(l2), g)[0]
            while f(beta - t * d) > f(beta) - t * (g @ d) / 4:
                t *= SHRINK
            beta = beta - t * d
        elif method in ('ista', 'fista'):
            beta = soft(v - t * gradient(v), t * l1) / (1 + t * l2)
        elif 'batch_size' in plan:
            for rows in np.array_split(rng.permutation(n), max(1, n // plan['batch_size'])):
                estimate = n / len(rows) * gradient(beta, X[rows], y[rows])
                beta = beta - t * (estimate + penalty(beta))
        else:
            while rule == 'backtracking' and f(v - t * g) > f(v) - SUFFICIENT * t * (g @ g):
                t *= SHRINK
            beta = v - t * moves * slope(v, X, y)
        path.append(beta)
        best = min(best, beta, key=f)
    return best
""",
}
SIGMOID = """
def objective_a(beta, X, y):
    return np.sum(np.logaddexp(0, X @ beta) - y * (X @ beta))

def gradient_a(beta, X, y):
    return X.T @ (expit(X @ beta) - y)

def hessian(beta, X):
    p = expit(X @ beta)
    return X.T @ (X * (p * (1 - p))[:, None])
"""
SOFTMAX = """
def objective_a(beta, X, y):
    Z = X @ beta.reshape(CLASSES, -1).T
    return np.sum(np.logaddexp.reduce(Z, axis=1) - Z[np.arange(len(y)), y])

def gradient_a(beta, X, y):
    P = softmax(X @ beta.reshape(CLASSES, -1).T, axis=1)
    return ((P - np.eye(CLASSES)[y]).T @ X).ravel()

def hessian(beta, X):
    P = softmax(X @ beta.reshape(CLASSES, -1).T, axis=1)
    return sum(np.kron(np.diag(p) - np.outer(p, p), np.outer(x, x)) for p, x in zip(P, X))
"""
# For each problem that a cell has an empty function for.
EACH = {
    "penalties": """
def objective_{0}(beta, X, y):
    return penalised(beta, X, y, *strengths('{1}'))

def gradient_{0}(beta, X, y):
    l1, l2 = strengths('{1}')
    return gradient_a(beta, X, y) + l1 * np.sign(beta) + l2 * beta
""",
    "solving": """
def solve_{0}(X, y, start, plan):
    path = []
    return minimise(X, y, start, plan, objective_{0}, gradient_{0}, *strengths('{1}'), path), path
""",
}
MEAN = ("np.sum(np.logaddexp", "np.mean(np.logaddexp"), ("beta) - y)\n", "beta) - y) / len(y)\n")
UNSCALED = "(features - features.mean(axis=0)) / features.std(axis=0)", "features"


def completed(starter, *edits, penalised=True):
    """The notebook with its functions filled in, and then each (old, new) of `edits` made."""
    notebook = json.loads(starter)
    loss = SOFTMAX if "CLASSES" in str(notebook) else SIGMOID
    if "PROBES" not in str(notebook):  # the set marks the answers alone
        edits = [
            ("(X, y, start, plan):", "(X, y, plan, start=START):"),
            ("), path\n", ")\n"),
            *edits,
        ]
    edits = [*edits, ("INTERCEPT_PENALISED", str(int(penalised)))]
    cells = {cell["id"]: cell for cell in notebook["cells"] if cell["id"] in SOLUTION}
    for name, cell in cells.items():
        empty = dict.fromkeys(re.findall(r"def \w+_(\w+)\(", "".join(cell["source"])))
        each = (EACH.get(name, "").format(problem, problem.upper()) for problem in empty)
        cell["source"] = SOLUTION[name].replace("THE_LOSS", loss) + "".join(each)
    assert all(any(old in cell["source"] for cell in cells.values()) for old, _ in edits)
    for old, new in edits:
        for cell in cells.values():
            cell["source"] = cell["source"].replace(old, new)
    return notebook


def run_cells(notebook, folder, printed=None):
    """Quicker than a kernel. Returns the answer file that it saved."""
    names = {}
    with contextlib.chdir(folder), contextlib.redirect_stdout(printed or io.StringIO()):
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                exec("".join(cell["source"]), names)
    (saved,) = folder.glob("answers-*.csv")
    return saved
