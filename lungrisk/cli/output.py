"""What the commands share: messages, a progress bar, and tables written to a folder."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from lungrisk.archive import Archive
from lungrisk.errors import LungRiskError
from lungrisk.files import replacing
from lungrisk.progress import Progress
from lungrisk.spreadsheets import to_csv


def tell(*messages: str) -> None:
    for message in filter(None, messages):
        print(f"lungrisk: {message}", file=sys.stderr)


def given(arguments: Namespace, settings: type) -> dict[str, Any]:
    """The options that the user set, of those named like the fields of a settings class."""
    return {
        f.name: value for f in fields(settings) if (value := getattr(arguments, f.name, None)) is not None
    }


@contextmanager
def working_towards(folder: Path) -> Iterator[Progress]:
    """Check that `folder` can be written to, then show the work's progress on a terminal."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise LungRiskError(f"Cannot write to {folder}: {error.strerror}. Choose another --out.") from None
    with tqdm(
        total=1, bar_format="{desc} {bar} {percentage:3.0f}% {remaining} left", disable=None, leave=False
    ) as bar:

        def progress(done: float, doing: str) -> None:
            bar.set_description_str(doing, refresh=False)
            bar.update(min(done, 0.999) - bar.n)

        yield progress


def write_tables(tables: Mapping[str, pd.DataFrame], folder: Path, absent: Iterable[str] = ()) -> None:
    """Write each table as a CSV. An earlier run's file of an optional table (`absent`) must not pass as ours."""
    for name in set(absent) - set(tables):
        (folder / f"{name}.csv").unlink(missing_ok=True)
    for name, table in tables.items():
        with replacing(folder / f"{name}.csv") as file:
            file.write(to_csv(table))


def write_study(study: Archive, name: str, arguments: Namespace, headline: str, caveat: str) -> None:
    """Save a study and its tables, and print one metric for each model under each protocol."""
    study.save(arguments.out / name)
    if not arguments.archive_only:
        write_tables({table: study.table(table) for table in study.tables}, arguments.out)
    figures = (
        study.table("metrics")
        .query(f"metric == '{headline}'")
        .pivot(index="model", columns="protocol", values="value")
    )
    print(f"{headline}\n{figures.to_string(float_format='%.3f')}\n{caveat} Wrote to {arguments.out}.")
