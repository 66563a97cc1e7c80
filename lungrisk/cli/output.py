"""What the commands share: messages, a progress bar, and the end of a study."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from tqdm import tqdm

from lungrisk.archive import Archive
from lungrisk.cli.folder import OutFolder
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


def write_study(
    study: Archive, folder: OutFolder, name: str, with_tables: bool, headline: str, caveat: str
) -> None:
    """Save a study and its tables, and print one metric for each model under each protocol."""
    folder.save(name, study)
    if with_tables:
        folder.write_tables({table: study.table(table) for table in study.tables})
    figures = (
        study.table("metrics")
        .query(f"metric == '{headline}'")
        .pivot(index="model", columns="protocol", values="value")
    )
    print(f"{headline}\n{figures.to_string(float_format='%.3f')}\n{caveat} Wrote to {folder.path}.")
