"""What the commands share: a progress bar, and tables written to a folder."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from lungrisk.errors import LungRiskError
from lungrisk.files import replacing
from lungrisk.progress import Progress
from lungrisk.spreadsheets import to_csv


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
