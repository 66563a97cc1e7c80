"""How long work reports its progress, to a page or to a terminal."""

from collections.abc import Callable

#: Called with the share of the work that is done, and what is being done now.
Progress = Callable[[float, str], None]


def silent(done: float, doing: str) -> None:
    """The default for callers that show no progress."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one stage, which takes up `start` to `end` of the whole."""
    return lambda done, doing: progress(start + done * (end - start), doing)
