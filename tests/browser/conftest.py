import os

import pytest

from tests.browser import harness


@pytest.fixture(scope="session")
def browser():
    if not harness.CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH or named by CHROMIUM")
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with harness.serve(cwd=tmp_path_factory.mktemp("elsewhere")) as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Opens a page as a new visitor. Any request that leaves the server fails the test, and is not sent."""
    contexts, outside = [], []

    def open_page(path="", url=server.url, script=""):
        def refuse(route):
            outside.append(route.request.url)
            route.abort()

        contexts.append(browser.new_context(viewport=harness.LAPTOP))
        contexts[-1].route(lambda address: not address.startswith(url), refuse)
        page = contexts[-1].new_page()
        page.add_init_script(script)
        page.on("websocket", lambda socket: url[4:] in socket.url or outside.append(socket.url))
        page.goto(f"{url}/{path}")
        page.get_by_text("not a validated medical device").first.wait_for()
        harness.settle(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert outside == []
