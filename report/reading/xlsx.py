"""What calamine does not tell about an .xlsx sheet: its extent, and its zero-padded cells."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from report.reading.limits import MAX_CELLS, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, check_limit

_DECLARED = re.compile(rb"dimension ref=[\"'][A-Z]+\d+:([A-Z]+)(\d+)")
# The address of a cell that has content; a cell with only a style closes itself.
_FILLED = re.compile(rb" r=[\"']([A-Z]+)(\d+)[\"'][^>]*(?<!/)>")
_FIX = "Delete the unused rows and columns, or save the sheet as CSV."


def check_unpacked_size(path: Path) -> None:
    with ZipFile(path) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
    check_limit(path.name, size, MAX_UNPACKED_BYTES, "bytes unpacked", "Save the sheet as CSV.")


def check_extent(path: Path, sheet: str) -> None:
    """One stray cell far from the table would make calamine allocate all the space between."""
    what = f"cells spanned by sheet '{sheet}'"
    rows = columns = 0
    with ZipFile(path) as archive:
        for block in _blocks(archive, sheet):
            if declared := _DECLARED.search(block):
                cells = _column_number(declared[1]) * int(declared[2])
                check_limit(path.name, cells, MAX_CELLS, what, _FIX)
            if addresses := _FILLED.findall(block):
                letters, numbers = zip(*addresses, strict=True)
                columns = max(columns, *map(_column_number, set(letters)))
                rows = max(rows, *map(int, set(numbers)))
                check_limit(path.name, rows * columns, MAX_SHEET_CELLS, what, _FIX)


def padded_cells(path: Path, sheet: str) -> Iterator[tuple[int, int, int]]:
    """Row and column (from 0) and digits of each cell with a format like 00000, as ids have."""
    with ZipFile(path) as archive:
        if not (digits := _padding_styles(archive)):
            return
        styled = re.compile(rb'c r="([A-Z]+)(\d+)"[^>]* s="(%b)"' % b"|".join(digits))
        for block in _blocks(archive, sheet):
            for letters, row, style in styled.findall(block):
                yield int(row) - 1, _column_number(letters) - 1, digits[style]


def _padding_styles(archive: ZipFile) -> dict[bytes, int]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    digits = {
        number_format.get("numFmtId"): len(code)
        for number_format in styles.iterfind("{*}numFmts/{*}numFmt")
        if re.fullmatch("0{2,}", code := number_format.get("formatCode", ""))
    }
    return {
        b"%d" % at: digits[style.get("numFmtId")]
        for at, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if style.get("numFmtId") in digits
    }


def _blocks(archive: ZipFile, sheet: str) -> Iterator[bytes]:
    """The sheet's XML in pieces that end between tags."""
    rest = b""
    with archive.open(_sheet_entry(archive, sheet)) as xml:
        while block := xml.read(2**20):
            whole, end, rest = (rest + block).rpartition(b">")
            rest = rest[-(2**20) :]
            yield whole + end


def _sheet_entry(archive: ZipFile, sheet: str) -> str:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    listed = next(item for item in book.iterfind(".//{*}sheet") if item.get("name") == sheet)
    link = next(value for key, value in listed.items() if key.endswith("}id"))
    target = next(item.attrib["Target"] for item in links if item.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number
