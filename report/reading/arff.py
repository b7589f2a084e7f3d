"""Weka's ARFF files."""

import re
from pathlib import Path

import arff
import pyarrow as pa

from report.errors import InputError
from report.reading.delimited import text_encoding
from report.reading.limits import check_shape
from report.reading.table import Table
from report.reading.typed import typed_table

# liac-arff knows no dates, and cuts the fraction off an "integer", which Weka does not.
_DATE = re.compile(r"""^(\s*@attribute\s+(?:'.*?'|".*?"|\S+)\s+)date\b.*""", re.IGNORECASE)
_INTEGER = re.compile(r"^(\s*@attribute\s.*\s)integer\s*$", re.IGNORECASE)
# It also wants a space after a keyword, where Weka takes a tab.
_KEYWORD = re.compile(r"^\s*(@\w+)\s+")


def read_arff(path: Path, encoding: str | None) -> Table:
    with text_encoding(path, encoding) as codec, path.open(encoding=codec) as file:
        lines = [_declaration(line) if "@" in line else line for line in file]
    attributes = sum(line[:10].lower() == "@attribute" for line in lines)
    check_shape(path.name, len(lines) - attributes, attributes)
    try:
        content = arff.load(lines)
    except (arff.ArffException, ValueError) as error:
        line = f", line {error.line}" if isinstance(error, arff.ArffException) else ""
        reason = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(error).__name__).lower()
        raise InputError(f"{path.name}{line}: not valid ARFF ({reason}). Correct it.") from None
    titles, kinds = zip(*content["attributes"], strict=True)
    stored = [
        pa.chunked_array(
            [[row[at] for row in content["data"]]],
            pa.float64() if kind in ("NUMERIC", "REAL") else pa.string(),
        )
        for at, kind in enumerate(kinds)
    ]
    table = typed_table(path.name, titles, stored)
    for name, kind in zip(table.names, kinds, strict=True):
        if isinstance(kind, list):
            table.value_labels[name] = {}
    return table


def _declaration(line: str) -> str:
    return _KEYWORD.sub(r"\1 ", _INTEGER.sub(r"\1real", _DATE.sub(r"\1string", line)))
