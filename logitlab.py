"""logitlab from Python: `logitlab.build(table, target="y")`. docs/python.md describes it."""

from report import __version__
from report.commands.python import build
from report.commands.python_course import grade, make_class
from report.errors import InputError
from report.pipeline.report import Report

__all__ = ["InputError", "Report", "__version__", "build", "grade", "make_class"]
