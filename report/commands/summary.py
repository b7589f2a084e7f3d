"""What a build says when it is done."""

from report.facts.core import Answer, Results
from report.facts.data import DataFacts


def describe(results: Results) -> list[str]:
    """The data, the answers and the verdicts, from the content of results.json."""
    data, checks = results["data"], results["checks"]
    size = f"{data['rows']:,} rows, {len(data['terms'])} terms"
    lines = [f"Data: {data['file']}, {size}. {_classes(data)}"]
    lines += _reading_notes(data)
    lines += [f"{key}: {_outcome(problem)}" for key, problem in results["problems"].items()]
    failed = [check for check in checks if not check["passed"]]
    lines += [
        f"FAILED {check['name']}: {_short(check['value'])}, tolerance {_short(check['tolerance'])}"
        for check in failed
    ]
    lines.append(f"Checks: {len(checks) - len(failed)} of {len(checks)} passed.")
    return lines


def _classes(data: DataFacts) -> str:
    if len(data["classes"]) > 2:
        each = map("{} ({:,})".format, data["classes"], data["class_rows"])
        return f"Classes of {data['target']}: {', '.join(each)}."
    merged = f" Merged into the negative class: {', '.join(data['merged'])}." * bool(data["merged"])
    positive = f"{data['target']} = {data['positive']} ({data['positives']:,} of them)"
    return f"Positive class: {positive}.{merged}"


def _reading_notes(data: DataFacts) -> list[str]:
    lines = list(data["reading_notes"])
    if where := data["where"]:
        lacking = f", and {where['undecided']:,} more for a missing value" * bool(
            where["undecided"]
        )
        lines.append(
            f"Kept where {where['condition']}. Rows left out: {where['failed']:,}{lacking}."
        )
    if data["formula"]:
        lines.append(f"Formula: {data['formula']}")
    if data["imputed"]:
        columns = ", ".join(f"{item['name']} ({item['count']:,})" for item in data["imputed"])
        lines.append(f"Missing cells filled with the median or the commonest level: {columns}.")
    if incomplete := data["incomplete_rows"] - data["rare_rows"]:
        lines.append(f"Incomplete rows left out: {incomplete:,}.")
    if data["left_out"]:
        columns = ", ".join(f"{column['name']} ({column['reason']})" for column in data["left_out"])
        lines.append(f"Left out: {columns}.")
    features_lack = any(column["name"] != data["target"] for column in data["missing"])
    if any(column["reason"] == "sparse" for column in data["left_out"]) or (
        features_lack and incomplete > data["rows"]
    ):
        lines.append(
            "Under half of the rows are complete in every column. To fill in the missing cells "
            'instead, set impute = "median" under [data].'
        )
    if data["rare"]:
        columns = ", ".join(column["name"] for column in data["rare"])
        lines.append(
            f"Rows left out for a level of under 3 rows in {columns}: {data['rare_rows']:,}."
        )
    lines += [
        f"{pool['term']} stands for {pool['levels']:,} levels of under 3 rows each, "
        f"{pool['rows']:,} rows in all."
        for pool in data["pooled"]
    ]
    if data["rare"] or data["pooled"] or any(c["reason"] == "rare" for c in data["left_out"]):
        lines.append("To keep and print a column's rare levels, list it in `categorical`.")
    if data["numbered"]:
        lines.append(
            f"The levels of {', '.join(data['numbered'])} may be people, so they are printed as "
            "1, 2, …. To show them, list the column in `categorical`."
        )
    lines += [
        f"'{note['marker']}' in {note['name']} is read as {note['meaning']}. If it marks a missing "
        "value, list it in `missing`."
        for note in data["markers"]
    ]
    return lines


def _outcome(problem: Answer) -> str:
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
