"""Spreads the marking of wrong answers over processes. Each takes many fits to explain."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from report.course.classset.jobs import crew, default_jobs
from report.course.classset.key import Key, read_keys
from report.course.grading.gradebook import Entry, Gradebook
from report.course.grading.submissions import Submission

# Fewer do not repay a process's start.
WRONG_ANSWERS_A_PROCESS = 6


def mark_ahead(
    gradebook: Gradebook,
    folder: Path,
    keys: Mapping[str, Key],
    handed_in: Iterable[tuple[str, Submission]],
) -> None:
    wrong = [
        (keys[student], one)
        for student, one in handed_in
        if student in keys
        and not (one.error or one.identity in gradebook.known)
        and not _is_right(keys[student], one)
    ]
    if (size := min(default_jobs(), len(wrong) // WRONG_ANSWERS_A_PROCESS)) > 1:
        with crew(size) as hands:
            entries = hands.each(mark_one, ((folder.resolve(), one) for _, one in wrong))
            for (key, one), entry in zip(wrong, entries, strict=True):
                gradebook.known[one.identity] = replace(entry, key=key)


def mark_one(folder: Path, submission: Submission) -> Entry:
    return _gradebook(folder).marked(submission)


@cache
def _gradebook(folder: Path) -> Gradebook:
    """In a worker, which lives for one run."""
    return Gradebook(folder, read_keys(folder))


def _is_right(key: Key, one: Submission) -> bool:
    return all(scheme.accepts(one.answer(problem, key)) for problem, scheme in key.schemes.items())
