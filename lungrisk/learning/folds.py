"""Folds, and which fits a nested cross-validation over them needs.

A fit is named by the folds that it leaves out. Inner folds are unions of outer folds ("blocks"), so the
fit that leaves out blocks a and b serves every outer fold in either: ten outer folds need ten inner fits
in all, not fifty.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

#: The fold of a row that is never trained on.
HELD_OUT = -1
_BLOCKS = 5

LeftOut = tuple[int, ...]
#: The fit on every fold.
FINAL: LeftOut = ()


@dataclass(frozen=True, eq=False)
class Folds:
    #: Each row's fold, from 0, or `HELD_OUT`.
    of_row: np.ndarray

    @cached_property
    def count(self) -> int:
        return int(self.of_row.max()) + 1

    @property
    def outer(self) -> list[LeftOut]:
        return [(fold,) for fold in range(self.count)]

    def training(self, left_out: LeftOut) -> np.ndarray:
        return ~np.isin(self.of_row, (*left_out, HELD_OUT))

    def testing(self, outer: LeftOut) -> np.ndarray:
        return np.isin(self.of_row, outer or HELD_OUT)

    def inner(self, outer: LeftOut) -> dict[int, LeftOut]:
        """For each fold that `outer` trains on, a fit that has seen neither that fold nor `outer`'s."""
        folds = range(self.count)
        if outer == FINAL:
            return {fold: (fold,) for fold in folds}
        blocks = min(_BLOCKS, self.count)
        own = outer[0] % blocks

        def without(block: int) -> LeftOut:
            # A fold in the outer fold's own block is unseen by any of these fits.
            pair = (own, block if block != own else (own + 1) % blocks)
            return tuple(fold for fold in folds if fold % blocks in pair)

        return {fold: without(fold % blocks) for fold in folds if fold not in outer}

    def needed(self, outers: Iterable[LeftOut]) -> list[LeftOut]:
        """The inner fits of these outer ones, each once."""
        return sorted({left_out for outer in outers for left_out in self.inner(outer).values()})

    def out_of_fold(self, outer: LeftOut, predictions: Callable[[LeftOut], np.ndarray]) -> np.ndarray:
        """For `outer`'s training rows, each from a fit that saw neither it nor `outer`.

        `predictions` gives a fit's for every row, with any further axes.
        """
        parts = [(np.flatnonzero(self.of_row == fold), out) for fold, out in self.inner(outer).items()]
        pooled = np.concatenate([predictions(left_out)[rows] for rows, left_out in parts])
        return pooled[np.argsort(np.concatenate([rows for rows, _ in parts]))]


def assign_folds(
    strata: np.ndarray, count: int, seed: int, groups: np.ndarray | None = None, held_out: float = 0
) -> Folds:
    """Stratified folds. Rows of one group share a fold; or else a `held_out` share is set aside first."""
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, train_test_split

    rows = np.arange(len(strata))
    if held_out:
        rows = np.sort(train_test_split(rows, test_size=held_out, stratify=strata, random_state=seed)[0])
    splitter = (StratifiedKFold if groups is None else StratifiedGroupKFold)(
        count, shuffle=True, random_state=seed
    )
    of_row = np.full(len(strata), HELD_OUT)
    for fold, (_, tested) in enumerate(
        splitter.split(rows, strata[rows], None if groups is None else groups[rows])
    ):
        of_row[rows[tested]] = fold
    return Folds(of_row)


def patient_folds(y: np.ndarray, groups: np.ndarray, count: int, seed: int) -> Folds:
    """Folds in which a patient's rows stay together, and each has its share of the patients with cancer.

    scikit-learn's grouped splitter takes minutes over a million patients.
    """
    _, patient = np.unique(groups, return_inverse=True)
    rows, cases = np.bincount(patient), np.bincount(patient, y)
    # Dealt in turn from a shuffled pile that is sorted by cases and then by size.
    order = np.lexsort((np.random.default_rng(seed).random(len(rows)), rows, cases))
    of_patient = np.empty(len(rows), int)
    of_patient[order] = np.arange(len(rows)) % count
    return Folds(of_patient[patient])
