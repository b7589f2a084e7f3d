"""What calamine does not tell about an OpenDocument workbook: its extent, and its merged cells."""

from pathlib import Path
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from report.reading.limits import MAX_SHEET_CELLS, check_limit

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
# The row and column, from 0, of the first cell and of the last.
Merge = tuple[tuple[int, int], tuple[int, int]]


def is_open_document(path: Path) -> bool:
    with ZipFile(path) as archive:
        return "content.xml" in archive.namelist()


def survey(path: Path) -> dict[str, list[Merge]]:
    """Each sheet's merged cells. calamine loads all sheets at once, so all count for the limit."""
    sheets: dict[str, list[Merge]] = {}
    merges: list[Merge] = []
    row = width = spanned = earlier = 0
    with ZipFile(path) as archive, archive.open("content.xml") as xml:
        for _, element in iterparse(xml):
            if element.tag == f"{_TABLE}table":
                sheets[element.get(f"{_TABLE}name", "")], merges = merges, []
                earlier += spanned
                row = width = spanned = 0
            elif element.tag == f"{_TABLE}table-row":
                column, below = 0, row + _count(element, "rows-repeated")
                for cell in element:
                    if (down := _count(cell, "rows-spanned")) > 1:
                        right = column + _count(cell, "columns-spanned") - 1
                        merges.append(((row, column), (row + down - 1, right)))
                    column += _count(cell, "columns-repeated")
                    if len(cell) or cell.get(_VALUE_TYPE):
                        width = max(width, column)
                        spanned = below * width
                fix = "Delete the unused rows and columns, or save the sheet as CSV."
                check_limit(path.name, earlier + spanned, MAX_SHEET_CELLS, "cells spanned", fix)
                row = below
                element.clear()
    return sheets


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))
