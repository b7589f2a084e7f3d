"""CSV, TSV and their kin."""

import codecs
import csv
import io
from collections import Counter
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

import charset_normalizer
import numpy as np
import pyarrow as pa

from report.errors import InputError
from report.reading.body import Body, collect, take_head, tidy
from report.reading.header import HEAD_ROWS, Record, find_header
from report.reading.limits import check_shape
from report.reading.table import Table
from report.reading.text import clean

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]
# A tie goes to the earlier one, since commas also occur inside numbers.
SEPARATORS = "\t;|,"
# The encoding and the separator are judged by this much of the file.
SAMPLE_BYTES = 2**20
PARALLEL_BYTES = 2**18

_ENCODING_FIX = "Save it as CSV UTF-8, or set `encoding` under [data] in lab.toml."


def read_delimited(path: Path, encoding: str | None) -> Table:
    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES)
    if sample.startswith(codecs.BOM_UTF16_LE) and len(sample) % 2:
        sample += b"\0"  # The other half of the line end.
    encoding = clean(encoding or "") or _encoding_of(path.name, sample)
    try:
        return _read(path, encoding)
    except LookupError:
        known = "utf-8, utf-16, cp949 or cp1252"
        raise InputError(f"{path.name}: unknown encoding '{encoding}'. Try {known}.") from None
    except UnicodeError:
        raise InputError(f"{path.name} is not {encoding} text. {_ENCODING_FIX}") from None


def _encoding_of(file: str, sample: bytes) -> str:
    match = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS).best()
    if match is None:
        raise InputError(f"{file} is not a table in a known format or encoding. {_ENCODING_FIX}")
    return match.encoding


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
    if path.stat().st_size > PARALLEL_BYTES:
        body = _read_regular(path, encoding, separator, header, len(head[-1][1]))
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
    path: Path, encoding: str, separator: str, header: Record, fields: int
) -> Body | None:
    """Parse in parallel if each line is one row of `fields` cells; otherwise give None."""
    from pyarrow import csv as arrow_csv

    header_line, width = header[0], len(header[1])
    rows = _count_lines(path) - header_line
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
                    skip_rows=header_line,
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
    padded_quotes = any(
        cell.startswith(' "') for c in parsed.columns for cell in c[:50].to_pylist()
    )
    if parsed.num_rows != rows or overflows or padded_quotes:
        return None
    return Body(parsed.columns[:width], np.arange(rows, dtype=np.int64) + header_line + 1)


def _count_lines(path: Path) -> int:
    count, ended = 0, True
    with path.open("rb") as file:
        while block := file.read(SAMPLE_BYTES):
            count += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            ended = block.endswith((b"\n", b"\n\0"))
    return count + (not ended)
