"""The work that is spread over processes, one student at a time."""

import gc
import pickle
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

from joblib import cpu_count
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from report import messages
from report.course.classset.folder import Bundle
from report.course.classset.key import Key
from report.course.classset.probes import draw_point, probe_at
from report.course.classset.roster import Student
from report.course.classset.tolerances import marking_schemes
from report.course.classset.variants import Course, data_csv, find_variant, own_generator
from report.pipeline.worker import Pending, Runner, ThisProcess, Worker

# Jobs that wait for each process. Their results are held until they are written.
_AHEAD = 2
# Each worker holds the typesetter and the numerical libraries, so more must be asked for.
MOST_DEFAULT_JOBS = 8


def default_jobs() -> int:
    return min(int(cpu_count()), MOST_DEFAULT_JOBS)


class Crew:
    def __init__(self, runner: Runner, size: int) -> None:
        self._runner, self._size = runner, size

    def each(self, function: Any, jobs: Iterable[tuple[object, ...]]) -> Iterator[Any]:
        """The results of a module-level function, in order."""
        waiting: deque[Pending] = deque()
        for job in jobs:
            waiting.append(self._runner.submit(f"{function.__module__}:{function.__name__}", *job))
            if len(waiting) > _AHEAD * self._size:
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()


@contextmanager
def crew(size: int, apart: bool = False) -> Iterator[Crew]:
    """It stays warm until the end. One BLAS thread each, so that sums do not depend on `size`.

    `apart` keeps even a single job out of this process.
    """
    try:
        with threadpool_limits(1), closing(Worker(size)) as worker:
            yield Crew(worker if size > 1 or apart else ThisProcess(), size)
    finally:
        gc.unfreeze()


def solve_student(
    course: Course, student: Student, recipe: dict[str, str], runs: Path | None = None
) -> Key:
    """The taught runs go to the file `runs`, since those of a whole class may not fit in memory."""
    draw, variant = find_variant(course, student.id)
    schemes = marking_schemes(variant)
    if runs:
        runs.write_bytes(pickle.dumps({name: p.run for name, p in variant.problems.items()}))
    if course.marks_method:
        point = draw_point(variant.design, own_generator(course, student.id, "probe"))
        schemes = {
            name: replace(scheme, probe=probe_at(variant.problems[name], point))
            for name, scheme in schemes.items()
        }
    return Key(
        id=student.id,
        name=student.name,
        language=course.lab.settings.report.language,
        recipe=recipe,
        draw=draw,
        data_sha256=sha256(data_csv(variant.dataset)).hexdigest(),
        terms=len(variant.design.terms),
        model=variant.settings.model,
        solver=variant.settings.solver,
        problems=variant.settings.problems,
        schemes=schemes,
        points=course.lab.settings.class_set.points if course.marks_method else None,
    )


def typeset_student(course: Course, key: Key, runs: Path) -> Bundle:
    # Layout makes millions of objects that all live to its end, so collect once, afterwards.
    gc.disable()
    showing, messages.showing_progress = messages.showing_progress, False
    try:
        # Here, so that the process that only hands out the work never loads the typesetter.
        from report.course.classset.documents import make_bundle

        return make_bundle(course, key, pickle.loads(runs.read_bytes()))
    finally:
        messages.showing_progress = showing
        gc.collect()
        gc.enable()
        if not gc.get_freeze_count():
            gc.freeze()  # the libraries, which later collections then need not go through
