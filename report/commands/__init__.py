"""The commands, one a file, each with `run(options) -> exit status`."""

from argparse import Namespace

from report.settings.assignments import from_option
from report.settings.lab import Lab, open_lab


def lab_from(options: Namespace) -> Lab:
    return open_lab(
        options.source,
        target=options.target,
        language=options.lang,
        chapters=options.sections,
        templates=options.templates,
        assignments=list(map(from_option, options.set)),
    )
