"""A sum of leaves and of one curve for each input: the whole stack's log-odds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

#: No leaf has conditions on more inputs than this. Shapley values take time and memory in 2 to this power.
DEPTH = 4
#: The pattern of a row that meets all of a leaf's conditions.
REACHED = (1 << DEPTH) - 1
#: A category's levels are the bits of one integer.
MOST_LEVELS = 60
#: Leaves times rows in one step; small enough for the processor's cache.
_STEP = 1 << 20


@dataclass(frozen=True, eq=False)
class Ensemble:
    # A condition is on one input. The first always holds, and fills the places that a leaf does not use.
    #: (conditions,): its input's column.
    column: np.ndarray
    #: A number meets it if it is above `low` and at most `high`.
    low: np.ndarray
    high: np.ndarray
    #: A category meets it if its level's bit is set here. -1 for a number.
    levels: np.ndarray
    #: Whether a blank meets it.
    blank: np.ndarray

    #: (DEPTH, leaves): each leaf's conditions, on different inputs.
    conditions: np.ndarray
    #: (leaves,): what reaching it adds.
    values: np.ndarray

    #: (inputs, points): each input's curve, as rising values padded with NaN, and what it adds at each.
    knots: np.ndarray
    heights: np.ndarray
    #: (inputs,): what a blank adds.
    blank_heights: np.ndarray
    intercept: np.ndarray

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {f"trees.{part.name}": getattr(self, part.name) for part in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(**{part.name: arrays[f"trees.{part.name}"] for part in fields(cls)})

    def curve(self, column: int, values: np.ndarray) -> np.ndarray:
        """Straight between its knots, and level beyond them."""
        used = ~np.isnan(self.knots[column])
        heights = np.interp(values, self.knots[column, used], self.heights[column, used])
        return np.where(np.isnan(values), self.blank_heights[column], heights)

    def curves(self, X: np.ndarray) -> np.ndarray:
        """What each input's curve adds, of shape (rows, inputs)."""
        return np.column_stack(
            [self.curve(column, values) for column, values in enumerate(X.astype(np.float32).T)]
        )

    def holds(self, X: np.ndarray) -> np.ndarray:
        """(conditions, rows). The libraries that fitted the trees compare 32-bit numbers, so this does too."""
        values = np.ascontiguousarray(X.T, np.float32)[self.column]
        met = (values > self.low[:, None]) & (values <= self.high[:, None])
        if (categories := np.flatnonzero(self.levels >= 0)).size:
            level = np.nan_to_num(values[categories], nan=MOST_LEVELS).astype(np.int64)
            met[categories] = self.levels[categories, None] >> level & 1
        return met | (np.isnan(values) & self.blank[:, None])

    def patterns(self, X: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """For runs of rows, (leaves, rows): a bit for each of the leaf's conditions that the row meets."""
        step = max(_STEP // max(len(self.values), 1), 1)
        for start in range(0, len(X), step):
            met = self.holds(X[start : start + step]).view(np.uint8)
            pattern = met[self.conditions[0]]
            for place in range(1, DEPTH):
                pattern += (met * np.uint8(1 << place))[self.conditions[place]]
            yield slice(start, start + step), pattern

    def log_odds(self, X: np.ndarray) -> np.ndarray:
        total = self.intercept + self.curves(X).sum(axis=1)
        for rows, pattern in self.patterns(X):
            total[rows] += np.einsum("l,lr->r", self.values, pattern == REACHED)
        return total
