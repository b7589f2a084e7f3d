import zipfile

import openpyxl
import pytest

from report.errors import InputError
from report.reading import read_table, xlsx


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.title = "Cover"
    book.active["A1"] = "Read me first"
    sheet = book.create_sheet("Roster")
    for row in [["Class 2"], [], ["id", "score"], ["007", 1.5], [20240001, 2], [42, True]]:
        sheet.append([None, *row])
    sheet["B6"].number_format = "00000"
    return book


def saved(book, folder, name="t.xlsx"):
    book.save(folder / name)
    return folder / name


@pytest.mark.parametrize("name", ["t.xlsx", "misnamed.csv"])
def test_cells_read_as_the_sheet_shows_them(book, tmp_path, name):
    table = read_table(saved(book, tmp_path, name))
    assert table.cells("id") == ["007", "20240001", "00042"]
    assert table.cells("score") == ["1.5", "2", "True"]
    assert table.where(0, "id") == f"{name}, row 4, column 'id'"


def test_row_numbers_count_the_empty_rows_above(book, tmp_path):
    book["Roster"]["B1"] = None
    assert read_table(saved(book, tmp_path)).lines.tolist() == [4, 5, 6]


def test_merged_cells_fill_their_rows(tmp_path):
    book = openpyxl.Workbook()
    rows = [["class", "exam"], [None, "mid", "final"], ["A", 1, 2], [None, 3, 4], [None, 5, 6]]
    for row in rows:
        book.active.append([None, *row])
    for cells in ("B1:B2", "C1:D1", "B3:B4", "F1:F9"):
        book.active.merge_cells(cells)
    table = read_table(saved(book, tmp_path))
    assert (table.names, table.cells("class")) == (("class", "mid", "final"), ["A", "A", ""])


def test_sheets_are_chosen_by_name(book, tmp_path):
    path = saved(book, tmp_path)
    assert read_table(path, sheet="cover").names == ("Read me first",)
    with pytest.raises(InputError, match="Did you mean 'Roster'"):
        read_table(path, sheet="Rooster")


def test_a_damaged_workbook(book, tmp_path):
    path = saved(book, tmp_path)
    for damaged in (path.read_bytes()[:900], b"\xd0\xcf\x11\xe0" + bytes(600)):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            read_table(path)


@pytest.mark.parametrize("declared", [b"A1:XFD1048576", b"A1:C6"])
def test_a_far_cell_is_refused_whatever_the_sheet_declares(book, tmp_path, declared):
    book["Roster"]["XFD1048576"] = 1
    with (
        zipfile.ZipFile(saved(book, tmp_path)) as source,
        zipfile.ZipFile(tmp_path / "far.xlsx", "w") as copy,
    ):
        for entry in source.namelist():
            copy.writestr(entry, source.read(entry).replace(b"A1:XFD1048576", declared))
    with pytest.raises(InputError, match="cells spanned by sheet 'Roster' is over the limit"):
        read_table(tmp_path / "far.xlsx")


def test_the_unpacked_size_is_limited(book, tmp_path, monkeypatch):
    path = saved(book, tmp_path)
    monkeypatch.setattr(xlsx, "MAX_UNPACKED_BYTES", path.stat().st_size)
    with pytest.raises(InputError, match="bytes unpacked"):
        read_table(path)
