"""Which slices train, validate and test under each protocol."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.ct.audit import conflicting
from lungrisk.ct.evaluation import Ensemble, Scores, top_members, weighted
from lungrisk.ct.members import Trainer
from lungrisk.ct.slices import SPLITS
from lungrisk.errors import LungRiskError
from lungrisk.learning.folds import FINAL, HELD_OUT, Folds, LeftOut, assign_folds
from lungrisk.progress import Progress

_FOLDS = 5


def with_splits(index: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The data set's own split or, if it lacks one, a 70/10/20 split that keeps near duplicates together."""
    if set(index["split"]) != set(SPLITS):
        tenths = assign_folds(index["label"].to_numpy(), 10, seed, index["group"].to_numpy()).of_row
        index = index.assign(split=np.take(["train"] * 7 + ["valid"] + ["test"] * 2, tenths))
    return index


class Outcome(NamedTuple):
    #: The slices that were tested, and every model's scores for them.
    rows: np.ndarray
    scores: Scores
    ensembles: dict[str, Ensemble]


class Plan:
    """`paper` folds the training split, to choose the members. `honest` folds one copy of each slice."""

    def __init__(self, index: pd.DataFrame, seed: int) -> None:
        self.y, classes = index["label"].factorize(sort=True)
        self.classes = list(classes)
        self.seed, self.split = seed, index["split"].to_numpy()
        kept = {
            "paper": self.split == "train",
            "honest": (~index["digest"].duplicated() & ~conflicting(index)).to_numpy(),
        }
        self.folds = {}
        for protocol, rows in kept.items():
            groups = index[rows].groupby("label")["group"].nunique().reindex(self.classes, fill_value=0)
            if groups.min() < _FOLDS:
                raise LungRiskError(
                    f"Each class needs {_FOLDS} training slices that are not near duplicates of each other, "
                    f"and {groups.idxmin()} has {groups.min()}."
                )
            of_row = np.full(len(index), HELD_OUT)
            of_row[rows] = assign_folds(self.y[rows], _FOLDS, seed, index["group"].to_numpy()[rows]).of_row
            self.folds[protocol] = Folds(of_row)

    def fold_scores(
        self, train: Trainer, progress: Progress, doing: str
    ) -> dict[tuple[str, LeftOut], np.ndarray]:
        """One backbone's scores for every slice, from each fit that cross-validation needs."""
        honest = self.folds["honest"]
        inner = sorted({left_out for outer in honest.outer for left_out in honest.inner(outer).values()})
        fits = [("paper", out) for out in self.folds["paper"].outer] + [
            ("honest", out) for out in honest.outer + inner
        ]
        scores = {}
        for done, (protocol, left_out) in enumerate(fits):
            progress(done / len(fits), doing)
            scores[protocol, left_out] = train(self.folds[protocol].training(left_out), False).scores
        return scores

    def _inner(self, fitted: dict[str, dict], protocol: str, outer: LeftOut) -> tuple[Scores, np.ndarray]:
        folds = self.folds[protocol]
        parts = [(folds.of_row == fold, left_out) for fold, left_out in folds.inner(outer).items()]
        scores = {
            name: np.vstack([fits[protocol, out][rows] for rows, out in parts])
            for name, fits in fitted.items()
        }
        return scores, np.concatenate([self.y[rows] for rows, _ in parts])

    def paper(self, fitted: dict[str, dict], final: Scores) -> Outcome:
        valid, test = self.split == "valid", self.split == "test"
        members = top_members(*self._inner(fitted, "paper", FINAL))
        ensemble = weighted(members, {name: final[name][valid] for name in members}, self.y[valid], self.seed)
        scores = {name: values[test] for name, values in final.items()}
        return Outcome(np.flatnonzero(test), scores | ensemble.scores(scores), {"test": ensemble})

    def honest(self, fitted: dict[str, dict]) -> Outcome:
        folds, rows, parts, ensembles = self.folds["honest"], [], [], {}
        for outer in folds.outer:
            inner, y = self._inner(fitted, "honest", outer)
            ensembles[str(outer[0] + 1)] = ensemble = weighted(top_members(inner, y), inner, y, self.seed)
            rows.append(np.flatnonzero(folds.testing(outer)))
            scores = {name: fits["honest", outer][rows[-1]] for name, fits in fitted.items()}
            parts.append(scores | ensemble.scores(scores))
        return Outcome(
            np.concatenate(rows), {name: np.vstack([p[name] for p in parts]) for name in parts[0]}, ensembles
        )
