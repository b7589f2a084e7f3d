import openpyxl
import pytest

from report.course.classset.ids import Register
from report.course.classset.roster import read_roster
from report.errors import InputError
from tests.report.course.classset.support import write_rows


def test_a_korean_csv_keeps_leading_zeros(tmp_path):
    file = tmp_path / "명단.csv"
    file.write_bytes("번호,학번,성명\n1,0012,학생 하나\n2,0340,학생 둘\n".encode("cp949"))
    assert read_roster(file) == [("0012", "학생 하나", ""), ("0340", "학생 둘", "")]


def test_a_workbook_gives_ids_as_its_cells_show_them(tmp_path):
    book = openpyxl.Workbook()
    for row in (["ID"], ["007"], [20240001]):
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx") == [("007", "", ""), ("20240001", "", "")]


@pytest.mark.parametrize(
    ("second", "complaint"),
    [
        ("ab1", "repeats 'ab1' of line 2"),
        ("AB1", "repeats 'ab1' of line 2"),
        ("", "empty"),
        ("x" * 65, "longer"),
        *((bad, "unsafe") for bad in ("../x", "a/b", "a\\b", "..", "x.", "=1+1", "a:b", "-x")),
        *((bad, "reserved") for bad in ("CON", "nul.txt", "Com1", "answers.csv")),
    ],
)
def test_a_bad_id_is_refused_with_its_line(tmp_path, second, complaint):
    file = write_rows(tmp_path / "r.csv", [("id", "name"), ("ab1", "학생 1"), (second, "학생 2")])
    with pytest.raises(InputError, match=f"line 3.*{complaint}"):
        read_roster(file)


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [([("number", "name"), ("1", "학생 1")], "'id' or '학번'"), ([("id", "name")], "no students")],
)
def test_a_roster_needs_ids(tmp_path, rows, complaint):
    with pytest.raises(InputError, match=complaint):
        read_roster(write_rows(tmp_path / "r.csv", rows))


def test_a_mangled_id_is_found_unless_two_students_fit_it():
    register = Register(["007", "ab1", "012", "0012"])
    assert {register.find(text) for text in ("007", "7", "7.0", "'007", '="007"')} == {"007"}
    assert (register.find("AB1"), register.find("012")) == ("ab1", "012")
    assert {register.find(text) for text in ("12", "70", "")} == {None}
