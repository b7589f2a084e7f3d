import shutil

import pytest

from tests.report.course.classset.support import bundled_class


@pytest.fixture
def class_set(tmp_path_factory, tmp_path):
    """A copy of a finished class set."""
    return shutil.copytree(bundled_class(tmp_path_factory), tmp_path / "class")
