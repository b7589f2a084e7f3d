"""A whole run, as the command line and the Python API both make it."""

import gc
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from report.pipeline.build import build
from report.pipeline.report import Report
from report.pipeline.worker import Worker
from report.settings.lab import Lab
from report.storage.cache import Cache, cache_folder
from report.storage.privacy import check_publishable


def publish(lab: Lab, formats: tuple[str, ...], out: Path | None, *, cached: bool) -> Report:
    """Builds the report, and writes it if there is an `out`."""
    if out:
        check_publishable(out)
        cached &= not cache_folder().resolve().is_relative_to(out.resolve())
    # Layout makes millions of objects that all live to the end, so collecting is wasted time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        with closing(Worker()) as worker:
            report = build(lab, formats, Cache(cache_folder() if cached else None), worker)
    finally:
        if collecting:
            gc.enable()
    if out is None:
        return report
    from report.storage.output import write_output

    notices = write_output(out, report.files)
    if not lab.settings.data.public:
        # Running a notebook edits it, and edited files are never removed.
        notices += [
            f"{file} may hold the table's rows, which are not public. It was edited, so it is "
            "kept: move it away before you publish the folder."
            for file in sorted([*out.glob("lab.ipynb"), *out.glob("lab.edited-*.ipynb")])
        ]
    return replace(report, warnings=(*notices, *report.warnings))
