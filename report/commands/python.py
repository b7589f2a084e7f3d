"""`logitlab.build`"""

import tempfile
import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from report import FORMATS
from report.errors import InputError, suggest
from report.pipeline.publish import publish
from report.pipeline.report import Report
from report.settings import Language
from report.settings.assignments import from_mapping
from report.settings.lab import open_lab

if TYPE_CHECKING:
    from pandas import DataFrame

Place = str | PathLike[str]


def build(
    table: "DataFrame | Place | None" = None,
    target: str | None = None,
    *,
    out: Place | None = None,
    lang: Language | None = None,
    sections: Sequence[str] | None = None,
    formats: Sequence[str] = FORMATS,
    templates: Place | None = None,
    settings: Mapping[str, object] | None = None,
    cache: bool = True,
) -> Report:
    """The report on a DataFrame, a table's file, or a lab.toml or its folder.

    The arguments are the options of `logitlab build`. Bad input raises InputError.
    """
    formats = _names(formats)
    check_names(formats, lang)
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            lab = open_lab(
                table_file(table, Path(scratch)),
                target=None if target is None else str(target),
                language=lang,
                chapters=None if sections is None else _names(sections),
                templates=Path(templates) if templates else None,
                assignments=list(from_mapping(settings or {})),
            )
            wanted = tuple(name for name in FORMATS if name in formats)
            report = publish(lab, wanted, None if out is None else Path(out), cached=cache)
    except OSError as error:
        raise InputError.of(error) from error
    failed = [] if report.verified else ["A check failed, so the report must not be trusted."]
    for message in filter(None, (*report.warnings, report.pdf_error, *failed)):
        warnings.warn(message, stacklevel=2)
    return report


def check_names(formats: Sequence[str], lang: Language | None) -> None:
    for name, known in (*((name, FORMATS) for name in formats), (lang or "ko", get_args(Language))):
        if name not in known:
            raise InputError(f"'{name}' is unknown. {suggest(str(name), known)}")


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(str.strip, names.split(",")) if isinstance(names, str) else names)


def table_file(table: "DataFrame | Place | None", scratch: Path) -> Path | None:
    if table is None or isinstance(table, str | PathLike):
        return None if table is None else Path(table).expanduser()
    from report.reading.frames import save_frame

    return save_frame(table, scratch / "DataFrame")
