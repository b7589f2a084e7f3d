"""CSV, TSV and their kin."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from report.errors import InputError
from report.reading.body import Body, collect, take_head, tidy
from report.reading.header import HEAD_ROWS, Record, find_header
from report.reading.limits import check_shape
from report.reading.table import Table
from report.reading.text import clean

ENCODINGS = ["utf-8", "cp949", "cp1252"]
# A tie goes to the earlier one, since commas also occur inside numbers.
SEPARATORS = "\t;|,"
# The encoding and the separator are judged by this much of the file.
SAMPLE_BYTES = 2**20
PARALLEL_BYTES = 2**18

_LONE_RETURN = re.compile(r"\r[^\n]")  # A line end that `_count_lines` misses.
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_ENCODING_FIX = "Save it as CSV UTF-8, or set `encoding` under [data] in lab.toml."


def read_delimited(path: Path, encoding: str | None) -> Table:
    encoding = clean(encoding or "") or _encoding_of(path)
    try:
        return _read(path, encoding)
    except LookupError:
        known = "utf-8, utf-16, cp949 or cp1252"
        raise InputError(
            f"{path.name}: unknown encoding '{encoding}'. Try {known}.", "data.encoding"
        ) from None
    except UnicodeError:
        raise InputError(
            f"{path.name} is not {encoding} text. {_ENCODING_FIX}", "data.encoding"
        ) from None


def _encoding_of(path: Path) -> str:
    from bs4 import UnicodeDammit

    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES)
    if len(sample) == SAMPLE_BYTES and not sample.startswith(_UTF16_MARKS):
        sample = sample.rstrip(bytes(range(0x41, 0x100)))  # The last character may be cut.
    found = UnicodeDammit(sample or b" ", user_encodings=ENCODINGS).original_encoding
    if found in ("utf-16le", "utf-16be"):
        return "utf-16"
    if found not in ENCODINGS:
        raise InputError(
            f"{path.name} is not a table in a known format or encoding. {_ENCODING_FIX}"
        )
    return str(found)


def _read(path: Path, encoding: str) -> Table:
    if codecs.lookup(encoding).name == "utf-8":
        encoding = "utf-8-sig"
    with path.open(encoding=encoding, newline="") as file:
        opening = file.read(SAMPLE_BYTES)
    if "\0" in opening:
        raise InputError(f"{path.name} holds binary data, not a table. {_ENCODING_FIX}")
    separator = _separator(opening)
    with closing(_records(path, encoding, separator)) as records:
        head = take_head(records)
    header = find_header(path.name, "line", head)
    body = None
    # A header may span lines, so the body starts where the next record does.
    below = [record for record in head if record[0] > header[0]]
    large = path.stat().st_size > PARALLEL_BYTES
    if below and large and not _LONE_RETURN.search(opening):
        skipped, fields = below[0][0] - 1, len(below[-1][1])
        body = _read_regular(path, encoding, separator, skipped, len(header[1]), fields)
    if body is None:
        with closing(_records(path, encoding, separator)) as records:
            body = collect(path.name, "line", header, records)
    columns, lines = tidy(path.name, "line", header, body)
    return Table(path.name, columns, lines, usual_decimal="." if separator in ", " else None)


def _separator(opening: str) -> str:
    """The separator that cuts the most lines into equally many cells."""
    nonblank = (line for line in io.StringIO(opening, newline="") if line.strip())
    lines = list(islice(nonblank, HEAD_ROWS))

    def agreement(separator: str) -> tuple[int, int]:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):  # Reading the file proper reports it, with its line.
            widths.update(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
        return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))

    best = max(SEPARATORS, key=agreement)
    if agreement(best)[0]:
        return best
    return " " if agreement(" ")[0] == len(lines) else ","


def _records(path: Path, encoding: str, separator: str) -> Generator[Record, None, None]:
    with path.open(encoding=encoding, newline="") as file:
        # Strict, or an unclosed quote would swallow the rows after it.
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{path.name}, line {line}: a quoted value is not closed properly, or is too "
                f'long ({error}). Inside quotes, write each " twice.'
            ) from None


def _read_regular(
    path: Path, encoding: str, separator: str, skipped: int, width: int, fields: int
) -> Body | None:
    """Parse in parallel if each line is one row of `fields` cells; otherwise give None."""
    from pyarrow import csv as arrow_csv

    rows = _count_lines(path) - skipped
    check_shape(path.name, rows, width)
    if fields < width or separator == " ":
        return None
    keys = [str(at) for at in range(fields)]
    try:
        with pa.OSFile(str(path)) as file:
            parsed = arrow_csv.read_csv(
                file,
                arrow_csv.ReadOptions(
                    column_names=keys,
                    skip_rows=skipped,
                    encoding="utf8" if encoding == "utf-8-sig" else encoding,
                    block_size=max(SAMPLE_BYTES, 2**14 * fields),
                ),
                arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
                arrow_csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
            )
    except pa.ArrowInvalid:
        return None
    overflows = any(any(map(str.strip, c.unique().to_pylist())) for c in parsed.columns[width:])
    # Arrow takes a quote after a space for text.
    padded = (cells.filter(pc.starts_with(cells, " ")) for cells in parsed.columns)
    padded_quotes = any(pc.any(pc.match_substring_regex(c, '^ +"')).as_py() for c in padded)
    if parsed.num_rows != rows or overflows or padded_quotes:
        return None
    return Body(parsed.columns[:width], np.arange(rows, dtype=np.int64) + skipped + 1)


def _count_lines(path: Path) -> int:
    count, ended = 0, True
    with path.open("rb") as file:
        while block := file.read(SAMPLE_BYTES):
            count += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            ended = block.endswith((b"\n", b"\n\0"))
    return count + (not ended)
