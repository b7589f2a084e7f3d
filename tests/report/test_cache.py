import io
import os
import random
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from report.errors import InputError
from report.pipeline.worker import Worker
from report.storage.cache import Cache, digest
from tests.running import write
from tests.truth import INPUTS

TABLE = (INPUTS / "clean.csv").read_text()


def picture(colour):
    Image.new("RGB", (4, 4), colour).save(file := io.BytesIO(), "png")
    return file.getvalue()


def settings(lam=2, title="t"):
    return (
        f'format = 1\n[data]\nfile = "t.csv"\n[model]\nlambda = {lam}\n'
        f'[report]\ntitle = "{title}"\nchapters = ["b", "own"]\nlogo = "logo.png"\n'
    )


# For each file, the contents that it moves between. None removes it.
VERSIONS = {
    "t.csv": [TABLE, TABLE.replace("8752", "8753"), TABLE.replace("age", "AGE")],
    "lab.toml": [settings(), settings(lam=3), settings(title="u")],
    "logo.png": [picture("red"), picture("blue")],
    "templates/logo.png": [None, picture("green")],
    "templates/ko/own.md": ["# 가\n$x$", "# 가\n$y$", "# 가\n$\\newcommand{\\x}{z}$ $\\x$"],
    "templates/ko/b.md": [None, '{% extends "bundled/ko/b.md" %}{% block code %}나{% endblock %}'],
    "templates/ko/words.toml": [None, '[figure]\ncost = "비용"'],
    "templates/custom.css": [None, "p { color: teal }"],
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_a_cached_build_equals_a_cold_one_after_any_edits(built, tmp_path, seed):
    rng, state = random.Random(seed), dict.fromkeys(VERSIONS, 0)
    write(tmp_path, {name: versions[0] for name, versions in VERSIONS.items() if versions[0]})
    built(tmp_path)
    for name in rng.sample(list(VERSIONS), len(VERSIONS)) + rng.sample(list(VERSIONS), 3):
        state[name] = rng.choice([i for i in range(len(VERSIONS[name])) if i != state[name]])
        if (content := VERSIONS[name][state[name]]) is None:
            (tmp_path / name).unlink()
        else:
            write(tmp_path, {name: content})
            os.utime(tmp_path / name, (0, 0))  # only the content may count
        assert built(tmp_path).files == built(tmp_path, store=Cache(None)).files, name


def test_an_edit_of_the_text_computes_nothing_again(own_chapter, monkeypatch):
    own_chapter("하나", chapters=("a", "own"))
    monkeypatch.setattr(Worker, "submit", lambda *job: pytest.fail(f"ran {job[1]}"))
    assert "두울" in own_chapter("두울", chapters=("a", "own")).files["report.html"].decode()


def test_a_damaged_cache_does_no_harm(built, tmp_path):
    def make():
        return built(INPUTS / "clean.csv", store=Cache(tmp_path), chapters=("b",)).files

    expected, rng = make(), random.Random(0)
    entries = sorted(tmp_path.iterdir())
    for entry in entries:
        good = entry.read_bytes()
        flipped = good[:-9] + bytes([good[-9] ^ 1]) + good[-8:]
        entry.write_bytes(rng.choice([b"", good[:40], flipped, entries[0].read_bytes()[::-1]]))
    assert make() == expected


def test_an_entry_under_another_name_is_a_miss(tmp_path):
    store = Cache(tmp_path)
    store.put(digest(1), "one")
    (tmp_path / f"{digest(1)}.entry").rename(tmp_path / f"{digest(2)}.entry")
    assert store.get(digest(2)) is None


def test_the_least_recently_used_entries_go_first(tmp_path):
    store = Cache(tmp_path, limit=3 * 4096)
    write(tmp_path, {"notes.txt": "x" * 20_000})
    for number in range(5):
        store.put(digest(number), number)
        os.utime(tmp_path / f"{digest(number)}.entry", (number, number))
    store.get(digest(0))
    store.trim()
    assert [store.get(digest(number)) for number in range(5)] == [0, None, None, 3, 4]
    assert (tmp_path / "notes.txt").exists()


def test_a_cached_build_still_names_the_files_to_watch(own_chapter, tmp_path):
    files = {"templates/images/dot.png": picture("red")}
    cold, cached = (own_chapter("![점](images/dot.png)", files=files) for _ in range(2))
    assert cold.inputs[str(tmp_path / "lab/templates/images/dot.png")]
    assert cached.inputs == cold.inputs


def test_a_table_saved_twice_during_a_build_poisons_nothing(built, worker, tmp_path, monkeypatch):
    """X is hashed, Y is there when the worker reads, and then X is back."""
    table, submit, store = tmp_path / "t.csv", worker.submit, Cache(tmp_path / "cache")

    def while_it_is_y(*job):
        table.write_text(TABLE + "50,3.3,4000,1\n")
        try:
            submit(*job)()
        finally:
            table.write_text(TABLE)
        return submit(*job)

    table.write_text(TABLE)
    with monkeypatch.context() as patch:
        patch.setattr(worker, "submit", while_it_is_y)
        with pytest.raises(InputError, match="changed during the build"):
            built(table, store=store, chapters=("checks",))
    assert built(table, store=store, chapters=("checks",)).results["data"]["rows"] == 60


@pytest.mark.parametrize("name", ["templates/ko/own.md", "templates/ko/words.toml", "logo.png"])
def test_nor_does_any_other_input(built, tmp_path, monkeypatch, name):
    """Every read but the first finds another version."""
    first, other = [version for version in [*VERSIONS[name], ""] if version is not None][:2]
    write(tmp_path, {n: versions[0] for n, versions in VERSIONS.items() if versions[0]})
    write(tmp_path, {name: first})
    expected, store, reads = built(tmp_path).files, Cache(tmp_path / "cache"), []
    opened = Path.open
    write(tmp_path, {"other": other})

    def swapping(path, *arguments, **options):
        if path == tmp_path / name:
            reads.append(path)
            path = path if len(reads) == 1 else tmp_path / "other"
        return opened(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", swapping)
        built(tmp_path, store=store)
    assert reads
    assert built(tmp_path, store=store).files == expected


def test_a_dead_worker_is_replaced():
    with closing(Worker()) as worker:
        first = worker.submit("os:getpid")()
        with pytest.raises(InputError, match="was killed"):
            worker.submit("os:_exit", 1)()
        assert worker.submit("os:getpid")() != first
