"""Timing, peak memory, and the table that every benchmark prints."""

import statistics
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil

HEADER = "| Work | Through | Size | LungRisk | Peak memory | Baseline | LungRisk is |\n|---|---|---|--:|--:|--:|--:|"


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0

    def times(self, factor):
        return Cost(self.seconds * factor, self.megabytes)


def memory(pid):
    """Resident megabytes of a process and its children."""
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            total += process.memory_info().rss
    return total / 1e6


@contextmanager
def peak_memory(pid=None):
    readings, finished = [], threading.Event()

    def watch():
        while not finished.wait(0.1):
            readings.append(memory(pid))

    threading.Thread(target=watch, daemon=True).start()
    yield readings
    finished.set()
    readings.append(memory(pid))


def timed(work, inputs=(None,), pid=None):
    """The median time of `work(input)`."""
    seconds = []
    with peak_memory(pid) as readings:
        for value in inputs:
            started = time.perf_counter()
            work(value)
            seconds.append(time.perf_counter() - started)
    return Cost(statistics.median(seconds), max(readings))


def command(*arguments):
    started = time.perf_counter()
    process = subprocess.Popen([str(argument) for argument in arguments], stdout=subprocess.DEVNULL)
    with peak_memory(process.pid) as readings:
        if process.wait():
            raise RuntimeError(f"{arguments} failed")
        seconds = time.perf_counter() - started
    return Cost(seconds, max(readings))


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"


def report(work, through, size, ours, baseline=None):
    cells = [
        work,
        through,
        size,
        duration(ours.seconds),
        f"{ours.megabytes:,.0f} MB" if ours.megabytes else "",
    ]
    if baseline:
        held = f", {baseline.megabytes:,.0f} MB" if baseline.megabytes and through != "Python" else ""
        ratio = baseline.seconds / ours.seconds
        times, word = (ratio, "faster") if ratio >= 1 else (1 / ratio, "slower")
        cells += [duration(baseline.seconds) + held, f"{times:,.{0 if times >= 20 else 1}f}x {word}"]
    print("| " + " | ".join([*cells, "", ""][:7]) + " |", flush=True)
