"""What a command says while it works, and when it is done."""

import sys
from typing import Any

Facts = dict[str, Any]


def progress(message: str) -> None:
    print(f"  {message} …", file=sys.stderr, flush=True)


def describe(results: Facts) -> list[str]:
    """The data, the three answers and the verdicts, from the content of results.json."""
    data, checks = results["data"], results["checks"]
    lines = [
        f"Data: {data['file']}, {data['rows']:,} rows, {len(data['terms'])} terms. "
        f"Positive class: {data['target']} = {data['positive']} ({data['positives']:,} of them)."
    ]
    if data["incomplete_rows"]:
        lines.append(f"Incomplete rows left out: {data['incomplete_rows']:,}.")
    if data["left_out"]:
        columns = ", ".join(f"{column['name']} ({column['reason']})" for column in data["left_out"])
        lines.append(f"Left out: {columns}.")
    if min(data["positives"], data["negatives"]) == 1:
        lines.append("One class is a single row, and any fit gives that row away. Do not publish.")
    lines += [f"{key}: {_outcome(problem)}" for key, problem in results["problems"].items()]
    failed = [check for check in checks if not check["passed"]]
    lines += [
        f"FAILED {check['name']}: {_short(check['value'])}, tolerance {_short(check['tolerance'])}"
        for check in failed
    ]
    lines.append(f"Checks: {len(checks) - len(failed)} of {len(checks)} passed.")
    return lines


def _outcome(problem: Facts) -> str:
    method, blamed = problem["method"], problem["columns"]
    columns = ", ".join(blamed[:8]) + (f" and {len(blamed) - 8} more" if len(blamed) > 8 else "")
    status = {
        "solved": f"solved, objective {_short(problem['objective'], 10)}",
        "separated": f"no optimum exists: the classes are separated by {columns}",
        "not_unique": f"the optimum is not unique: {columns} are linearly dependent",
    }[problem["status"]]
    ending = "converged" if method["converged"] else f"stopped ({method['stop_reason']})"
    return f"{status}; {method['name']} {ending} after {method['iterations']:,} iterations."


def _short(value: float | None, digits: int = 3) -> str:
    return "not a number" if value is None else f"{value:.{digits}g}"
