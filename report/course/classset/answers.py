"""The layout of answers.csv, which is also that of the file that a notebook saves."""

from collections.abc import Iterable

from report.course.classset.key import Key
from report.settings.problems import posed_problems
from report.storage.spreadsheet import records_csv

ANSWERS = "answers.csv"
# Followed by the id, in the name of a notebook's file.
ANSWER_FILE_PREFIX = "answers-"


def answer_columns(problem: str, coefficients: int) -> list[str]:
    """By number, as the worksheet has them: a feature's name could be anything."""
    return [f"{problem}_objective", *(f"{problem}_beta_{j}" for j in range(coefficients))]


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
    return row
