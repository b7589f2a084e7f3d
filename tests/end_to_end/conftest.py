import pytest
from playwright.sync_api import sync_playwright

from tests.end_to_end.programs import installed


@pytest.fixture(scope="module")
def browser():
    program = installed("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
