"""A table as the DataFrame that the instructor's code gets, and the way back."""

import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from report.dataset.categories import distinct_cells
from report.dataset.missing import MissingCodes
from report.dataset.numeric import read_numbers
from report.errors import InputError
from report.reading import Table, read_table
from report.reading.decimal_marks import DecimalMarks
from report.reading.frames import save_frame
from report.reading.text import clean, fold
from report.settings import DataSettings
from report.storage.cache import file_digest

# Codes such as 007, and numbers too long for a float, would not survive as numbers.
_CODE = r"^\s*(0\d+|\d{16,})\s*$"


def to_frame(table: Table, settings: DataSettings) -> pd.DataFrame:
    """Numbers and missing values are read as the model reads them. The rest is text."""
    missing = MissingCodes(settings.missing, table.columns.values())
    marks = DecimalMarks(table, settings.decimal)
    return pd.DataFrame({name: _column(table, name, missing, marks) for name in table.names})


def _column(table: Table, name: str, missing: MissingCodes, marks: DecimalMarks) -> Any:
    cells, labels = table.columns[name], table.value_labels.get(name)
    if pa.types.is_integer(cells.type) and not (cells.null_count or missing.numbers):
        return cells.to_numpy().astype(np.int64)
    coded = cells.type == pa.string() and pc.any(pc.match_substring_regex(cells, _CODE)).as_py()
    if labels is None and not coded:
        with suppress(InputError):  # A column with a typo stays text, for `prepare` to mend.
            if (values := read_numbers(table, name, missing, marks.of(name))) is not None:
                whole = (values == np.floor(values)).all() and np.abs(values).max(initial=0) < 1e15
                return values.astype(np.int64) if whole else values
    distinct, positions = distinct_cells(cells)
    texts, counts = list(map(clean, distinct)), Counter[str]()
    for text, count in zip(texts, np.bincount(positions).tolist(), strict=True):
        counts[text] += count
    codes = missing.among_words(counts, target=False)
    codes |= {fold(label) for label, code in (labels or {}).items() if code in missing.numbers}
    return pd.array([None if fold(text) in codes else text for text in texts], "str")[positions]


def to_table(frame: pd.DataFrame, read: Table) -> tuple[Table, str]:
    """What became of the table `read`, with the digest of its bytes. Its lines count from 1."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = save_frame(frame, Path(folder, "the DataFrame"))
        table, digest = read_table(file), file_digest(file)
    texts = {name for name, cells in table.columns.items() if cells.type == pa.string()}
    labels = {name: codes for name, codes in read.value_labels.items() if name in texts}
    name = f"{read.file} after prepare()"
    return replace(table, file=name, value_labels=labels, notes=read.notes), digest
