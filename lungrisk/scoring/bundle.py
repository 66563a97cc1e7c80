"""The model bundle: a fitted model, and the record of how well it does."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lungrisk import paths
from lungrisk.archive import Archive
from lungrisk.errors import LungRiskError
from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.schema import Feature, Schema
from lungrisk.patients.survey import stored_cohort
from lungrisk.prose import sentence, spoken
from lungrisk.scoring.model import ExplainedModel
from lungrisk.scoring.published import FORMAT_2_MEMBERS, PUBLISHED
from lungrisk.scoring.table.model import TableModel
from lungrisk.scoring.trees.ensemble import Ensemble
from lungrisk.scoring.trees.lime import Bin
from lungrisk.scoring.trees.model import TreeStack

KIND = "model bundle"
FILE_NAME = "model.zip"
VALIDATION_KIND = "validation"
VALIDATION_FILE = "validation.zip"
BANDS = ("lower", "middle", "higher", "undetermined")
_SENSITIVITY, _SPECIFICITY = 0.95, 0.90
_REMEDY = "Restore it from a copy, or build one with `lungrisk train`."


class Scores(NamedTuple):
    score: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    #: Positions in `BANDS`.
    band: np.ndarray


def band_cuts(y: np.ndarray, scores: np.ndarray) -> list[float]:
    """The scores (repeats, patients) that give 95% sensitivity and 90% specificity, in rising order."""
    sensitive = np.quantile(scores[:, y == 1], 1 - _SENSITIVITY, method="lower")
    specific = np.nextafter(np.quantile(scores[:, y == 0], _SPECIFICITY, method="higher"), np.inf)
    return sorted([float(sensitive), float(specific)])


class Bundle:
    model: ExplainedModel
    #: The training cohort's rows, those of them with cancer, and "survey" or "cohort".
    people: int
    cases: int
    noun: str

    def __init__(self, archive: Archive, folder: Path | None, scoring: Sequence[np.ndarray]) -> None:
        """`scoring` is every array on which a score depends."""
        self.archive, self._folder = archive, folder
        #: The scores at which the middle and the higher band start.
        self.cuts = np.array(archive.meta["cuts"], dtype=float).reshape(2)
        #: The meta-learner's weight on each member.
        self.weights: dict[str, float] = archive.meta["weights"]
        self._scoring = scoring

    @cached_property
    def version(self) -> str:
        """Changes whenever any score or band does."""
        content = b"".join(array.tobytes() for array in [*self._scoring, self.cuts])
        return hashlib.sha256(content).hexdigest()[:8]

    @cached_property
    def schema(self) -> Schema:
        """Every question, and then the site's own columns."""
        return {**QUESTIONS, **{f.name: f for f in self.model.features if f.name not in QUESTIONS}}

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
        """Out of 100, for rows of the model's `matrix` that it covers."""
        value, lowest, highest = self.model.span(X)
        band = self.band(lowest)
        band[band != self.band(highest)] = BANDS.index("undetermined")
        return Scores(value, lowest, highest, band)

    def save(self, folder: Path) -> None:
        self.archive.save(folder / FILE_NAME)

    def __reduce__(self) -> tuple:
        return bundle_of, (self.archive, self._folder)


class TableBundle(Bundle):
    """Format 1: the risk table, with its cohort's rows and their out-of-fold scores."""

    model: TableModel

    def __init__(self, archive: Archive, folder: Path | None = None) -> None:
        meta, arrays = archive.meta, archive.arrays
        super().__init__(archive, folder, [arrays["table"]])
        self.cohort = stored_cohort(arrays["answers"].astype(float), arrays["outcome"].astype(int))
        if self.cohort.fingerprint != meta["data_sha256"] or meta["fields"] != self.cohort.names:
            raise ValueError("the cohort is not the one that the manifest describes")
        self.model = TableModel(arrays["table"], self.cohort)
        self.table = self.model.table
        self.people, self.cases, self.noun = len(self.cohort), int(self.cohort.y.sum()), self.cohort.noun
        #: For the stack, its members and the baselines: predictions of shape (repeats, patients).
        self.out_of_fold = dict(zip(meta["evaluated"], arrays["out_of_fold"], strict=True))


class TreeBundle(Bundle):
    """Formats 2 and 3: a tree stack and tables of figures. It holds no patient's row."""

    model: TreeStack

    def __init__(self, archive: Archive, folder: Path | None = None) -> None:
        meta, ensemble = archive.meta, Ensemble.from_arrays(archive.arrays)
        super().__init__(archive, folder, list(ensemble.to_arrays().values()))
        features = [Feature.from_json(stored) for stored in meta["features"]]
        bins = [[Bin(*part) for part in parts] for parts in meta["bins"]]
        background = archive.arrays["background"]
        # A stack must be given its inputs as they were when it was trained.
        is_format_2 = archive.format == 2
        formulas = FORMAT_2_MEMBERS if is_format_2 else PUBLISHED
        published = [formulas[name] for name in meta["published"]]
        self.model = TreeStack(
            features, published, ensemble, background, bins, meta["threshold"], implies_zeros=not is_format_2
        )
        if not len(self.model.inputs) == len(bins) == len(ensemble.knots) == background.shape[1]:
            raise ValueError("the arrays are not those of the schema")
        self.people, self.cases, self.noun = meta["people"], meta["cases"], "cohort"
        #: The outcome's column, as the site named it.
        self.outcome: str = meta["outcome"]


def describe_validation(meta: dict[str, Any]) -> str:
    """An older validation may have no figure for the chance, and a cohort may have no ages."""
    aucs = {
        "the 12-month chance": meta.get("chance_auc"),
        (subject := meta.get("subject", "the score")): meta["auc"],
        "age alone": meta["age_auc"],
    }
    caveat = " These are the rows that it was trained on, so the figures are too high."
    figures = spoken([f"{auc:.2f} for {label}" for label, auc in aucs.items() if auc is not None])
    return (
        f"On {meta['name']} ({meta['people']:,} people) the AUC was {figures}. "
        f"{sentence(subject)} averaged {meta['mean_score']:.1f} out of 100, where "
        f"{100 * meta['cases'] / meta.get('rows', meta['people']):.1f} in 100 had lung cancer."
        f"{caveat if meta.get('is_training_data') else ''}"
    )


def bundle_of(archive: Archive, folder: Path | None = None) -> Bundle:
    try:
        return (TableBundle if "table" in archive.arrays else TreeBundle)(archive, folder)
    except (KeyError, TypeError, ValueError):
        where = folder / FILE_NAME if folder else "This file"
        raise LungRiskError(
            f"{where} is damaged: a part of the bundle is missing or wrong. {_REMEDY}"
        ) from None


def load_bundle(folder: str | Path | None = None) -> Bundle:
    """The bundle in `folder`, or the default one. It is read again only when its file changes."""
    path = Path(folder or paths.model_folder()) / FILE_NAME
    if path.parent.is_file():
        raise LungRiskError(f"{path.parent} is a file. Give the folder that holds {FILE_NAME}.")
    return _load(path, path.stat().st_mtime_ns if path.exists() else 0)


@cache
def nodule_bundle() -> TreeBundle:
    """The stack that was trained on the National Lung Screening Trial."""
    return TreeBundle(Archive.load(paths.NODULE_MODELS / FILE_NAME, KIND, _REMEDY))


@lru_cache(maxsize=2)
def _load(path: Path, _modified: int) -> Bundle:
    return bundle_of(Archive.load(path, KIND, _REMEDY), path.parent)
