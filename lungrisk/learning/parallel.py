"""The one way in which work is spread over the cores."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

import joblib

from lungrisk.errors import WORKER_DIED, LungRiskError
from lungrisk.progress import Progress, silent

Result = TypeVar("Result")


def in_parallel(
    function: Callable[..., Result], calls: Sequence[tuple], progress: Progress = silent, doing: str = ""
) -> Iterator[Result]:
    """`function(*call)` for each call, in order. Each worker gets one thread."""
    # With max_nbytes=None, joblib never writes an array of patients to a temporary file.
    pool = joblib.Parallel(-1 if len(calls) > 1 else 1, return_as="generator", max_nbytes=None)
    progress(0, doing)
    try:
        for done, result in enumerate(pool(joblib.delayed(_quietly)(function, call) for call in calls), 1):
            progress(done / len(calls), doing)
            yield result
    except BrokenProcessPool:
        raise LungRiskError(WORKER_DIED) from None


def _quietly(function: Callable[..., Result], call: tuple[Any, ...]) -> Result:
    with warnings.catch_warnings(action="ignore"):
        return function(*call)
