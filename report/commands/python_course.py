"""`logitlab.make_class` and `logitlab.grade`. They import their work only when called."""

import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from report.commands.python import Place, check_names, table_file
from report.errors import InputError
from report.messages import held_warnings, warn
from report.settings import Language
from report.settings.assignments import from_mapping
from report.settings.lab import open_lab

if TYPE_CHECKING:
    from pandas import DataFrame

    from report.course.classset.session import MadeClass
    from report.course.grading.session import Grades


def make_class(
    roster: "DataFrame | Place",
    table: "DataFrame | Place | None" = None,
    target: str | None = None,
    *,
    out: Place = "class",
    gradebook: Place | None = None,
    lang: Language | None = None,
    templates: Place | None = None,
    settings: Mapping[str, object] | None = None,
    jobs: int | None = None,
) -> "MadeClass":
    """The arguments are the options of `logitlab class`. Bad input raises InputError."""
    from report.course.classset import session

    if jobs is not None and jobs < 1:
        raise InputError("`jobs` must be 1 or more.")
    with _as_a_command(lang) as scratch:
        lab = open_lab(
            table_file(table, scratch),
            target=None if target is None else str(target),
            language=lang,
            templates=_path(templates),
            assignments=list(from_mapping(settings or {})),
        )
        (scratch / "roster").mkdir()
        if not (file := table_file(roster, scratch / "roster")):
            raise InputError("Give a roster.")
        made = session.make_class(file, lab, Path(out).expanduser(), _path(gradebook), jobs)
        for line in made.failed:
            warn(f"A check failed, so this student was not written: {line}")
    return made


def grade(
    answers: Place,
    keys: Place,
    *,
    gradebook: Place | None = None,
    column: str | None = None,
    out: Place = "grades",
    lang: Language | None = None,
    templates: Place | None = None,
) -> "Grades":
    """The arguments are the options of `logitlab grade`. Bad input raises InputError."""
    from report.course.grading import session

    with _as_a_command(lang):
        return session.grade(
            Path(answers).expanduser(),
            Path(keys).expanduser(),
            Path(out).expanduser(),
            gradebook=_path(gradebook),
            column=None if column is None else str(column),
            language=lang,
            templates=_path(templates),
        )


@contextmanager
def _as_a_command(lang: Language | None) -> Iterator[Path]:
    """Gives a scratch folder, and turns what a command would print into errors and warnings."""
    check_names((), lang)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        held_warnings() as held,
    ):
        try:
            yield Path(scratch)
        except OSError as error:
            raise InputError.of(error) from error
    for message in held:
        warnings.warn(message, stacklevel=4)


def _path(place: Place | None) -> Path | None:
    return None if place is None else Path(place).expanduser()
