import pytest

from tests.report.course.classset.support import bundled_class, logitlab, read_rows, write_rows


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
