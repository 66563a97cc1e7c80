"""A dashboard on loopback and a Chromium to visit it, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from typing import NamedTuple

from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
LAPTOP = {"width": 1366, "height": 768}
TABLET = {"width": 768, "height": 1024}
PHONE = {"width": 390, "height": 844}
SMALL_PHONE = {"width": 360, "height": 740}
#: Holds every message to the server back for 300 ms.
SLOW = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) { const copy = data.slice(); setTimeout(() => send.call(this, copy), 300) };"""
LUNGRISK = (sys.executable, "-m", "lungrisk")
expect.set_options(timeout=30_000)


class Server(NamedTuple):
    url: str
    process: subprocess.Popen
    log: str


@contextmanager
def serve(command=LUNGRISK, env=None, cwd=None):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(
            command, env=os.environ | settings | (env or {}), cwd=cwd, stdout=log, stderr=log
        )
        try:
            for _ in range(6000):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                if process.poll() is not None:
                    log.seek(0)
                    raise RuntimeError(f"The server did not start:\n{log.read().decode()}")
                time.sleep(0.01)
            yield Server(f"http://127.0.0.1:{port}", process, log.name)
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def chromium():
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


def settle(page):
    """Wait until the script has finished and everything on the page is drawn."""
    page.wait_for_timeout(250)
    expect(page.locator('[data-testid="stApp"]')).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator('[data-testid="stSkeleton"]')).to_have_count(0)


def control(page, name):
    return page.locator(f"[class*=st-key-answer_{name}-]")


def choice(page, field, option):
    return control(page, field).get_by_role("radio", name=option, exact=True)


def field(page, name):
    return control(page, name).locator("input")


def button(page, name):
    return page.get_by_role("button", name=name).filter(visible=True).first


def answer(page, **answers):
    for name, option in answers.items():
        if name in ("age", "cigarettes_per_day"):
            field(page, name).fill(option)
        else:
            choice(page, name, option).click()


def plan(page):
    return page.locator(".plan")


def figure(page, name):
    return page.locator(f".{name} .figure strong").first


def view(page, name):
    page.get_by_role("radio", name=name, exact=True).click()
    expect(page.locator(f".st-key-view_{name}")).to_be_visible()
    settle(page)


def mark_the_rest(page, section="symptoms"):
    return page.locator(f".st-key-section_{section} .mark-rest")


def example(page, name):
    button(page, "Examples").click()
    page.get_by_role("menuitem", name=name, exact=True).click()
    settle(page)


def go_to(page, section, title):
    page.get_by_test_id("stTopNavSection").filter(has_text=section, visible=True).first.click()
    page.get_by_role("menuitem", name=title, exact=True).click()
    expect(page).to_have_title(f"{title} · LungRisk")
    settle(page)


def pick(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    # Scrolling closes the list, and an expander scrolls while it opens.
    page.wait_for_function("!document.getAnimations().some((a) => a.playState === 'running')")
    box.scroll_into_view_if_needed()
    settle(page)
    box.click()
    # A long list draws only the options in view.
    page.get_by_role("option").first.wait_for()
    if not page.get_by_role("option", name=option, exact=True).count():
        box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def upload(page, name, content):
    settle(page)
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator(f"input[type=file][accept*={name.rpartition('.')[2]}]").first.set_input_files(file)
