"""What the commands share: messages, options and a progress bar."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from tqdm import tqdm

from lungrisk.progress import Progress


def tell(*messages: str) -> None:
    for message in filter(None, messages):
        print(f"lungrisk: {message}", file=sys.stderr)


def given(arguments: Namespace, settings: type) -> dict[str, Any]:
    """The options that the user set, of those named like the fields of a settings class."""
    return {
        f.name: value for f in fields(settings) if (value := getattr(arguments, f.name, None)) is not None
    }


@contextmanager
def progress_shown() -> Iterator[Progress]:
    """On a terminal only."""
    with tqdm(
        total=1, bar_format="{desc} {bar} {percentage:3.0f}% {remaining} left", disable=None, leave=False
    ) as bar:

        def progress(done: float, doing: str) -> None:
            bar.set_description_str(doing, refresh=False)
            bar.update(min(done, 0.999) - bar.n)

        yield progress
