"""A finished model comparison, as it is saved and opened."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from lungrisk.archive import Archive, pack, versions
from lungrisk.errors import LungRiskError
from lungrisk.learning.fits import Fitted
from lungrisk.learning.metrics import METRICS
from lungrisk.learning.models import is_composed, model_named
from lungrisk.paths import MODELS
from lungrisk.patients.survey import stored_cohort, survey
from lungrisk.research.evaluation import Evaluation, Summary
from lungrisk.research.settings import Settings

KIND = "comparison run"
FILE_NAME = "comparison.zip"
_REMEDY = "`lungrisk compare` writes one."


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
        self.is_survey = meta["data_sha256"] == survey().fingerprint
        #: The cohort's rows, and those of them with cancer.
        counts: list[int] = meta.get("counts") or [len(arrays["outcome"]), int(arrays["outcome"].sum())]
        self.rows, self.cases = counts
        self.labels: dict[str, str] = meta["labels"]
        self.labels |= {name: model_named(name).label for name in self.labels if is_composed(name)}
        self.table, self.table_if_any = archive.table, archive.table_if_any
        self.metrics = archive.table("metrics")
        #: An older run has fewer.
        self.metric_names = [name for name in METRICS if name in set(self.metrics["metric"])]
        #: By protocol and variant.
        self.evaluations = {
            tuple(name.split(".")): self._evaluation(name, models)
            for name, models in meta["evaluated"].items()
        }

    def _evaluation(self, name: str, models: list[str]) -> Evaluation | Summary:
        if not (arrays := self.archive.arrays):
            protocol, variant = name.split(".")
            return Summary.stored_in(self.archive, protocol=protocol, variant=variant)
        return Evaluation(
            arrays[f"{name}.y"],
            arrays[f"{name}.fold"],
            dict(zip(models, arrays[f"{name}.scores"], strict=True)),
            dict(zip(models, arrays.get(f"{name}.thresholds", ()), strict=False)),
        )

    @property
    def models(self) -> list[str]:
        """Those that were evaluated somewhere."""
        return list(
            dict.fromkeys(model for models in self.archive.meta["evaluated"].values() for model in models)
        )

    @property
    def failures(self) -> list[str]:
        """In sentences. A reason from format 1 has the name of an exception in it."""
        found = (
            self.table_if_any("failures").reindex(columns=["model", "reason"]).drop_duplicates().to_numpy()
        )
        return [
            f"{self.labels[model]} is left out where it failed. {re.sub('[A-Za-z]+(Error|Exception): ', '', reason)}"
            for model, reason in found
        ]

    def without_rows(self) -> "Run":
        """With every figure, and with no row's outcome or prediction. It has no fits to reuse."""
        parts = defaultdict[str, dict](dict)
        for key, evaluation in self.evaluations.items():
            summary = evaluation.summary() if isinstance(evaluation, Evaluation) else evaluation
            for name, table in summary.by_name().items():
                parts[name][key] = table
        tables = self.archive.tables | pack({name: stacked(tables) for name, tables in parts.items()})
        tables.pop("patient_explanation", None)
        meta = self.archive.meta | {"fits": {}, "counts": [self.rows, self.cases]}
        return Run(Archive(KIND, meta, {}, tables, format=2))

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


def stacked(parts: Mapping[tuple[str, ...], pd.DataFrame]) -> pd.DataFrame:
    """Tables by protocol and variant, as one with those columns."""
    return pd.concat(parts, names=["protocol", "variant", None]).reset_index(level=["protocol", "variant"])


@cache
def shipped_run(folder: Path = MODELS) -> Run:
    return Run.load(folder / FILE_NAME)
