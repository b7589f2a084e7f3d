"""Verifies that no student could hand in a classmate's answers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from report.course.classset.key import Key, Scheme
from report.errors import InputError
from report.messages import warn
from report.reading.text import quote_some

_REMEDY = "Use a larger table, or another `fraction` under [class] or `seed` under [model]."


def check_distinct(new: Sequence[Key], written: Iterable[Key]) -> None:
    """A redraw would make one student's variant depend on another's, so this can only refuse."""
    written = list(written)
    sharing: dict[str, set[str]] = defaultdict(set)
    for position, key in enumerate(new):
        for other in chain(written, new[:position]):
            shared = [p for p, scheme in key.schemes.items() if _overlap(scheme, other.schemes[p])]
            if len(shared) == len(key.schemes):
                raise InputError(
                    f"The answers of {other.id} and {key.id} would lie within the marking "
                    f"tolerance of each other, so nothing was written. {_REMEDY}"
                )
            for problem in shared:
                sharing[problem] |= {key.id, other.id}
    for problem, ids in sorted(sharing.items()):
        warn(
            f"{len(ids)} students ({quote_some(sorted(ids))}) share the answer to problem "
            f"{problem} with a classmate, though not all their answers. {_REMEDY}"
        )


def _overlap(one: Scheme, other: Scheme) -> bool:
    return any(
        marker.accepts(solution.answer)
        for marker, copied in ((one, other), (other, one))
        for solution in copied.accepted
    )
