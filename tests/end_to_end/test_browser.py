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


def test_the_sliders_follow_the_keyboard_and_the_mouse(browser, address):
    page = browser.new_page()
    page.goto(address)
    explorers = page.locator(".explorer")
    expect(explorers).to_have_count(5)
    a, slider = explorers.first, explorers.first.get_by_role("slider")
    expect(a.locator("output")).to_contain_text("361.7227")
    slider.press("Home")
    expect(a.locator("output")).to_contain_text("866.7209")
    slider.press("ArrowRight")
    expect(a.locator("output")).to_contain_text("379.2184")
    expect(a.locator(".right").first).to_have_text("−0.9737")

    lasso = explorers.last
    lasso.scroll_into_view_if_needed()
    box = lasso.get_by_role("slider").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 5, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2, steps=4)
    expect(lasso.locator(".right")).to_have_text(["0"] * 8)


def test_without_scripts_the_figures_remain(browser, address):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto(address)
    expect(page.locator(".explorer").first).to_be_hidden()
    expect(page.locator("#a-convergence img")).to_be_visible()
