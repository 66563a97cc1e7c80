"""A column as its distinct texts, so that each is read once."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lungrisk.patients.reading.words import tidy


@dataclass(frozen=True, eq=False)
class Column:
    #: As they were typed.
    texts: pd.Index
    #: For each row, its text's position.
    position: np.ndarray

    @classmethod
    def of(cls, cells: pd.Series) -> "Column":
        if cells.dtype != "category":
            position, texts = cells.factorize()
            return cls(texts, position)
        # The header, and any row that was left out, are categories too.
        codes = cells.cat.codes.to_numpy()
        used = np.bincount(codes, minlength=len(cells.cat.categories)) > 0
        return cls(cells.cat.categories[used].astype("str"), (np.cumsum(used) - 1).astype(codes.dtype)[codes])

    @cached_property
    def rows(self) -> np.ndarray:
        """How many rows hold each text."""
        return np.bincount(self.position, minlength=len(self.texts))

    def counts(self, most: int | None = None) -> Counter[str]:
        """The rows of each tidy value, among the `most` commonest texts."""
        counts: Counter[str] = Counter()
        chosen = np.argsort(-self.rows, kind="stable")[:most]
        for text, count in zip(self.texts[chosen].tolist(), self.rows[chosen].tolist(), strict=True):
            counts[tidy(text)] += count
        return counts
