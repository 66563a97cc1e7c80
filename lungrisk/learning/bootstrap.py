"""Bootstrap intervals for a cohort of any size."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lungrisk.learning.metrics import bootstrap_weights

#: Of each outcome, about this many rows are resampled.
_MOST_ROWS = 15_000


class Bootstrap:
    """A statistic is always that of all the rows. In a large cohort its spread comes from a weighted sample of
    patients, which makes the intervals a little wide."""

    def __init__(self, y: np.ndarray, groups: np.ndarray, seed: int = 0) -> None:
        rates = (_MOST_ROWS / np.bincount(y, minlength=2).clip(1)).clip(max=1)
        _, patient = np.unique(groups, return_inverse=True)
        rate = np.zeros(patient.max() + 1)
        np.maximum.at(rate, patient, rates[y])
        self._rows = (np.random.default_rng(seed).random(len(rate)) < rate)[patient]
        self._weights = bootstrap_weights(groups[self._rows], seed) / rate[patient[self._rows]]

    def of(self, statistic: Callable[..., Any], *columns: np.ndarray) -> Any:
        """`statistic(*columns, weights)`, an array or a dict of them, with the weightings on its last axis.

        Each column has the rows on its last axis.
        """
        sampled = statistic(*(column[..., self._rows] for column in columns), self._weights)
        if self._rows.all():
            return sampled
        exact = statistic(*columns, np.ones((1, len(self._rows))))
        if isinstance(exact, dict):
            return {name: exact[name] + sampled[name] - sampled[name][..., :1] for name in exact}
        return exact + sampled - sampled[..., :1]
