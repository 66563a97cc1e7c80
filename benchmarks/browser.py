"""Timing a redraw inside the page, free of the driver's own delays."""

import statistics

from benchmarks.measure import Cost
from tests.browser.harness import settle

_UNTIL_CHANGED = """(target, selector) => new Promise(resolve => {
    const drawn = () => [...document.querySelectorAll(selector)].map(
        element => element.closest('[role=tabpanel]')?.id + element.textContent
            + element.querySelector('.point')?.outerHTML).join();
    const before = drawn(), started = performance.now();
    const check = () => drawn() && drawn() !== before
        ? resolve(performance.now() - started) : requestAnimationFrame(check);
    target.click();
    check();
})"""


def redraw(page, controls, selector):
    """The median time from a click on each control to the frame in which `selector` has changed."""
    milliseconds = []
    for control in controls:
        settle(page)
        milliseconds.append(control.evaluate(_UNTIL_CHANGED, selector))
    return Cost(statistics.median(milliseconds) / 1000)


def appears(page, selector):
    """Checks on every frame, where a locator would back off to half a second."""
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
