import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        flags = ["--enable-unsafe-swiftshader", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def visit(chromium):
    """Opens a file offline. The test fails if a page logs, throws, or asks for anything outside itself."""
    contexts, complaints = [], []

    def hear(message):
        if "GPU stall due to ReadPixels" not in message.text:  # from the software renderer, on any page
            complaints.append(message.text)

    def note(request):
        if not request.url.startswith("data:") and not request.is_navigation_request():
            complaints.append(request.url)

    def open_page(path, link="", size=(1000, 640), **options):
        options = {"reduced_motion": "reduce", "viewport": {"width": size[0], "height": size[1]}} | options
        contexts.append(chromium.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("console", hear)
        page.on("request", note)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.goto(path.absolute().as_uri() + link)
        if page.locator(".viewer").count():
            page.wait_for_selector(".viewer[data-camera]")
        if options.get("java_script_enabled", True) and page.locator(".map").count():
            page.wait_for_selector(".map[data-camera]")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []
