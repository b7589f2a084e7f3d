"""The layout of answers.csv, which is also that of the file that a notebook saves."""

from collections.abc import Callable, Iterable
from itertools import chain

from report.course.classset.key import ITERATES, Answer, Key, Working
from report.dataset import Dataset
from report.settings.problems import posed_problems
from report.storage.spreadsheet import records_csv

ANSWERS = "answers.csv"
# Followed by the id, in the name of a notebook's file.
ANSWER_FILE_PREFIX = "answers-"


def answer_columns(problem: str, coefficients: int) -> list[str]:
    """By number, as the worksheet has them: a feature's name could be anything."""
    return [f"{problem}_objective", *(f"{problem}_beta_{j}" for j in range(coefficients))]


def working_columns(problem: str, key: Key) -> list[str]:
    places = range(key.coefficients)
    columns = [
        *(f"X_first_row_{j}" for j in range(key.terms)),
        f"{problem}_probe_objective",
        *(f"{problem}_probe_gradient_{j}" for j in places),
        *(f"{problem}_iterate{k + 1}_beta_{j}" for k in range(ITERATES) for j in places),
    ]
    return columns if key.points else []


def columns_needed(dataset: Dataset, problems: int, *, method: bool) -> int:
    """At most, with the id, the name and the strengths."""
    terms, classes = len(dataset.names) + 1, len(dataset.classes)
    coefficients = terms * (classes if classes > 2 else 1)
    working = terms + problems * (1 + (1 + ITERATES) * coefficients)
    return 2 + problems * (3 + coefficients) + method * working


def answer_from(cell: Callable[[str], float | None], problem: str, key: Key) -> Answer:
    objective, *coef = map(cell, answer_columns(problem, key.coefficients))
    if not (cells := list(map(cell, working_columns(problem, key)))):
        return Answer(objective, coef)
    starts = range(key.terms + 1, len(cells), key.coefficients)
    gradient, *path = (cells[at : at + key.coefficients] for at in starts)
    return Answer(objective, coef, Working(cells[: key.terms], cells[key.terms], gradient, path))


def answers_csv(keys: Iterable[Key]) -> bytes:
    return records_csv([_row(key) for key in sorted(keys, key=lambda key: key.id)]).encode()


def _row(key: Key) -> dict[str, object]:
    row: dict[str, object] = {"id": key.id, "name": key.name}
    for posed in posed_problems(key.settings):
        for strength, own in posed.strengths.items():
            row |= {f"{posed.name}_{strength}": own} if own else {"lambda": key.model.lam}
    for problem, scheme in key.schemes.items():
        shown = scheme.accepted[0]
        coef = shown.coef if scheme.unique else [None] * key.coefficients
        columns = answer_columns(problem, key.coefficients)
        row |= zip(columns, [shown.objective, *coef], strict=True)
    for problem, scheme in key.schemes.items():
        if scheme.probe:
            right = scheme.probe.working
            cells = chain(right.first_row, [right.objective], right.gradient, *right.path)
            row |= zip(working_columns(problem, key), cells, strict=True)
    return row
