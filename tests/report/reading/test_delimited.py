import csv
import io
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from report.errors import InputError
from report.reading import delimited, read_table

PLAIN = {"a": ["1", "3"], "b": ["2", "4"], "c": ["x", "y"]}


@pytest.fixture(params=["row by row", "in parallel"])
def read(request, tmp_path):
    """Reads bytes or text, in the second case as a large file would be read."""

    def read(content, **options):
        data = content.encode() if isinstance(content, str) else content
        path = tmp_path / "t.csv"
        path.write_bytes(data)
        with pytest.MonkeyPatch.context() as patch:
            if request.param == "in parallel":
                patch.setattr(delimited, "PARALLEL_BYTES", 0)
            return read_table(path, **options)

    return read


def contents(table):
    return {name: table.cells(name) for name in table.names}


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a,b,c\n1,2,x\n3,4,y", [2, 3]),
        ("a\tb\tc\r\n1\t2\tx\r\n3\t4\ty\r\n", [2, 3]),
        ("a|b|c\r1|2|x\r3|4|y\r", [2, 3]),
        ("a  b  c\n1  2  x\n3  4  y\n", [2, 3]),
        ("sep=;\na;b;c\n1;2;x\n3;4;y\n", [3, 4]),
        ('a, "b", c \n1, 2, "x"\n3, 4, "y"\n', [2, 3]),
        ("a,b,c\n1,2,x,\n3,4,y,\n", [2, 3]),
        (",a,,b,c,\n,1,,2,x,\n,3,,4,y,\n", [2, 3]),
        ("Survey\nExported,2024\n\na,b,c\n1,2,x\n  \n,,\n3,4,y\n", [5, 8]),
        ("# one, two, three\na,b,c\n1,2,x\n3,4,y\n", [3, 4]),
        ("scores,,result\na,b,c\n1,2,x\n3,4,y\n", [3, 4]),
        ("\ufeffa,b,c\n1,2,x\n\ufeffa,b,c\n3,4,y\n", [2, 4]),
        ("a,b,c\n1,2,x\n3,4,y\n합 계,6,\nMean,3,\n\nMade by the clinic\n", [2, 3]),
        ("```csv\na,b,c\n1,2,x\n3,4,y\n```\n", [3, 4]),
        ('a,"b\n",c\n1,2,x\n3,4,y\n', [3, 4]),
        ('a,b,c\n1,2,"x\n"\n3,4,y\n', [2, 4]),
    ],
)
def test_layouts(read, text, lines):
    table = read(text)
    assert contents(table) == PLAIN
    assert table.lines.tolist() == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_a_roster_keeps_its_zeros_and_names(read, encoding):
    table = read("학번,이름\n007,김하늘\n012,박똠방\n013,\n".encode(encoding))
    assert contents(table) == {"학번": ["007", "012", "013"], "이름": ["김하늘", "박똠방", ""]}


def test_the_encoding_setting_decides(read):
    assert read("доза,y\n1,0\n".encode("cp1251"), encoding="cp1251").names == ("доза", "y")


def test_a_roster_may_be_one_column(read):
    assert contents(read("id\n001\n002\n")) == {"id": ["001", "002"]}


def test_answers_may_be_empty_or_garbage(read):
    table = read("id,a,b,c\n1,,,\n2,dunno,??,no idea\n3,,,\n4,,,\n")
    assert table.cells("id") == ["1", "2", "3", "4"]
    assert table.cells("a") == ["", "dunno", "", ""]


def test_names_are_cleaned(read):
    decomposed = unicodedata.normalize("NFD", "나이")
    assert read(f',{decomposed}\u200b,"a\n b\x07"\n1,2,3\n').names == ("#1", "나이", "a b")


@pytest.mark.parametrize("header", ["2019,2020,won", "0,1,2"])
def test_numbers_may_be_names(read, header):
    table = read(f"{header}\n5,6,1\n0,1,2\n")
    assert (table.names, len(table)) == (tuple(header.split(",")), 2)


@pytest.mark.parametrize(
    "text",
    [
        "1,2.5,0\n3,4.5,1\n",
        "Kim,31,yes\nLee,45,no\nPark,50,yes\n",
        "red,big,yes\nred,small,no\nblue,big,yes\n",
        "1,N/A,0\n3,4.5,1\n",
        "1,2,\n3,4.5,1\n5,6,0\n",
        "1,,\n3,4.5,1\n5,6,0\n",
    ],
)
@pytest.mark.parametrize("title", ["", "Clinic data\n\n"])
def test_no_header(read, text, title):
    table = read(title + text)
    columns = zip(*(line.split(",") for line in text.splitlines()), strict=True)
    assert contents(table) == {f"#{at}": list(cells) for at, cells in enumerate(columns, 1)}
    assert "--set data.header=true" in table.notes[0]


def test_the_header_setting_overrules(read):
    assert read("1,2,3\n4,5,6\n", header=True).names == ("1", "2", "3")
    table = read("a,b\nc,d\n", header=False)
    assert (contents(table), table.notes) == ({"#1": ["a", "c"], "#2": ["b", "d"]}, ())


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ('"a" "b"\n"1" 5 "x, y"\n"2" 6 "z, w"\n', "x, y"),
        ('"a","b"\n"1",5,"x"\n"2",6,"z"\n', "x"),
        ("a b\n1 5 x\n2 6 z\n", "x"),
        ("a\tb\nMazda RX4\t5\tx\nFiat\t6\tz\n", "x"),
    ],
)
def test_row_names_as_r_writes_them(read, text, cell):
    table = read(text)
    assert (table.names, table.cells("a")) == (("#1", "a", "b"), ["5", "6"])
    assert table.cells("b")[0] == cell


def test_a_title_is_no_header_above_row_names(read):
    assert contents(read("Exported\ttoday\na\tb\tc\n1\t2\tx\n3\t4\ty\n")) == PLAIN


def test_a_grade_called_average_is_no_totals_row(read):
    assert len(read("grade,y\nAverage,1\nGood,1\nAverage,0\n")) == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv is empty"),
        (",,\n", "t.csv is empty"),
        (bytes(range(256)) * 4, "t.csv"),
        ("%PDF-1.7", "not CSV, Excel"),
        ("a,b,a\n1,2,3\n", "line 1: columns 1 and 3 are both named 'a'"),
        ("a,b,c\n1,2,x\n3,y\n5,6,x\n", "line 3: only 2 of the 3"),
        ("a,b,c\n1,2,x\n3,4,5,y\n", "line 3: 'y' lies beyond"),
        ('a,b,c\n1,2,"x\n3,4,y\n', "line 2: a quoted value"),
        ("\ufeff\n<META charset=utf-8><TABLE><TR><td>a,b", "HTML"),
        ("<html>\n<table><tr><td>나이".encode("utf-16"), "HTML"),
        ("MIME-Version: 1.0\n\n<html><table><tr height=3D2>", "HTML"),
        ('{"a": 1, "b": 2}', "JSON"),
        ("id,dose,y\n1,2,5,1\n2,3,5,0\n3,1,5,1\n", "line 2: '1' lies beyond"),
    ],
)
def test_bad_files(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("encoding", ["utf-9", "hex", "ascii", "a\0"])
def test_a_wrong_encoding_is_named(read, encoding):
    with pytest.raises(InputError, match="encoding"):
        read("나이,y\n1,0\n", encoding=encoding)


def test_paths_that_are_no_file(tmp_path):
    with pytest.raises(InputError, match=r"^gone\.csv does not exist"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="is not a file"):
        read_table(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
def test_a_file_larger_than_the_sample(tmp_path, encoding):
    path = tmp_path / "t.csv"
    path.write_bytes(("번호,지역\n" + "1234567,서울특별시 종로구\n" * 50_000).encode(encoding))
    table = read_table(path)
    assert table.columns["지역"].unique().to_pylist() == ["서울특별시 종로구"]
    assert table.lines[-1] == 50_001


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.text('xy1,;|"\n ', max_size=5), min_size=1, max_size=8), st.sampled_from(",;\t|")
)
def test_what_csv_writes_is_read_back(read, notes, separator):
    text = io.StringIO()
    rows = [[at, note, at % 2] for at, note in enumerate(notes)]
    csv.writer(text, delimiter=separator).writerows([["n", "note", "result"], *rows])
    assert read(text.getvalue()).cells("note") == [" ".join(note.split()) for note in notes]


@pytest.mark.parametrize("sign", "£°é±µ€")
def test_valid_utf8_wins(read, sign):
    assert read("price,y\n" + f"{sign}15,1\n" * 200).cells("price")[0] == f"{sign}15"


def test_a_character_cut_by_the_sample_does_not_change_the_encoding(read, monkeypatch):
    for size in range(30, 36):
        monkeypatch.setattr(delimited, "SAMPLE_BYTES", size)
        assert read("x,y\n" + "1,서울\n" * 9).cells("y") == ["서울"] * 9


def test_a_roster_may_end_with_max(read):
    assert len(read("name,id,year\nUla,101,1\nOdo,102,2\nIvo,103,1\nMax,104,2\n")) == 4


@settings(
    derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    st.sampled_from(["", "Title\n", '"Two\nlines"\n\n']),
    st.lists(st.text('ab,"\r\n ', max_size=4), min_size=3, max_size=3),
    st.lists(st.sampled_from(["x", "", " ", 'a"b', "a,b", "a\nb", " x"]), max_size=5),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    st.sampled_from([",", ";", ", ", ",  "]),
    st.sampled_from(["utf-8", "utf-16", "cp949"]),
)
def test_both_paths_give_the_same_table(tmp_path, title, heads, notes, end, separator, encoding):
    rows = [[f"열{at}{head}z" for at, head in enumerate(heads)]]
    rows += [[str(at), note, "1"] for at, note in enumerate(notes)]
    quoted = (['"{}"'.format(cell.replace('"', '""')) for cell in row] for row in rows)
    path = tmp_path / "t.csv"
    path.write_bytes((title + "".join(separator.join(r) + end for r in quoted)).encode(encoding))

    def outcome(threshold):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(delimited, "PARALLEL_BYTES", threshold)
            try:
                table = read_table(path)
            except InputError as error:
                return str(error)
        return contents(table), table.lines.tolist()

    assert outcome(0) == outcome(10**9)
