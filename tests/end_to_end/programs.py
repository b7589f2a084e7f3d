import os
import shutil

import pytest


def installed(*names):
    """The first of these programs on PATH. Without one the test is skipped, but fails in CI."""
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {names[0]} on PATH")
    return program
