"""The command's start, each page on a warm server, and twenty visitors while a comparison runs."""

import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.browser import appears
from benchmarks.measure import Cost, command, report, timed
from lungrisk.patients.questions import LABELS
from lungrisk.ui.shell import PAGES
from tests.browser.harness import LAPTOP, LUNGRISK, button, chromium, serve, settle

VISITORS, SECONDS = 20, 90
DRAWN = "[data-testid=stMain] :is(.point, .choroplethlocation, [data-testid=stDataFrame] canvas, [data-testid=stImage], .bars, .row), .st-key-answer_age-0"


class Visitor:
    """Speaks the page's own protocol: twenty Chromiums would measure the browsers, not the server."""

    def __init__(self, socket):
        self.socket, self.widgets = socket, {}

    async def answer(self, typed=(), chosen=()):
        message = BackMsg()
        message.rerun_script.SetInParent()
        for name, value in dict(typed).items():
            message.rerun_script.widget_states.widgets.add(id=self.widgets[name], string_value=value)
        for name, value in dict(chosen).items():
            message.rerun_script.widget_states.widgets.add(
                id=self.widgets[name]
            ).string_array_value.data.append(value)
        await self.socket.send(message.SerializeToString())
        shown = b""
        while True:
            reply = ForwardMsg.FromString(raw := await self.socket.recv())
            shown += raw
            element = reply.delta.new_element
            if (kind := element.WhichOneof("type")) in ("text_input", "button_group"):
                self.widgets[getattr(element, kind).label] = getattr(element, kind).id
            if (
                reply.WhichOneof("type") == "script_finished"
                and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN
            ):
                return shown


async def visit(url, number, waits):
    """Each visitor has an age of their own, and every result must be for that age and for no other."""
    rng, age = random.Random(number), 45 + number
    async with websockets.connect(url.replace("http", "ws") + "/_stcore/stream", max_size=None) as socket:
        visitor = Visitor(socket)
        await visitor.answer()
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            await asyncio.sleep(rng.uniform(1, 4))
            chosen = {
                LABELS[name]: rng.choice(["Yes", "No"])
                for name in ("allergy", "alcohol", "wheezing", "anxiety")
            }
            started = time.perf_counter()
            shown = await visitor.answer({"Age": str(age)}, chosen | {"Haemoptysis": "Yes"})
            waits.append(time.perf_counter() - started)
            ages = [other for other in range(45, 45 + VISITORS) if f"of {other} without".encode() in shown]
            assert ages == [age] and b"could not show" not in shown, ages


async def crowd(server):
    waits, memory = [], []
    visitors = asyncio.gather(*(visit(server.url, number, waits) for number in range(VISITORS)))
    while not visitors.done():
        await asyncio.wait([visitors], timeout=1)
        memory.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
    await visitors
    return waits, memory


def run(folder):
    report("`--help`", "command", "", min(command(*LUNGRISK, "--help") for _ in range(5)))
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)

        def open_page(name):
            page.goto(f"{server.url}/{name}", wait_until="commit")
            appears(page, DRAWN)

        for name, title in (item for section in PAGES.values() for item in section.items()):
            open_page(name)
            report(f"Load {title} afresh", "page", "warm server", Cost(timed(open_page, [name] * 3).seconds))
        open_page("comparison")
        for control in ("New run", "Every model", "Refit what the shown run has fitted", "Learning curves"):
            page.get_by_text(control).first.click()
            settle(page)
        page.locator(".st-key-start button").click()
        button(page, "Cancel").wait_for()
        with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop.
            waits, memory = thread.submit(asyncio.run, crowd(server)).result()
        assert button(page, "Cancel").is_visible(), "the comparison ended before the visitors did"
        button(page, "Cancel").click()
        size = f"{len(waits)} results; {memory[len(memory) // 2]:.0f} MB halfway"
        report(
            f"{VISITORS} visitors during a comparison: 95th percentile",
            "page",
            size,
            Cost(np.percentile(waits, 95), memory[-1]),
        )
