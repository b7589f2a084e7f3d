"""From a path to the reader for its format."""

from pathlib import Path

from report.errors import InputError
from report.reading.delimited import read_delimited
from report.reading.limits import MAX_FILE_BYTES, check_limit
from report.reading.table import Table

_ZIP, _XLS, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
_OTHER_FORMATS = (b"%PDF", b"\x1f\x8b", b"<?xml", b"<html", b"<!DOCTYPE", b"<table", b'{"', b"[{")


def read_table(
    path: Path, *, sheet: str | None = None, encoding: str | None = None, target: str | None = None
) -> Table:
    """Read a table, whose format is told from its content. It may have no rows.

    Of a workbook it reads the first sheet, or the first that has the column `target`. An empty
    `target` stands for any column. With a `target`, a longer such sheet further on is an error.
    """
    try:
        if not path.is_file():
            problem = "is not a file" if path.exists() else "does not exist"
            raise InputError(f"{path.name or path} {problem}. Give a CSV, Excel or Parquet file.")
        check_limit(path.name, path.stat().st_size, MAX_FILE_BYTES, "bytes")
        with path.open("rb") as file:
            magic = file.read(16)
        if magic.startswith((_ZIP, _XLS)):
            from report.reading.workbook import read_workbook

            return read_workbook(path, sheet, target, zipped=magic.startswith(_ZIP))
        if magic.startswith(_OTHER_FORMATS):
            raise InputError(f"{path.name} is not CSV, Excel or Parquet. Save it as one of them.")
        if sheet is not None:
            raise InputError(
                f"{path.name} has no sheets. Remove `sheet` from lab.toml.", "data.sheet"
            )
        if magic.startswith(_PARQUET) or path.suffix.lower() == ".parquet":
            from report.reading.parquet import read_parquet

            return read_parquet(path)
        return read_delimited(path, encoding)
    except OSError as error:
        raise InputError(
            f"{path.name} cannot be read: {error.strerror or 'it is damaged'}. "
            "Check its permissions, and close any program that holds it open."
        ) from None
