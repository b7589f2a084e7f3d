"""From a path to the reader for its format."""

import re
from dataclasses import replace
from pathlib import Path

from report.errors import InputError
from report.reading.delimited import SAMPLE_BYTES, read_delimited
from report.reading.header import HEAD_ROWS, is_description
from report.reading.limits import MAX_FILE_BYTES, check_limit
from report.reading.table import Table
from report.settings import DataSettings

_ZIP, _XLS, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
_SPSS = re.compile(rb"\$FL[23]@")
# Up to Stata 12: the version, the byte order and a 1.
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_ARFF = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*)*+@relation\s", re.IGNORECASE)
_OTHER_FORMATS = (b"%PDF", b"\x1f\x8b")
_FORMATS = "CSV, Excel, OpenDocument, Parquet, SPSS, Stata or ARFF"
# Survey tools put the question, and then their own key for it, under each name.
_MOST_DESCRIPTIONS = 2


def read_observations(path: Path, settings: DataSettings) -> Table:
    """A lab's table, without any rows of descriptions or units under its header."""
    table = read_table(
        path,
        sheet=settings.sheet,
        encoding=settings.encoding,
        target=settings.target or "",
        header=settings.header,
    )
    top = replace(table, columns={n: cells[:HEAD_ROWS] for n, cells in table.columns.items()})
    rows = [list(row) for row in zip(*map(top.cells, top.names), strict=True)]
    skipped = 0
    for row in rows[:_MOST_DESCRIPTIONS]:
        if not is_description(row, rows[_MOST_DESCRIPTIONS:]):
            break
        skipped += 1
    if not skipped:
        return table
    notes = (f"Skipped as a second header: {table.line_word} {n}." for n in table.lines[:skipped])
    columns = {name: cells[skipped:] for name, cells in table.columns.items()}
    return replace(
        table, columns=columns, lines=table.lines[skipped:], notes=(*table.notes, *notes)
    )


def read_table(
    path: Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    target: str | None = None,
    header: bool | None = None,
) -> Table:
    """Read a table, whose format is told from its content. It may have no rows.

    Of a workbook it reads the first sheet, or the first that has the column `target`. An empty
    `target` stands for any column. With a `target`, a longer such sheet further on is an error.
    """
    try:
        if not path.is_file():
            problem = "is not a file" if path.exists() else "does not exist"
            raise InputError(f"{path.name or path} {problem}. Give a {_FORMATS} file.")
        check_limit(path.name, path.stat().st_size, MAX_FILE_BYTES, "bytes")
        with path.open("rb") as file:
            opening = file.read(SAMPLE_BYTES)
        if opening.startswith((_ZIP, _XLS)):
            from report.reading.workbook import read_workbook

            return read_workbook(path, sheet, target, header, zipped=opening.startswith(_ZIP))
        if opening.startswith(_OTHER_FORMATS):
            raise InputError(f"{path.name} is not {_FORMATS}. Save it as one of them.")
        if sheet is not None:
            raise InputError(f"{path.name} has no sheets. Remove `sheet`.", "data.sheet")
        if opening.startswith(_PARQUET) or path.suffix.lower() == ".parquet":
            from report.reading.parquet import read_parquet

            return read_parquet(path)
        if _SPSS.match(opening) or _STATA.match(opening):
            from report.reading.labelled import read_labelled

            return read_labelled(path, "SPSS" if _SPSS.match(opening) else "Stata", encoding)
        if _ARFF.match(opening):
            from report.reading.arff import read_arff

            return read_arff(path, encoding)
        return read_delimited(path, encoding, header)
    except OSError as error:
        raise InputError(
            f"{path.name} cannot be read: {error.strerror or 'it is damaged'}. "
            "Check its permissions, and close any program that holds it open."
        ) from None
