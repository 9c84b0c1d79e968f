"""Fixtures that drive the Chromium on the PATH. A test module imports those that it needs, and `chromium`."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="module")
def chromium():
    """For one module only: while Playwright runs, its thread has an event loop, which other tests do not expect."""
    program = next(filter(None, map(shutil.which, _NAMES)), None)
    if program is None:
        pytest.skip("no Chromium or Chrome is on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def browse(chromium, tmp_path):
    """Open some HTML as a file, and get its page. Keywords are those of Playwright's `new_context`.

    The test fails if the page logs an error, opens a dialog or asks for anything outside itself.
    """
    contexts, faults = [], []

    def refuse(route):
        faults.append(f"request: {route.request.url}")
        route.abort()

    def open_page(html, **settings):
        file = tmp_path / f"browsed-{len(contexts)}.html"
        file.write_text(html, encoding="utf-8")
        contexts.append(chromium.new_context(**settings))
        contexts[-1].route(lambda url: url != file.as_uri(), refuse)
        page = contexts[-1].new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(f"console: {message.text}"))
        page.on("pageerror", lambda error: faults.append(f"exception: {error}"))
        page.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        page.goto(file.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
