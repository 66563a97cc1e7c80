"""The risk table: a model's score for every patient that it can be asked about."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lungrisk.patients.survey.columns import AGE_COLUMN, AGES, BINARY, as_bits

BITS = len(BINARY)
PATTERNS = 1 << BITS
_SEX_BIT = 1 << BINARY.index("sex")
#: Look-ups in one step; small enough for the processor's cache.
CHUNK = 1 << 16


def cells_of(X: np.ndarray) -> np.ndarray:
    """Each row's position in the flattened table, with unknown answers as 0. Ages must be in `AGES`."""
    return (X[:, AGE_COLUMN].astype(int) - AGES.start) << BITS | as_bits(X == 1)


def patients_aged(age: int) -> np.ndarray:
    """Every possible patient of one age, in the table's order."""
    answers = np.arange(PATTERNS)[:, None] >> np.arange(BITS) & 1
    return np.insert(answers, AGE_COLUMN, age, axis=1).astype(float)


class Distinct(NamedTuple):
    """The distinct rows of a batch, sorted by which questions they leave unanswered."""

    cells: np.ndarray
    #: A bit for each unanswered question.
    unknown: np.ndarray
    #: For each row of the batch, its position here.
    position: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray) -> Self:
        keys, position = np.unique(as_bits(np.isnan(X)) << 32 | cells_of(X), return_inverse=True)
        return cls(keys & 0xFFFFFFFF, keys >> 32, position)

    def groups(self, most: int) -> Iterator[tuple[int, slice]]:
        """Runs of at most `most` rows that leave the same questions unanswered."""
        ends = [*(np.flatnonzero(self.unknown[1:] != self.unknown[:-1]) + 1).tolist(), len(self.cells)]
        for first, end in zip([0, *ends], ends, strict=False):
            for start in range(first, end, most):
                yield int(self.unknown[start]), slice(start, min(start + most, end))


@dataclass(frozen=True, eq=False)
class RiskTable:
    #: Scores from 0 to 100, of shape (ages, patterns of answers).
    points: np.ndarray
    #: The complete rows (patients, 15) over which unknown answers are averaged.
    background: np.ndarray

    @classmethod
    def build(cls, predict: Callable[[np.ndarray], np.ndarray], background: np.ndarray) -> Self:
        """Tabulate a model whose `predict` gives values from 0 to 1."""
        return cls(100 * np.array([predict(patients_aged(age)) for age in AGES], dtype=float), background)

    @cached_property
    def background_cells(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct background rows, and the share of the background that each is."""
        cells, counts = np.unique(cells_of(self.background), return_counts=True)
        return cells, counts / counts.sum()

    @cached_property
    def mean(self) -> float:
        return float(self.look_up(self.background).mean())

    def look_up(self, X: np.ndarray) -> np.ndarray:
        """The scores of complete rows."""
        return self.points.take(cells_of(X))

    def fillings(self, unknown: int) -> tuple[np.ndarray, np.ndarray]:
        """The ways in which the background answers the `unknown` questions, and how often."""
        if not unknown:
            return np.zeros(1, int), np.ones(1)
        cells, shares = self.background_cells
        ways, which = np.unique(cells & unknown, return_inverse=True)
        return ways, np.bincount(which, shares)

    def score(self, X: np.ndarray) -> np.ndarray:
        """Scores of rows (patients, 15), with unknown answers averaged over the background."""
        rows = Distinct.of(X)
        scores = self.points.take(rows.cells)
        for unknown, run in rows.groups(4096):
            if unknown:
                ways, shares = self.fillings(unknown)
                scores[run] = self.points.take(rows.cells[run, None] + ways) @ shares
        return scores[rows.position]

    def limits(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and highest scores that the unknown answers allow, for a monotone table.

        A yes never lowers the score, so only sex has to be tried both ways.
        """
        cells, unknown = cells_of(X), as_bits(np.isnan(X))
        sex, highest = unknown & _SEX_BIT, cells | unknown
        take = self.points.take
        return np.minimum(take(cells), take(cells | sex)), np.maximum(take(highest), take(highest ^ sex))
