import pytest

from tests.report.course.classset.support import bundled_class, logitlab, read_rows, write_rows
from tests.report.course.grading.downloads import WORKSHEET, zipped


@pytest.fixture(scope="session")
def keys(tmp_path_factory):
    return bundled_class(tmp_path_factory) / "keys"


@pytest.fixture
def grade(keys, tmp_path):
    """Runs the command, and gives the rows of grades.csv."""

    def run(answers, *options):
        out = tmp_path / "grades"
        assert logitlab("grade", answers, "--keys", keys, "--out", out, *options) == 0
        return read_rows(out / "grades.csv")

    return run


@pytest.fixture
def right(keys):
    return {row["id"]: row for row in read_rows(keys / "answers.csv")}


@pytest.fixture
def table(tmp_path):
    def write(*rows, name="answers.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        return write_rows(tmp_path / name, [rows[0].keys(), *(row.values() for row in rows)])

    return write


@pytest.fixture
def hand_in(keys, tmp_path):
    """Grades a download of these files with this gradebook, and gives the exit status."""

    def run(files, gradebook=WORKSHEET, *options, keys=keys, name="download.zip"):
        (tmp_path / name).write_bytes(files if isinstance(files, bytes) else zipped(files))
        content = gradebook if isinstance(gradebook, bytes) else gradebook.encode()
        (tmp_path / "book.csv").write_bytes(content)
        places = "--keys", keys, "--gradebook", tmp_path / "book.csv", "--out", tmp_path / "grades"
        return logitlab("grade", tmp_path / name, *places, "--lang", "en", *options)

    return run
