"""A gradebook as grades.csv, as feedback, and as lines for the terminal."""

from report.course.classset.wording import PlainTemplates
from report.course.grading.gradebook import Entry
from report.reading.text import quote
from report.storage.spreadsheet import csv_text


def grades_csv(entries: list[Entry]) -> bytes:
    problems = next(list(entry.key.problems) for entry in entries if entry.key)
    header = "id", "name", "score", "status", *problems, "mistakes", "notes", "id_text"
    return csv_text([header, *(_row(entry, problems) for entry in entries)]).encode()


def _row(entry: Entry, problems: list[str]) -> list[object]:
    points = {p: round(mark.credit * entry.out_of, 1) for p, mark in entry.marks.items()}
    mistakes = [f"{p}: {m.verdict}" for p, m in entry.marks.items() if m.verdict != "correct"]
    return [
        entry.id,
        entry.key.name if entry.key else "",
        entry.score if entry.key else None,
        entry.status,
        *map(points.get, problems),
        "; ".join(mistakes),
        " ".join(entry.notes),
        # Excel takes 007 for 7 however it is quoted, so this column repeats the id as text.
        f"#{entry.id}" if entry.id else "",
    ]


def feedback(entry: Entry, templates: PlainTemplates) -> bytes:
    marks = [
        {
            "problem": problem,
            "points": _points(mark.credit * entry.out_of),
            "out_of": _points(entry.out_of),
            "verdict": mark.verdict,
            "wrong_terms": [entry.key.symbol(j) for j in mark.wrong_terms if entry.key],
        }
        for problem, mark in entry.marks.items()
    ]
    return templates.render(
        "feedback.txt",
        id=entry.id,
        name=entry.key.name if entry.key else "",
        score=_points(entry.score),
        status=entry.status,
        copies=entry.copies,
        unreadable_cells=entry.unreadable_cells,
        marks=marks,
    ).encode()


def summary(entries: list[Entry]) -> list[str]:
    lines = [
        " ".join([entry.status.capitalize().replace("_", " "), *[quote(entry.id)] * bool(entry.id)])
        + (f": {' '.join(entry.notes)}" if entry.notes else "")
        for entry in entries
        if entry.status != "graded" or entry.notes
    ]
    scores = [entry.score for entry in entries if entry.marks]
    students = sum(entry.key is not None for entry in entries)
    mean = f", with a mean of {sum(scores) / len(scores):.1f}" if scores else ""
    return [*lines, f"Marked {len(scores)} of {students} students{mean}."]


def _points(value: float) -> str:
    return f"{round(value, 1):g}"
