import json
import random
import shutil
import unicodedata
from itertools import pairwise
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_STORED

import nbformat
import pytest

import logitlab as api
from report.course.grading import sharing, unpacking
from report.course.grading.notebooks import read_notebook
from tests.report.course.classset.support import logitlab, read_rows, snapshot
from tests.report.course.grading.downloads import (
    CANVAS,
    FIRST,
    SECOND,
    WORKSHEET,
    as_csv,
    as_notebook,
    canvas_delivers,
    moodle_delivers,
    zipped,
)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "grades"


def outline(out):
    return [(row["id"], row["status"], row["score"]) for row in read_rows(out / "grades.csv")]


BOTH_RIGHT = [("007", "graded", "100.0"), ("ab1", "graded", "100.0")]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_gets_its_worksheet_back_and_each_namesake_their_own(hand_in, right, out, joint):
    inner = zipped({"과제/answers.csv": as_csv(right["ab1"]), "__MACOSX/과제/._answers.csv": "x"})
    files = {
        f"{FIRST}{joint}과제.ipynb": as_notebook(right["007"]),
        f"{FIRST}{joint}answers-007.csv": as_csv(right["007"]),
        f"{FIRST}{joint}보고서.pdf": "%PDF",
        f"{FIRST}{joint}~$answers.xlsx": "owner",
        unicodedata.normalize("NFD", f"{SECOND}{joint}과제.zip"): inner,
        "desktop.ini": "[.ShellClassInfo]",
    }
    assert hand_in(files) == 0
    assert outline(out) == BOTH_RIGHT
    assert [row["notes"] for row in read_rows(out / "grades.csv")] == ["", ""]
    expected = WORKSHEET.replace("Submitted,,", "Submitted,20.00,")
    assert (out / "gradebook.csv").read_bytes() == expected.encode()
    received = moodle_delivers(out / "feedback.zip")
    openings = {n: own["feedback.txt"].decode("utf-8-sig")[:3] for n, own in received.items()}
    assert openings == {"51": "007", "52": "ab1"}


def test_canvas_gets_one_column_filled_and_feedback_of_each_uploads_type(hand_in, right, out):
    files = {
        "kimminsu_LATE_901_5001_lab_1_2-1.ipynb": as_notebook(right["007"]),
        "kimminsu_LATE_901_5002_report.pdf": "%PDF",
        "이서연_902_5003_answers.csv": as_csv(right["ab1"]),
    }
    assert hand_in(files, CANVAS, "--column", "lab 1") == 0
    expected = CANVAS.replace("4.00,,", "4.00,50.00,").replace("3.00,,", "3.00,50.00,")
    assert (out / "gradebook.csv").read_bytes() == expected.encode()
    received = canvas_delivers(out / "feedback.zip")
    assert received.keys() == {("901", "5001"), ("902", "5003")}
    nbformat.validate(notebook := nbformat.reads(received["901", "5001"].decode(), 4))
    assert "Score: 100" in notebook.cells[0].source
    assert received["902", "5003"].decode("utf-8-sig").startswith("ab1")


@pytest.mark.parametrize(
    ("header", "word", "encoding"),
    [
        ("식별자;이름;학번;상태;성적;최고 성적;최종 수정", "참가자", "cp949"),
        ("ID;Vollständiger Name;Matrikel;Stand;Bewertung;Bestwertung;Geändert", "Teiln.", "utf-8"),
    ],
)
def test_a_translated_worksheet_keeps_its_dialect(hand_in, right, out, header, word, encoding):
    text = f"{header}\r\n{word}51;김 민수;7;x;MARK;7,50;-\r\n{word}52;김 민수;ab1;x;;7,50;-\r\n"
    book = text.replace("MARK", "").encode(encoding)
    assert hand_in({f"{FIRST}/a.csv": as_csv(right["007"])}, book) == 0
    assert (out / "gradebook.csv").read_bytes() == text.replace("MARK", "7,50").encode(encoding)


@pytest.mark.parametrize("encoding", ["cp949", "utf-8"])
def test_korean_names_are_read_from_a_zip_that_states_no_encoding(hand_in, right, out, encoding):
    name = f"{FIRST}/과제.csv".encode(encoding)
    stand_in = "x" * len(name)
    assert hand_in(zipped({stand_in: as_csv(right["007"])}).replace(stand_in.encode(), name)) == 0
    assert outline(out)[0] == BOTH_RIGHT[0]


def test_the_uploader_outranks_the_typed_id(hand_in, right, out):
    files = {
        f"{FIRST}/a.csv": as_csv(right["007"] | {"id": "ab1"}),
        f"{SECOND}/{FIRST}_a.csv": as_csv(right["007"]),
        "Late Comer_53_assignsubmission_file/a.csv": as_csv(right["ab1"]),
    }
    assert hand_in(files) == 0
    assert [row[2] for row in outline(out)] == ["100.0", "0.0", ""]
    summary = (out / "summary.txt").read_text("utf-8")
    assert "'ab1' handed in answers of '007'" in summary
    assert "is 'ab1'" in summary
    assert "lowest 0, median 50, highest 100" in summary


def test_the_summary_counts_mistakes_and_finds_copies_of_wrong_numbers(hand_in, right, out):
    wrong = {name: float(cell) * 1.37 for name, cell in right["007"].items() if name[:2] == "A_"}
    same = as_csv({"id": "007"} | wrong)
    assert hand_in({f"{FIRST}/a.csv": same, f"{SECOND}/a.csv": same}) == 0
    assert "'007', 'ab1' handed in the same numbers" in (out / "summary.txt").read_text("utf-8")
    only_a = {name: cell for name, cell in right["007"].items() if name[:2] not in ("B_", "C_")}
    assert hand_in({f"{FIRST}/a.csv": as_csv(only_a)}) == 0
    # The second student's earlier upload lacks B and C too.
    assert "2 blank (B: 2, C: 2)\n     1 value (A: 1)" in (out / "summary.txt").read_text("utf-8")


def test_a_later_download_replaces_an_upload_and_keeps_the_others(hand_in, right, out):
    assert hand_in({f"{FIRST}/a.csv": as_csv(right["007"]), f"{SECOND}/a.pdf": "%PDF"}) == 0
    draft = as_csv(right["007"] | {"A_objective": "1"})
    assert hand_in({f"{FIRST}/b.csv": draft}, name="download (1).zip") == 0
    first, second = outline(out)
    assert (first[1], second[1]) == ("graded", "unreadable")
    assert float(first[2]) < 100


def test_workers_give_the_marks_that_one_process_gives(grade, table, right, out, monkeypatch):
    file = table(*(row | {"A_beta_1": ""} for row in right.values()))
    alone = grade(file)
    shutil.rmtree(out)
    monkeypatch.setattr(sharing, "WRONG_ANSWERS_A_PROCESS", 1)
    monkeypatch.setattr(sharing, "default_jobs", lambda: 2)
    monkeypatch.setattr(sharing.Gradebook, "_marked", None)  # so that only they can
    assert grade(file) == alone
    assert all(0 < float(row["score"]) < 100 for row in alone)


def test_marks_that_are_there_are_kept_or_named(hand_in, right, out, capsys):
    book = CANVAS.replace("4.00,,", "4.00,EX,").replace("3.00,,", "3.00,12,")
    files = {f"{who}_1_a.csv": as_csv(right[own]) for who, own in CANVAS_USERS}
    assert hand_in(files, book, "--column", "71") == 0
    assert [row["Lab 1 (71)"] for row in read_rows(out / "gradebook.csv")][2:4] == ["EX", "50.00"]
    assert "12 → 50" in capsys.readouterr().err


CANVAS_USERS = ("kimminsu_901", "007"), ("이서연_902", "ab1")
ONE_LAB = CANVAS.replace("Quiz (70)", "Notes")
BLIND = "Identifier,Status,Grade,Maximum grade,Last modified (grade)\nParticipant 51,x,,9.00,-\n"


@pytest.mark.parametrize(
    ("name", "book", "said"),
    [
        ("Participant_51_assignsubmission_file/a.csv", WORKSHEET, "blind-marked"),
        (f"{FIRST}/a.csv", BLIND, "blind-marked"),
        ("LATE_anon_x7Kq2_5001_a.csv", ONE_LAB, "blind-marked"),
        ("Team Red_51_assignsubmission_file/a.csv", WORKSHEET, "team"),
        (f"{FIRST}/a.csv", WORKSHEET.replace("Email address", "Group"), "team"),
        ("teamred_901_5001_a.csv", ONE_LAB, "team"),
        ("김 민수_61_assignsubmission_file/a.csv", WORKSHEET, "from one assignment"),
        (f"{FIRST}/a.csv", ONE_LAB, "from Moodle"),
        ("kimminsu_901_5001_a.csv", WORKSHEET, "from Canvas"),
        ("kimminsu_901_5001_a.csv", CANVAS, "--column: 'Quiz (70)', 'Lab 1 (71)'"),
        ("kimminsu_901_5001_a.csv", ONE_LAB.replace("50.00", "0.00"), "no maximum"),
        (f"{FIRST}/a.csv", WORKSHEET.replace("ab1", "007"), "twice"),
        (f"{FIRST}/a.csv", WORKSHEET.replace("ab1", "x").replace("007", "y"), "none of this"),
        (f"{FIRST}/a.csv", "id,name\n007,x\n", "neither"),
        (f"{FIRST}/desktop.ini", WORKSHEET, "no answer files"),
    ],
    ids=lambda value: value[:12],
)
def test_what_cannot_be_matched_is_refused_by_name(hand_in, right, out, capsys, name, book, said):
    assert hand_in({name: as_csv(right["007"])}, book) == 2
    assert said in capsys.readouterr().err
    assert not out.exists()


def test_a_download_that_was_cut_short_is_refused(hand_in, capsys):
    assert hand_in(zipped({f"{FIRST}/a.csv": "id"})[:-30]) == 2
    assert "damaged" in capsys.readouterr().err


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"a.csv": "id"})


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.zip", b"PK\3\4 cut", "damaged"),
        ("a.zip", zipped({"a.csv": "id,A"}, ZIP_STORED).replace(b"id,A", b"id,B"), "damaged"),
        ("a.zip", nested(3), "more than 3 zips"),
        ("a.zip", zipped({"a.csv": "0" * 200_000}), "over the limit of 100,000"),
        ("a.zip", zipped({"a.csv": "id"}, ZIP_BZIP2), "unusual compression"),
        ("a.zip", zipped({"../../../../escaped.csv": "x", "/escaped.csv": "x"}), "escaped.csv"),
        ("a.xlsx", zipped({"sheet.xml": "0" * 6_000_000}), "over the limit"),
        ("a.csv", "id,A_objective\n" + "ab1,1.5\n" * 11, "11 rows"),
        ("a.ipynb", "[" * 50_000, "not a notebook"),
        ("a.ipynb", as_notebook(None), "Run every cell"),
        ("data.csv", "x,y\n1,0\n", "not a table of answers"),
    ],
    ids=range(11),
)
def test_one_bad_file_costs_no_one_else(hand_in, right, out, monkeypatch, name, content, said):
    monkeypatch.setattr(unpacking, "MAX_FILE_BYTES", 100_000)
    assert hand_in({f"{FIRST}/a.csv": as_csv(right["007"]), f"{SECOND}/{name}": content}) == 0
    assert outline(out) == [BOTH_RIGHT[0], ("ab1", "unreadable", "0")]
    assert said in read_rows(out / "grades.csv")[1]["notes"]
    assert not list(out.parent.parent.rglob("escaped.csv"))


def test_a_crowded_zip_uses_up_only_its_own_limits(hand_in, right, out):
    crowd = {f"env/lib/{n}.ipynb": "" for n in range(100)} | {"z.csv": as_csv(right["007"])}
    assert hand_in({f"{FIRST}/a.zip": zipped(crowd), f"{SECOND}/a.csv": as_csv(right["ab1"])}) == 0
    assert outline(out) == BOTH_RIGHT


def test_no_students_text_becomes_a_formula(hand_in, right, out):
    book = WORKSHEET.replace("Late_Comer", "=1+1")
    files = {f"{FIRST}/a.csv": as_csv(right["007"]), "=1+1_53_assignsubmission_file/@a.csv": "x"}
    assert hand_in(files, book) == 0
    assert read_rows(out / "gradebook.csv")[2]["Full name"] == "'=1+1"
    assert read_rows(out / "grades.csv")[2]["id"].startswith("'=1+1")


def test_litter_in_a_folder_is_never_an_answer(grade, table, right):
    folder = table(right["007"], name="in/a.csv").parent
    for name in "Desktop.ini", "Thumbs.db", "~$a.csv", "__MACOSX/a.csv", ".ipynb_checkpoints/a.csv":
        table(right["ab1"], name=f"in/{name}")
    assert [row["status"] for row in grade(folder)] == ["graded", "missing"]


def test_printed_answers_are_found_however_the_stream_was_cut(right):
    rng, table = random.Random(0), as_csv(right["007"]).strip()
    text = "".join(f"--- answers begin ---\n{t}\n--- answers end ---\n" for t in ("old", table))
    for _ in range(50):
        cuts = [0, *sorted(rng.sample(range(len(text)), 5)), None]
        outputs = []
        for start, end in pairwise(cuts):
            outputs += [
                {"name": "stdout", "text": text[start:end]},
                {"name": "stderr", "text": "!"},
            ]
        assert (
            read_notebook("a", json.dumps({"cells": [{"outputs": outputs}]}).encode()).answers
            == table
        )


def test_a_sheet_that_is_open_is_named_and_nothing_changes(
    hand_in, right, out, monkeypatch, capsys
):
    assert hand_in({f"{FIRST}/a.csv": as_csv(right["007"])}) == 0
    before, move = snapshot(out), Path.replace

    def as_on_windows(source, target):
        if source == out / "grades.csv":
            raise PermissionError(13, "The process cannot access the file")
        return move(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    assert hand_in({f"{SECOND}/a.csv": as_csv(right["ab1"])}) == 2
    said = capsys.readouterr().err
    assert "grades.csv: it cannot be replaced" in said
    assert "open in Excel" in said
    assert snapshot(out) == before


def test_without_a_gradebook_typed_ids_count_and_that_is_said(keys, right, out, tmp_path, capsys):
    (file := tmp_path / "all.zip").write_bytes(zipped({f"{FIRST}/a.csv": as_csv(right["ab1"])}))
    with pytest.warns(UserWarning, match="id typed in it"):
        grades = api.grade(file, keys, out=out)
    assert grades.scores == {"007": 0, "ab1": 100}
    assert capsys.readouterr() == ("", "")
    with pytest.raises(api.InputError, match="--gradebook"):
        api.grade(file, keys, out=out, column="Lab")
    assert logitlab("grade", tmp_path / "absent.zip", "--keys", keys, "--out", out) == 2
