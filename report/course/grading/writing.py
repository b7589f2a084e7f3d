"""A gradebook as grades.csv, and as feedback."""

from report.course.classset.wording import PlainTemplates
from report.course.grading.standing import Standing
from report.storage.spreadsheet import csv_text


def grades_csv(standings: list[Standing]) -> bytes:
    problems = next(list(one.entry.key.problems) for one in standings if one.entry.key)
    parts = [*problems, *(f"Q{part.question.number}" for part in standings[0].written)]
    header = "id", "name", "score", "status", *parts, "mistakes", "notes", "id_text"
    return csv_text([header, *(_row(one, parts) for one in standings)]).encode()


def _row(standing: Standing, parts: list[str]) -> list[object]:
    entry = standing.entry
    written = {f"Q{part.question.number}": part.points for part in standing.written}
    points = {p: round(mark.credit * entry.out_of, 1) for p, mark in entry.marks.items()}
    mistakes = [
        f"{p}: {', '.join([m.verdict, *m.further])}"
        for p, m in entry.marks.items()
        if m.verdict != "correct"
    ]
    return [
        entry.id,
        entry.key.name if entry.key else "",
        standing.score if entry.key else None,
        entry.status,
        *(written.get(part, points.get(part)) for part in parts),
        "; ".join(mistakes),
        " ".join(entry.notes),
        # Excel takes 007 for 7 however it is quoted, so this column repeats the id as text.
        f"#{entry.id}" if entry.id else "",
    ]


def feedback(standing: Standing, templates: PlainTemplates) -> str:
    entry = standing.entry
    marks = [
        {
            "problem": problem,
            "points": _points(mark.credit * entry.out_of),
            "out_of": _points(entry.out_of),
            "verdict": mark.verdict,
            "further": mark.further,
            "first_wrong": mark.first_wrong,
            "parts": {
                name: [_points(share * entry.out_of) for share in shares]
                for name, shares in mark.parts.items()
            },
            "wrong_terms": [entry.key.symbol(j) for j in mark.wrong_terms if entry.key],
        }
        for problem, mark in entry.marks.items()
    ]
    text = templates.render(
        "feedback.txt",
        id=entry.id,
        name=entry.key.name if entry.key else "",
        score=_points(standing.score),
        status=entry.status,
        copies=entry.copies,
        unreadable_cells=entry.unreadable_cells,
        marks=marks,
    )
    return text + _written_feedback(standing, templates) if standing.written else text


def _written_feedback(standing: Standing, templates: PlainTemplates) -> str:
    parts = [
        {
            "number": part.question.number,
            "points": None if part.points is None else f"{part.points:g}",
            "out_of": f"{part.question.points:g}",
            "blank": not part.answered and part.typed.mark is None,
            "comment": part.typed.comment,
        }
        for part in standing.written
    ]
    return templates.render("written.txt", parts=parts, total=_points(standing.total))


def _points(value: float) -> str:
    return f"{round(value, 1):g}"
