"""`logitlab build`"""

import gc
import os
from argparse import Namespace

from report.commands import lab_from
from report.commands.summary import describe
from report.errors import InputError
from report.messages import warn
from report.pipeline.publish import publish


def run(options: Namespace) -> int:
    gc.disable()
    try:
        report = publish(
            lab_from(options), options.format, options.out, cached=not options.no_cache
        )
    finally:
        gc.freeze()  # The process is about to end, so its garbage need never be visited.
        gc.enable()
    print(*describe(report.results), sep="\n")
    for warning in report.warnings:
        warn(warning)
    names = dict.fromkeys("".join(name.partition("/")[:2]) for name in report.files)
    print("Wrote", ", ".join(f"{options.out}/{name}".replace("/", os.sep) for name in names))
    if report.pdf_error:
        raise InputError(report.pdf_error)
    return 0 if report.verified else 1
