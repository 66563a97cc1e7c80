"""The model bundle: the risk table, the cohort behind it and its out-of-fold record."""

import hashlib
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lungrisk import paths
from lungrisk.archive import Archive
from lungrisk.errors import LungRiskError
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.questions import AGE_COLUMN, AGES, SURVEY
from lungrisk.scoring.table import PATTERNS, RiskTable

KIND = "model bundle"
FILE_NAME = "model.zip"
VALIDATION_KIND = "validation"
VALIDATION_FILE = "validation.zip"
#: The table is stored in 16 bits: a step is 0.0015 points.
STEPS_A_POINT = 655.35
BANDS = ("lower", "middle", "higher", "undetermined")
_REMEDY = "Restore it from a copy, or build one with `lungrisk train`."


class Scores(NamedTuple):
    score: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    #: Positions in `BANDS`.
    band: np.ndarray


class Bundle:
    def __init__(self, archive: Archive, folder: Path | None = None) -> None:
        self.archive, self._folder = archive, folder
        meta, arrays = archive.meta, archive.arrays
        self.cohort = Cohort(arrays["answers"].astype(float), arrays["outcome"].astype(int))
        if self.cohort.fingerprint != meta["data_sha256"] or meta["fields"] != list(SURVEY):
            raise ValueError("the cohort is not the one that the manifest describes")
        steps = arrays["table"].reshape(len(AGES), PATTERNS)
        self.table = RiskTable(steps / STEPS_A_POINT, self.cohort.X)
        #: The scores at which the middle and the higher band start.
        self.cuts = np.array(meta["cuts"], dtype=float).reshape(2)
        #: The meta-learner's weight on each member's log-odds.
        self.weights: dict[str, float] = meta["weights"]
        #: For the stack, its members and the baselines: predictions of shape (repeats, patients).
        self.out_of_fold = dict(zip(meta["evaluated"], arrays["out_of_fold"], strict=True))

    @cached_property
    def version(self) -> str:
        """Changes whenever any score or band does."""
        return hashlib.sha256(self.archive.arrays["table"].tobytes() + self.cuts.tobytes()).hexdigest()[:8]

    @cached_property
    def validation(self) -> Archive | None:
        """This model's figures on another cohort, if `lungrisk validate` has put them beside it."""
        if not self._folder or not (path := self._folder / VALIDATION_FILE).exists():
            return None
        # Advice and scores must not depend on this file; the model card says when there is no check.
        with suppress(LungRiskError):
            archive = Archive.load(path, VALIDATION_KIND, "")
            return archive if archive.meta["model"] == self.version else None
        return None

    @property
    def external_check(self) -> str:
        return describe_validation(self.validation.meta) if self.validation else ""

    def band(self, scores: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.cuts, scores, side="right")

    def score(self, X: np.ndarray) -> Scores:
        """Score rows (patients, 15) whose ages are in `AGES`."""
        lowest, highest = self.table.limits(X)
        band = self.band(lowest)
        band[band != self.band(highest)] = BANDS.index("undetermined")
        return Scores(self.table.score(X).clip(lowest, highest), lowest, highest, band)

    def people_near(self, age: float, years: int = 5) -> int:
        return int((abs(self.cohort.X[:, AGE_COLUMN] - age) <= years).sum())

    def save(self, folder: Path) -> None:
        self.archive.save(folder / FILE_NAME)


def describe_validation(meta: dict[str, Any]) -> str:
    """An older validation may have no figure for the chance."""
    chance = f"{meta['chance_auc']:.2f} for the 12-month chance, " if "chance_auc" in meta else ""
    return (
        f"On {meta['name']} ({meta['people']:,} people) the AUC was {chance}{meta['auc']:.2f} for the score and "
        f"{meta['age_auc']:.2f} for age alone. The score averaged {meta['mean_score']:.0f}, where "
        f"{100 * meta['cases'] / meta['people']:.1f} in 100 had lung cancer."
    )


def load_bundle(folder: str | Path | None = None) -> Bundle:
    """The bundle in `folder`, or the one in use. It is read again only when its file changes."""
    path = Path(folder or paths.model_folder()) / FILE_NAME
    return _load(path, path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=2)
def _load(path: Path, _modified: int) -> Bundle:
    archive = Archive.load(path, KIND, _REMEDY)
    try:
        return Bundle(archive, path.parent)
    except (KeyError, TypeError, ValueError):
        raise LungRiskError(
            f"{path} is damaged: a part of the bundle is missing or wrong. {_REMEDY}"
        ) from None
