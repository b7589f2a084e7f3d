"""Written questions: how they get into a notebook, and how their answers are found in it again."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec

from report.errors import InputError
from report.settings import Settings
from report.typesetting.notebook.cells import Cell

QUESTIONS = "questions.json"  # beside the keys, since `grade` has no lab
# In the text rather than the cell's id, which editors rewrite.
_MARKER = re.compile(r"<!-- question (\d{1,3}|end) -->")


class Question(msgspec.Struct, frozen=True):
    number: int
    text: str
    points: float


def posed_questions(settings: Settings) -> list[Question]:
    posed = []
    for number, question in enumerate(settings.class_set.questions, 1):
        text = question.text
        if isinstance(text, dict):
            text = text.get(settings.report.language) or next(iter(text.values()), "")
        if not text.strip():
            raise InputError(f"Question {number} has no text.", "class.questions")
        posed.append(Question(number, text.strip(), question.points))
    return posed


def stored_questions(keys: Path) -> list[Question]:
    file = keys / QUESTIONS
    try:
        return msgspec.json.decode(file.read_bytes(), type=list[Question]) if file.exists() else []
    except msgspec.DecodeError as error:
        raise InputError(f"{file} is damaged ({error}). Run `logitlab class` again.") from None


def with_questions(
    cells: list[Cell], questions: Sequence[Question], say: Mapping[str, str]
) -> list[Cell]:
    """Before the last cell and the prose that leads to it, so they work with any starter.txt."""
    if not questions:
        return cells
    sources = {"written": f"## {say['title']}\n\n{say['instructions']}"}
    for number, text, points in map(msgspec.structs.astuple, questions):
        heading = say["question"].format(number, f"{points:g}")
        sources[f"question-{number}"] = f"### {heading}\n\n{text}\n\n<!-- question {number} -->"
        sources[f"answer-{number}"] = ""
    sources["written-end"] = "<!-- question end -->\n\n---"
    at = -2 if len(cells) > 1 and cells[-2].kind == "markdown" else -1
    added = [Cell("markdown", source, name=name) for name, source in sources.items()]
    return [*cells[:at], *added, *cells[at:]]


def written_answers(sources: Iterable[str]) -> dict[int, str]:
    """From a notebook's cells: all between a question's marker and the next cell that has one."""
    parts: dict[str, list[str]] = {}
    current: list[str] = []
    for source in sources:
        if marker := _MARKER.search(source):
            if marker[1] == "end":  # what stands above it in its cell is still an answer
                current.append(source[: marker.start()])
            current, source = parts.setdefault(marker[1], []), source[marker.end() :]
        current.append(source)
    parts.pop("end", None)
    answers = {
        int(number): "\n\n".join(filter(None, map(str.strip, texts)))
        for number, texts in parts.items()
    }
    return {number: answer for number, answer in answers.items() if answer}
