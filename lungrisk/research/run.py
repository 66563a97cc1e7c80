"""A finished model comparison, as it is saved and opened."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from lungrisk.archive import Archive, versions
from lungrisk.errors import LungRiskError
from lungrisk.learning.fits import Fitted
from lungrisk.learning.folds import HELD_OUT
from lungrisk.paths import MODELS
from lungrisk.patients.cohort import Cohort
from lungrisk.research.settings import Settings

KIND = "comparison run"
FILE_NAME = "comparison.zip"
_REMEDY = "`lungrisk compare --out DIR` writes one."


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One protocol on one variant."""

    y: np.ndarray
    fold: np.ndarray
    #: For each model, each row's prediction from the fit that did not see it.
    scores: dict[str, np.ndarray]

    @property
    def tested(self) -> np.ndarray:
        """The rows behind the headline figures: the test part if there is one, else all."""
        held_out = self.fold == HELD_OUT
        return held_out if held_out.any() else ~held_out


def stored_fits(fits: dict[str, Fitted]) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Fits as an index and one matrix for each number of rows. `Run.reusable_fits` reads them back."""
    index, matrices = {}, defaultdict[str, list](list)
    for key, fitted in fits.items():
        name = f"fits.{len(fitted.predictions)}"
        index[key] = f"{name} {len(matrices[name])} {fitted.seconds:.4f}"
        matrices[name].append(fitted.predictions)
    return index, {name: np.array(rows) for name, rows in matrices.items()}


class Run:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        meta, arrays = archive.meta, archive.arrays
        self.settings = Settings(**meta["settings"])
        self.cohort = Cohort(arrays["answers"], arrays["outcome"])
        self.labels: dict[str, str] = meta["labels"]
        self.metrics = archive.table("metrics")
        #: By protocol and variant.
        self.evaluations = {
            tuple(name.split(".")): Evaluation(
                arrays[f"{name}.y"],
                arrays[f"{name}.fold"],
                dict(zip(models, arrays[f"{name}.scores"], strict=True)),
            )
            for name, models in meta["evaluated"].items()
        }

    @classmethod
    def load(cls, source: Path | bytes) -> Self:
        archive = Archive.load(source, KIND, _REMEDY)
        try:
            return cls(archive)
        except (KeyError, TypeError, ValueError):
            raise LungRiskError(
                f"This comparison run is damaged: a part is missing or wrong. {_REMEDY}"
            ) from None

    @property
    def reusable_fits(self) -> dict[str, Fitted]:
        """None of them, if they were made with other versions of the libraries."""
        if self.archive.meta["versions"] != versions():
            return {}
        entries = {key: entry.split() for key, entry in self.archive.meta["fits"].items()}
        return {
            key: Fitted(self.archive.arrays[n][int(row)], float(s)) for key, (n, row, s) in entries.items()
        }

    def table(self, name: str, **where: str) -> pd.DataFrame:
        """The stored rows that match `where`, without those columns. Empty if the run has no such table."""
        if name not in self.archive.tables:
            return pd.DataFrame()
        table = self.metrics if name == "metrics" else self.archive.table(name)
        for column, value in where.items():
            table = table[table[column] == value].drop(columns=column)
        return table.reset_index(drop=True)


@cache
def shipped_run() -> Run:
    return Run.load(MODELS / FILE_NAME)
