"""The work that is spread over processes, one student at a time."""

import gc
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256

from joblib import Parallel, parallel_config
from threadpoolctl import threadpool_limits

from report.classset.folder import Bundle
from report.classset.key import Key
from report.classset.roster import Student
from report.classset.tolerances import marking_schemes
from report.classset.variants import Course, data_csv, find_variant


@contextmanager
def workers(count: int) -> Iterator[Parallel]:
    """They stay warm until the end. One BLAS thread each, so that sums do not depend on `count`."""
    with (
        threadpool_limits(1),
        parallel_config("loky", inner_max_num_threads=1),
        Parallel(
            count, batch_size=1, return_as="generator", initializer=_prepare, initargs=[os.getpid()]
        ) as parallel,
    ):
        yield parallel


def solve_student(course: Course, student: Student, recipe: dict[str, str]) -> Key:
    draw, variant = find_variant(course, student.id)
    return Key(
        id=student.id,
        name=student.name,
        language=course.lab.settings.report.language,
        recipe=recipe,
        draw=draw,
        data_sha256=sha256(data_csv(variant.dataset)).hexdigest(),
        terms=len(variant.terms),
        model=variant.settings.model,
        solver=variant.settings.solver,
        schemes=marking_schemes(variant),
    )


def typeset_student(course: Course, key: Key) -> Bundle:
    # Layout makes millions of objects that all live to its end, so collect once, afterwards.
    gc.disable()
    try:
        # Here, so that the process that only hands out the work never loads the typesetter.
        from report.classset.documents import make_bundle

        return make_bundle(course, key)
    finally:
        gc.collect()
        gc.enable()


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    # On Windows a launcher may stand between the two, and a parent's id outlives it anyway.
    if os.name == "posix":
        threading.Thread(target=exit_with_parent, daemon=True).start()
