import json
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from report.errors import InputError
from report.storage.output import MANIFEST, write_output
from report.storage.spreadsheet import csv_text
from report.storage.staging import put_in_place
from tests.running import contents, write

OLD = {"report.html": b"old", "figures/a.svg": b"old a", "figures/b.svg": b"old b"}
NEW = {"report.html": b"new", "figures/a.svg": b"new a", "tables/t.csv": b"new t"}


def visible(folder):
    return {name: content for name, content in contents(folder).items() if name != MANIFEST}


def test_only_our_own_stale_files_are_removed(tmp_path):
    write_output(tmp_path, OLD | {"figures/c.svg": b"old c"})
    theirs = {"figures/mine.svg": b"mine", "CNAME": b"x", "figures/c.svg": b"edited by hand"}
    write(tmp_path, theirs)
    write_output(tmp_path, NEW)
    assert visible(tmp_path) == NEW | theirs


def test_a_file_of_someone_else_is_not_overwritten(tmp_path):
    write(tmp_path, {"report.html": "my thesis"})
    with pytest.raises(InputError, match="did not write it"):
        write_output(tmp_path, NEW)
    assert contents(tmp_path) == {"report.html": b"my thesis"}


@pytest.mark.parametrize("failure", [KeyboardInterrupt, PermissionError])
@pytest.mark.parametrize("moves_allowed", range(10))
def test_a_failure_at_any_move_leaves_the_old_output(tmp_path, monkeypatch, failure, moves_allowed):
    write_output(tmp_path, OLD)
    before, replace, calls = contents(tmp_path), Path.replace, iter(range(99))

    def failing(source, target):
        if next(calls) == moves_allowed:
            raise failure
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(failure):
        write_output(tmp_path, NEW)
    assert contents(tmp_path) == before


def test_a_second_writer_waits_for_the_first(tmp_path, monkeypatch):
    second = []

    def overtaken(*arguments):
        """The first writer has read the folder, and the second gets its chance to go first."""
        monkeypatch.undo()
        second.append(pool.submit(write_output, tmp_path, NEW))
        wait(second, timeout=0.3)
        put_in_place(*arguments)

    monkeypatch.setattr("report.storage.output.put_in_place", overtaken)
    with ThreadPoolExecutor(1) as pool:
        write_output(tmp_path, OLD)
    assert second[0].result() == []
    assert visible(tmp_path) == NEW


def test_a_manifest_cannot_point_outside_the_folder(tmp_path):
    write_output(tmp_path / "out", OLD)
    write(tmp_path, {"outside": b"old"})
    listed = json.loads((tmp_path / "out" / MANIFEST).read_text())
    write(tmp_path / "out", {MANIFEST: json.dumps(listed | {"../outside": listed["report.html"]})})
    write_output(tmp_path / "out", NEW)
    assert (tmp_path / "outside").exists()


def test_text_in_a_csv_is_inert_and_numbers_stay_numbers():
    assert csv_text([["=1+1", "@x", "-a", "나이", -1.5]]) == "\ufeff'=1+1,'@x,'-a,나이,-1.5\n"


def test_an_edited_file_is_moved_aside_each_time(tmp_path):
    write_output(tmp_path, OLD)
    for number, files in enumerate([OLD, NEW], 1):
        write(tmp_path, {"report.html": f"edit {number}"})
        (notice,) = write_output(tmp_path, files)
        assert f"report.edited-{number}.html" in notice
    edits = {"report.edited-1.html": b"edit 1", "report.edited-2.html": b"edit 2"}
    assert visible(tmp_path) == NEW | edits


def test_an_edited_file_that_one_build_skips_is_moved_aside_by_the_next(tmp_path):
    write_output(tmp_path, OLD)
    write(tmp_path, {"figures/b.svg": "mine"})
    write_output(tmp_path, NEW)
    write_output(tmp_path, OLD)
    assert visible(tmp_path) == OLD | {"figures/b.edited-1.svg": b"mine"}
