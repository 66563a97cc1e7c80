"""Which slices train, validate and test under each protocol."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.ct.audit import conflicting
from lungrisk.ct.evaluation import Ensemble, Scores, top_members, weighted
from lungrisk.ct.members import Trainer
from lungrisk.ct.patients import LookAlikes, joined
from lungrisk.ct.slices import SPLITS
from lungrisk.errors import LungRiskError
from lungrisk.learning import metrics
from lungrisk.learning.folds import FINAL, HELD_OUT, Folds, LeftOut, assign_folds
from lungrisk.progress import Progress

_FOLDS = 5
#: An inner fit leaves out two folds, and must still see every class.
_FEWEST_FOLDS_A_CLASS = 3
#: Distinct slices in a look-alike group, on average.
_WIDTHS = (1, 2, 5, 10, 20)
#: One backbone's scores for every slice, by protocol and then by the folds that the fit left out.
Fitted = Mapping[str, Mapping[LeftOut, np.ndarray]]


def with_splits(index: pd.DataFrame, seed: int, patients: np.ndarray | None = None) -> pd.DataFrame:
    """The data set's own split or, if it lacks one, a 70/10/20 split that keeps near duplicates and known patients together."""
    if set(index["split"]) != set(SPLITS):
        groups = joined(index["group"].to_numpy(), *([] if patients is None else [patients]))
        tenths = assign_folds(index["label"].to_numpy(), 10, seed, groups).of_row
        index = index.assign(split=np.take(["train"] * 7 + ["valid"] + ["test"] * 2, tenths))
    return index


def _scores(train: Trainer, folds: Folds, left_out: LeftOut) -> np.ndarray:
    return train(folds.training(left_out), False).scores


class Outcome(NamedTuple):
    #: The slices that were tested, and every model's scores for them.
    rows: np.ndarray
    scores: Scores
    ensembles: dict[str, Ensemble]


class Plan:
    """`paper` folds the training split, to choose the members. `honest` folds one copy of each slice, by patient."""

    def __init__(self, index: pd.DataFrame, patients: np.ndarray, seed: int) -> None:
        self.y, classes = index["label"].factorize(sort=True)
        self.classes = list(classes)
        self.seed, self.split, near = seed, index["split"].to_numpy(), index["group"].to_numpy()
        self._distinct = (~index["digest"].duplicated() & ~conflicting(index)).to_numpy()
        #: By protocol, what shares a fold and what an interval resamples.
        self.groups = {"paper": near, "honest": joined(near, patients)}
        self.folds = {
            "paper": self._folds(self.split == "train", near),
            "honest": self._folds(self._distinct, self.groups["honest"]),
        }

    def _folds(self, rows: np.ndarray, groups: np.ndarray) -> Folds:
        of_row = np.full(len(rows), HELD_OUT)
        with suppress(ValueError):  # There are fewer slices than folds, which the check below reports.
            of_row[rows] = assign_folds(self.y[rows], _FOLDS, self.seed, groups[rows]).of_row
        spread = [len(set(of_row[self.y == number]) - {HELD_OUT}) for number in range(len(self.classes))]
        if min(spread) < _FEWEST_FOLDS_A_CLASS or len(set(of_row) - {HELD_OUT}) < _FOLDS:
            raise LungRiskError(
                f"The study needs training slices of {_FOLDS} patients, or groups of look-alikes, and of "
                f"{_FEWEST_FOLDS_A_CLASS} in each class. There are too few of {self.classes[np.argmin(spread)]}."
            )
        return Folds(of_row)

    def fold_scores(self, train: Trainer, progress: Progress, doing: str) -> Fitted:
        """From each fit that cross-validation needs."""
        honest = self.folds["honest"]
        needed = {
            "paper": self.folds["paper"].needed([FINAL]),
            "honest": honest.outer + honest.needed(honest.outer),
        }
        fits = [(protocol, left_out) for protocol, each in needed.items() for left_out in each]
        scores: dict[str, dict] = {protocol: {} for protocol in needed}
        for done, (protocol, left_out) in enumerate(fits):
            progress(done / len(fits), doing)
            scores[protocol][left_out] = _scores(train, self.folds[protocol], left_out)
        return scores

    def _inner(
        self, fitted: Mapping[str, Fitted], protocol: str, outer: LeftOut
    ) -> tuple[Scores, np.ndarray]:
        folds = self.folds[protocol]
        scores = {name: folds.out_of_fold(outer, fits[protocol].__getitem__) for name, fits in fitted.items()}
        return scores, self.y[folds.training(outer)]

    def paper(self, fitted: Mapping[str, Fitted], final: Scores) -> Outcome:
        valid, test = self.split == "valid", self.split == "test"
        members = top_members(*self._inner(fitted, "paper", FINAL))
        ensemble = weighted(members, {name: final[name][valid] for name in members}, self.y[valid], self.seed)
        scores = {name: values[test] for name, values in final.items()}
        return Outcome(np.flatnonzero(test), scores | ensemble.scores(scores), {"test": ensemble})

    def honest(self, fitted: Mapping[str, Fitted]) -> Outcome:
        folds, ensembles = self.folds["honest"], {}
        by_model = {name: dict(fits["honest"]) for name, fits in fitted.items()}
        for outer in folds.outer:
            inner, y = self._inner(fitted, "honest", outer)
            ensembles[str(outer[0] + 1)] = ensemble = weighted(top_members(inner, y), inner, y, self.seed)
            for name, scores in ensemble.scores({name: by_model[name][outer] for name in fitted}).items():
                by_model.setdefault(name, {})[outer] = scores
        pooled = {name: folds.out_of_fold(FINAL, fits.__getitem__) for name, fits in by_model.items()}
        return Outcome(np.flatnonzero(folds.training(FINAL)), pooled, ensembles)

    def widening(self, look_alikes: LookAlikes, heads: list[Trainer]) -> pd.DataFrame:
        """The accuracy of these heads' mean, as the look-alike groups that share a fold grow.

        A width that leaves too few groups for the folds has no row.
        """
        rows, y = [], self.y[self._distinct]
        for width in _WIDTHS:
            groups = joined(self.groups["paper"], look_alikes.groups(width))
            with suppress(LungRiskError):
                folds = self._folds(self._distinct, groups)
                scores = sum(folds.out_of_fold(FINAL, partial(_scores, train, folds)) for train in heads)
                weights = metrics.bootstrap_weights(groups[self._distinct], self.seed)
                accuracy = weights @ (np.argmax(scores, axis=1) == y) / weights.sum(axis=1)
                rows.append(
                    {"width": width, "groups": len(set(groups[self._distinct]))} | metrics.interval(accuracy)
                )
        return pd.DataFrame(rows, columns=["width", "groups", "value", "low", "high"])
