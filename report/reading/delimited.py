"""CSV, TSV and their kin."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from report.errors import InputError
from report.importing import import_lean
from report.reading.body import Body, collect, take_head, tidy
from report.reading.header import HEAD_ROWS, Record, find_header
from report.reading.limits import check_shape
from report.reading.numbers import Mark, is_number
from report.reading.table import Table
from report.reading.text import clean

ENCODINGS = ["utf-8", "cp949", "cp1252"]
# A tie goes to the earlier one, since commas also occur inside numbers.
SEPARATORS = "\t;|,"
# The encoding and the separator are judged by this much of the file.
SAMPLE_BYTES = 2**20
PARALLEL_BYTES = 2**18

_LONE_RETURN = re.compile(r"\r[^\n]")  # A line end that `_count_lines` misses.
_WEB_PAGE = re.compile(r"\s*(<|MIME-Version:).*?<(tr|frameset)[\s>]", re.IGNORECASE | re.DOTALL)
_QUOTED_THEN_SPACE = re.compile(r'"[^"]*" [^\s,;|]')
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_ENCODING_FIX = "Save it as CSV UTF-8, or set `encoding` under [data] in lab.toml."


def read_delimited(path: Path, encoding: str | None, header: bool | None) -> Table:
    with text_encoding(path, encoding) as codec:
        return _read(path, codec, header)


@contextmanager
def text_encoding(path: Path, setting: str | None) -> Iterator[str]:
    """The codec to open a text file with. Its failures become messages."""
    encoding = clean(setting or "") or encoding_of(path)
    try:
        yield "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    except LookupError:
        known = "utf-8, utf-16, cp949 or cp1252"
        raise InputError(
            f"{path.name}: unknown encoding '{encoding}'. Try {known}.", "data.encoding"
        ) from None
    except UnicodeError:
        raise InputError(
            f"{path.name} is not {encoding} text. {_ENCODING_FIX}", "data.encoding"
        ) from None


def encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES)
    if len(sample) == SAMPLE_BYTES and not sample.startswith(_UTF16_MARKS):
        sample = sample.rstrip(bytes(range(0x41, 0x100)))  # The last character may be cut.
    dammit = import_lean("bs4").UnicodeDammit
    found: str = dammit(sample or b" ", user_encodings=ENCODINGS).original_encoding
    if found in ("utf-16le", "utf-16be"):
        return "utf-16"
    if found not in ENCODINGS:
        raise InputError(
            f"{path.name} is not a table in a known format or encoding. {_ENCODING_FIX}"
        )
    return str(found)


def _read(path: Path, encoding: str, has_header: bool | None) -> Table:
    with path.open(encoding=encoding, newline="") as file:
        opening = file.read(SAMPLE_BYTES)
    if "\0" in opening:
        raise InputError(f"{path.name} holds binary data, not a table. {_ENCODING_FIX}")
    if _WEB_PAGE.match(opening):
        raise InputError(
            f"{path.name} is a web page (HTML), whatever its name says. Open it in a spreadsheet, "
            "and save it as .xlsx or CSV."
        )
    if opening.startswith(("<?xml", "<!DOCTYPE", '{"', "[{")):
        raise InputError(f"{path.name} is XML or JSON, not a table. Save it as .xlsx or CSV.")
    separator = _separator(opening)
    with closing(_records(path, encoding, separator)) as records:
        head = take_head(records)
    if has_header is not False and _has_row_names(head, separator, opening):
        head[0][1].insert(0, "")
        named, has_header = head[:1], True
    else:
        named = head
    header, notes = find_header(path.name, "line", named, has_header)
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
    usual: Mark | None = "." if separator in ", " else None
    return Table(path.name, columns, lines, usual_decimal=usual, notes=notes)


def _has_row_names(head: list[Record], separator: str, opening: str) -> bool:
    """R's write.table starts each row with its name, and gives those no heading."""
    if len(head) < 3:
        return False
    titles, *rows = (cells for _, cells in head)
    if any(len(row) != len(titles) + 1 for row in rows) or not any(r[-1].strip() for r in rows):
        return False
    # Between bare commas, one cell too many is more likely a decimal comma.
    as_r_writes = separator in " \t" or f'\n"{rows[0][0]}"{separator}' in opening
    distinct = len({row[0] for row in rows}) == len(rows)
    named = all(titles) and not any(map(is_number, titles))
    # Under a title, the first of the rows would be the header.
    titled = not any(map(is_number, rows[0])) and any(map(is_number, rows[1]))
    return as_r_writes and distinct and named and not titled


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
    if lines and all(map(_QUOTED_THEN_SPACE.match, lines)):
        return " "
    if agreement(best)[0]:
        return best
    rows, width = agreement(" ")
    # Above row names, the header is one cell short.
    short_header = rows > 1 and rows == len(lines) - 1 and len(lines[0].split()) == width - 1 > 1
    return " " if rows == len(lines) or short_header else ","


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
