import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def address(built, tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "report.html"
    file.write_bytes(built().files["report.html"])
    return file.as_uri()


def test_the_page_is_whole_and_makes_no_request(browser, address):
    page, requests, errors = browser.new_page(viewport={"width": 1400, "height": 900}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.goto(address)
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert errors == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    assert page.evaluate(
        "[...document.querySelectorAll('a:not(.file), use')]"
        ".every(e => document.getElementById(e.getAttribute('href').slice(1)))"
    )
    assert page.evaluate(
        "document.fonts.ready.then(fonts => [...fonts]"
        ".some(f => f.family.includes('Lab Sans') && f.status == 'loaded'))"
    )
    expect(page.get_by_role("img", name=r"\nabla f_A(\beta) =").first).to_be_visible()
    page.locator("nav a[href='#pitfalls']").click()
    expect(page.locator("h2#pitfalls")).to_be_in_viewport()
    expect(page.locator("nav")).to_be_in_viewport()
