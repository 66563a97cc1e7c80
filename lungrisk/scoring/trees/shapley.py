"""Exact interventional Shapley values of an `Ensemble`, on the log-odds.

To one leaf, a row is only the pattern of the leaf's conditions that it meets. So each leaf's share of each
input's value is worked out once for all sixteen patterns, against the whole background, and then looked up.
"""

from itertools import product
from math import factorial

import numpy as np

from lungrisk.scoring.trees.ensemble import DEPTH, REACHED, Ensemble

_PATTERNS = REACHED + 1


def _pair_values() -> np.ndarray:
    """(places, the row's pattern, the background's): a place's Shapley value for a leaf worth 1."""
    values = np.zeros((DEPTH, _PATTERNS, _PATTERNS))
    for own, other in product(range(_PATTERNS), repeat=2):
        if own | other == REACHED:
            # The leaf is reached when all that only the row meets are its own, and none that only the other meets.
            needed, barred = own & ~other, other & ~own
            n, b = needed.bit_count(), barred.bit_count()
            for place in range(DEPTH):
                if needed >> place & 1:
                    values[place, own, other] = factorial(n - 1) * factorial(b) / factorial(n + b)
                elif barred >> place & 1:
                    values[place, own, other] = -factorial(n) * factorial(b - 1) / factorial(n + b)
    return values


class Shapley:
    def __init__(self, ensemble: Ensemble, background: np.ndarray) -> None:
        self._ensemble = ensemble
        self.base = float(ensemble.log_odds(background).mean())
        self._mean_curves = ensemble.curves(background).mean(axis=0)
        patterns = np.hstack([pattern for _, pattern in ensemble.patterns(background)])
        shares = np.array([(patterns == pattern).mean(axis=1) for pattern in range(_PATTERNS)])
        tables = np.einsum("poq,ql,l->plo", _pair_values(), shares, ensemble.values)
        # With the leaves in the order of the input in one place, that input's total is the sum of a run.
        self._places = []
        for table, conditions in zip(tables, ensemble.conditions, strict=True):
            used = np.flatnonzero(conditions)
            leaves = used[np.argsort(ensemble.column[conditions[used]], kind="stable")]
            columns, starts = np.unique(ensemble.column[conditions[leaves]], return_index=True)
            if len(leaves):
                offsets = _PATTERNS * np.arange(len(leaves), dtype=np.int32)[:, None]
                self._places.append((leaves, table[leaves].ravel(), offsets, columns, starts))

    def values(self, X: np.ndarray) -> np.ndarray:
        """(rows, inputs). A row's values sum to its log-odds minus `base`."""
        values = self._ensemble.curves(X) - self._mean_curves
        for rows, pattern in self._ensemble.patterns(X):
            for leaves, table, offsets, columns, starts in self._places:
                values[rows, columns] += np.add.reduceat(table.take(pattern[leaves] + offsets), starts).T
        return values
