"""The instructor's summary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import mean, median

from report.course.grading.standing import Standing
from report.course.grading.submissions import Submission
from report.course.grading.written import CHANGED, WRITTEN
from report.reading.text import quote, quote_some

LONGEST_BAR = 40
MOST_MISTAKES = 8
# The taught method's honest numbers do not recur on other data, but zeros and ones do.
FEWEST_TELLING_NUMBERS = 3


def overview(standings: Sequence[Standing], handed_in: Iterable[tuple[str, Submission]]) -> str:
    students = [one for one in standings if one.entry.key]
    scores = [one.score for one in students if one.entry.marks]
    sections = {
        "To look at": _troubles(standings),
        "Spread of the scores": _spread(scores),
        "Commonest mistakes": _mistakes(students),
        "A classmate's numbers": _copies(students, handed_in),
        "Written answers": _written(students),
    }
    lines = [
        line
        for title, body in sections.items()
        if body
        for line in (title, *(f"  {line}" for line in body), "")
    ]
    average = f", with a mean of {mean(scores):.1f}" if scores else ""
    return "\n".join([*lines, f"Marked {len(scores)} of {len(students)} students{average}."])


def _troubles(standings: Sequence[Standing]) -> list[str]:
    return [
        " ".join([entry.status.capitalize().replace("_", " "), *[quote(entry.id)] * bool(entry.id)])
        + (f": {' '.join(entry.notes)}" if entry.notes else "")
        for entry in (one.entry for one in standings)
        if entry.status != "graded" or entry.notes
    ]


def _spread(scores: Sequence[float]) -> list[str]:
    if not scores:
        return []
    tens = Counter(min(int(score // 10), 9) for score in scores)
    scale = min(1, LONGEST_BAR / max(tens.values()))
    bars = [
        f"{10 * ten:>2} to {100 if ten == 9 else 10 * ten + 9.9:<4} {tens[ten]:>4} "
        + "#" * max(round(tens[ten] * scale), bool(tens[ten]))
        for ten in range(9, min(tens) - 1, -1)
    ]
    figures = f"lowest {min(scores):g}, median {median(scores):g}, highest {max(scores):g}"
    return [figures, *map(str.rstrip, bars)]


def _mistakes(students: Sequence[Standing]) -> list[str]:
    made: dict[str, set[str]] = defaultdict(set)
    places: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in (one.entry for one in students if one.entry.is_own):
        for problem, mark in entry.marks.items():
            if mark.verdict != "correct":
                for name in mark.verdict, *mark.further:
                    made[name].add(entry.id)
                    places[name][problem] += 1
    return [
        f"{len(made[name]):>4} {name} ("
        + ", ".join(f"{problem}: {count}" for problem, count in sorted(places[name].items()))
        + ")"
        for name in sorted(made, key=lambda name: (-len(made[name]), name))[:MOST_MISTAKES]
    ]


def _copies(students: Sequence[Standing], handed_in: Iterable[tuple[str, Submission]]) -> list[str]:
    """Wrong numbers match no key, but they still match those that they were copied from."""
    taken = {one.entry.id: one.entry.classmates for one in students}
    lines = [
        f"{quote(student)} handed in answers of {quote_some(owners)}."
        for student, owners in taken.items()
        if owners
    ]
    alike: dict[object, set[str]] = defaultdict(set)
    for student, one in handed_in:
        telling = {value for value in one.numbers.values() if value and value != round(value, 3)}
        if student in taken and not taken[student] and len(telling) >= FEWEST_TELLING_NUMBERS:
            alike[frozenset(one.numbers.items())].add(student)
    groups = sorted(sorted(group) for group in alike.values() if len(group) > 1)
    return lines + [f"{quote_some(group, 20)} handed in the same numbers." for group in groups]


def _written(students: Sequence[Standing]) -> list[str]:
    parts = [part for one in students if one.took_part for part in one.written]
    counts = {
        f"wait for a mark in {WRITTEN}": sum(part.points is None for part in parts),
        "changed after they were marked": sum(part.typed.note == CHANGED for part in parts),
        "were not found, and earn 0 unless you type a mark": sum(
            not part.answered and part.typed.mark is None for part in parts
        ),
    }
    return [f"{count:>4} {what}" for what, count in counts.items() if count]
