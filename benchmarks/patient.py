"""One patient: from Python, from launch, and from a click."""

import pickle
import statistics
import sys
import time
from pathlib import Path

from benchmarks import textbook
from benchmarks.browser import appears, redraw
from benchmarks.measure import Cost, memory, report, timed
from lungrisk import assess
from lungrisk.patients.survey.columns import BINARY
from lungrisk.ui.examples import EXAMPLES
from tests.browser.harness import LAPTOP, LUNGRISK, choice, chromium, field, serve
from tests.conftest import as_answers, random_rows

BARS = "[role=tabpanel] .bars, .st-key-lime .main-svg:has(.point)"


def session(browser, command, env):
    page = browser.new_context(viewport=LAPTOP).new_page()
    started = time.perf_counter()
    with serve(command, env) as server:
        page.goto(server.url)
        appears(page, ".st-key-answer_age-0 input")
        field(page, "age").fill("65")
        field(page, "age").press("Enter")
        appears(page, BARS)
        launch = Cost(time.perf_counter() - started, memory(server.process.pid))
        clicks = [choice(page, name, "Yes") for name in BINARY[2:]]
        click = redraw(page, clicks, BARS)
    page.context.close()
    return launch, click


def in_words(answers):
    found = assess(answers)
    return found.plan.notes, [result.bars for result in found.results]


def run(folder):
    stack, explainer = textbook.fitted_stack(), textbook.lime_explainer()
    rows = random_rows(1000, seed=11)
    baseline = timed(lambda row: textbook.score_and_explain(stack, explainer, row), rows[:50])
    for size, patients in [("all answered", rows), ("a third unknown", random_rows(1000, 12, 1 / 3))]:
        ours = timed(lambda answers: assess(answers).lime, map(as_answers, patients))
        report("`assess` with LIME", "Python", size, Cost(ours.seconds), baseline)
    ours = timed(in_words, list(EXAMPLES.values()) * 20)
    report("Every result in words, with LIME's fit", "Python", "1 patient", Cost(ours.seconds), baseline)

    (folder / "stack.pickle").write_bytes(pickle.dumps(stack))
    here = Path(__file__).parent
    env = {"TEXTBOOK_STACK": str(folder / "stack.pickle"), "PYTHONPATH": str(here.parent)}
    # It runs from the project's root, so it has the same server settings.
    plain = [sys.executable, "-m", "streamlit", "run", str(here / "textbook_app" / "app.py")]
    with chromium() as browser:
        rounds = [(session(browser, LUNGRISK, {}), session(browser, plain, env)) for _ in range(5)]
    for step, work in enumerate(["Launch to first result", "Click to result"]):
        ours, theirs = (statistics.median_low(both[side][step] for both in rounds) for side in (0, 1))
        report(work, "page", "1 patient", ours, theirs)
