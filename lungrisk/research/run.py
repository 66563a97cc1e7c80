"""A finished model comparison, as it is saved and opened."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from lungrisk.archive import Archive, versions
from lungrisk.errors import LungRiskError
from lungrisk.learning.fits import Fitted
from lungrisk.learning.folds import HELD_OUT
from lungrisk.learning.metrics import METRICS
from lungrisk.paths import MODELS
from lungrisk.patients.survey import stored_cohort
from lungrisk.research.settings import Settings

KIND = "comparison run"
FILE_NAME = "comparison.zip"
_REMEDY = "`lungrisk compare` writes one."


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One protocol on one variant."""

    y: np.ndarray
    fold: np.ndarray
    #: For each model, each row's prediction from the fit that did not see it.
    scores: dict[str, np.ndarray]
    #: For each model, each row's threshold; one half where there is none.
    thresholds: dict[str, np.ndarray] = field(default_factory=dict)

    def threshold(self, model: str) -> np.ndarray:
        return self.thresholds.get(model, np.full(len(self.y), 0.5))

    def called(self, model: str) -> np.ndarray:
        return self.scores[model] >= self.threshold(model)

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
        index[key] = " ".join(
            [name, str(len(matrices[name])), *(f"{x:.4f}" for x in (fitted.seconds, *fitted.losses))]
        )
        matrices[name].append(fitted.predictions)
    return index, {name: np.array(rows) for name, rows in matrices.items()}


class Run:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        meta, arrays = archive.meta, archive.arrays
        self.settings = Settings(**meta["settings"])
        #: A run in format 2 holds no patient's features.
        self.cohort = stored_cohort(arrays["answers"], arrays["outcome"]) if "answers" in arrays else None
        self.is_survey = bool(self.cohort and self.cohort.is_survey)
        self.outcomes: np.ndarray = arrays["outcome"]
        self.labels: dict[str, str] = meta["labels"]
        self.table = archive.table
        self.metrics = archive.table("metrics")
        #: An older run has fewer.
        self.metric_names = [name for name in METRICS if name in set(self.metrics["metric"])]
        #: By protocol and variant.
        self.evaluations = {
            tuple(name.split(".")): Evaluation(
                arrays[f"{name}.y"],
                arrays[f"{name}.fold"],
                dict(zip(models, arrays[f"{name}.scores"], strict=True)),
                dict(zip(models, arrays.get(f"{name}.thresholds", ()), strict=False)),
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
        made_with = self.archive.meta["versions"]
        if any(made_with.get(library, version) != version for library, version in versions("torch").items()):
            return {}
        entries = {key: entry.split() for key, entry in self.archive.meta["fits"].items()}
        return {
            key: Fitted(self.archive.arrays[name][int(row)], float(seconds), tuple(map(float, losses)))
            for key, (name, row, seconds, *losses) in entries.items()
        }


@cache
def shipped_run() -> Run:
    return Run.load(MODELS / FILE_NAME)
