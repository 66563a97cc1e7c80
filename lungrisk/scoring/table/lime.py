"""LIME in closed form: what the `lime` library converges to as its sample grows.

LIME draws each answer independently from the background, with age in quartile bins, and multiplies a
sample's weight by a constant for every mismatch with the patient. Under those weights the features stay
independent, so the weight of feature j is E[score | j matches] - E[score | j differs].
"""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from lungrisk.patients.survey.columns import AGE_COLUMN, AGES, SURVEY
from lungrisk.scoring.table.risk_table import BITS, PATTERNS, Distinct, RiskTable

KERNEL_WIDTH = 0.75 * math.sqrt(len(SURVEY))
_MISMATCH = math.exp(-1 / (2 * KERNEL_WIDTH**2))

# A pattern of answers is split into a high and a low half, which makes its weight an outer product.
_HALF = BITS // 2
_SIDE = 1 << _HALF
_IS_YES = (np.arange(_SIDE)[:, None] >> np.arange(_HALF) & 1).astype(float)
_EVERY_PATTERN = np.arange(PATTERNS)


class Lime:
    """LIME for one risk table. Get it from `lime_for`, which keeps the preparation."""

    def __init__(self, table: RiskTable) -> None:
        self._table = table
        ages = table.background[:, AGE_COLUMN]
        self._edges = np.unique(np.percentile(ages, [25, 50, 75]))
        self._yes_share = np.delete(table.background, AGE_COLUMN, axis=1).mean(axis=0)

        bins = np.searchsorted(self._edges, ages)
        bounds = [ages.min(), *self._edges, ages.max()]
        count = len(bounds) - 1
        within = np.array([_ages_in_bin(ages[bins == b], *bounds[b : b + 2]) for b in range(count)])
        share = np.bincount(bins, minlength=count) / len(ages)
        others = (1 - np.eye(count)) * share
        # With a single age in the background no sample differs, and the age's weight is zero.
        differing = np.array([o @ within / o.sum() if o.any() else within[b] for b, o in enumerate(others)])
        #: For each bin, the distribution of ages when the bin matches and when it differs.
        self._ages = np.stack([within, differing], axis=1)
        self._age_matches = _match_chance(share)
        #: For each bin and pattern: the mean score over ages, and its gain from a matching age.
        matching, other = np.moveaxis(self._ages @ table.points, 1, 0)
        mean = other + self._age_matches[:, None] * (matching - other)
        self._mean_and_gain = np.stack([mean, matching - other], axis=1)

    def weights(self, X: np.ndarray) -> np.ndarray:
        """Points of shape (patients, 15). NaN where the answer is unknown."""
        weights = np.empty(X.shape)
        # Ages in one bin share an explanation.
        bins = np.searchsorted(self._edges, X[:, AGE_COLUMN])
        binned = X.copy()
        binned[:, AGE_COLUMN] = AGES.start + bins
        rows = Distinct.of(binned)
        for unknown, run in rows.groups(2048):
            weights[run] = self._weights(rows.cells[run], unknown)
        return np.where(np.isnan(X), np.nan, weights[rows.position])

    def _weights(self, cells: np.ndarray, unknown: int) -> np.ndarray:
        answers, yes = self._chances(cells)
        asked = (unknown >> np.arange(BITS) & 1) == 0
        # Unanswered questions follow the background jointly, as they do in the score.
        log_no, log_yes = np.log1p(-yes) * asked, np.log(yes) * asked
        low, high = (
            np.exp(log_yes[:, half] @ _IS_YES.T + log_no[:, half] @ (1 - _IS_YES.T))
            for half in (slice(_HALF), slice(_HALF, BITS))
        )
        filling = np.bincount(*self._table.fillings(unknown), PATTERNS)[_EVERY_PATTERN & unknown]

        by_half, age_gain = np.empty((len(cells), 2, _SIDE)), np.empty(len(cells))
        for age_bin in np.unique(cells >> BITS):
            here = cells >> BITS == age_bin
            mean, gain = (self._mean_and_gain[age_bin] * filling).reshape(2, _SIDE, _SIDE)
            by_half[here, 0] = high[here] @ mean * low[here]
            by_half[here, 1] = low[here] @ mean.T * high[here]
            age_gain[here] = (high[here] @ gain * low[here]).sum(axis=1)
        if_yes = (by_half @ _IS_YES).reshape(-1, BITS) / yes
        if_no = (by_half @ (1 - _IS_YES)).reshape(-1, BITS) / (1 - yes)
        return np.insert((if_yes - if_no) * (2 * answers - 1), AGE_COLUMN, age_gain, axis=1)

    def _chances(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The patients' answers (patients, 14), and each answer's chance of a yes under the kernel."""
        answers = cells[:, None] >> np.arange(BITS) & 1
        yes = np.where(answers, _match_chance(self._yes_share), 1 - _match_chance(1 - self._yes_share))
        return answers, yes.clip(1e-12, 1 - 1e-12)

    def fit(self, x: np.ndarray) -> float:
        """The weighted R² of the local linear model for one patient `x` (15,)."""
        rows = Distinct.of(x[None])
        unknown, yes = int(rows.unknown[0]), self._chances(rows.cells)[1][0]
        patterns, chance = np.zeros(1, int), np.ones(1)
        for bit in range(BITS):
            if not unknown >> bit & 1:
                patterns = np.concatenate([patterns, patterns | 1 << bit])
                chance = np.concatenate([chance * (1 - yes[bit]), chance * yes[bit]])
        ways, shares = self._table.fillings(unknown)
        age_bin = np.searchsorted(self._edges, x[AGE_COLUMN])
        matches = self._age_matches[age_bin]
        ages = np.array([matches, 1 - matches]) @ self._ages[age_bin]
        mean = square = 0.0
        cells = patterns[:, None] + ways
        for age in np.flatnonzero(ages):
            scores = np.dot(self._table.points[age].take(cells), shares)
            mean += ages[age] * (scores @ chance)
            square += ages[age] * (scores**2 @ chance)
        chances = np.insert(yes, AGE_COLUMN, matches)
        explained = np.nansum(self.weights(x[None])[0] ** 2 * chances * (1 - chances))
        variance = square - mean**2
        return float(explained / variance) if variance > 1e-9 else 1.0

    def age_bin(self, age: float) -> str:
        """The quartile bin of an age, in words."""
        position, tops = int(np.searchsorted(self._edges, age)), np.floor(self._edges).astype(int)
        if position == 0:
            return f"{tops[0]} or under"
        if position == len(tops):
            return f"{tops[-1] + 1} or over"
        return f"{tops[position - 1] + 1} to {tops[position]}"


@lru_cache(maxsize=2)
def lime_for(table: RiskTable) -> Lime:
    return Lime(table)


def _match_chance(share: np.ndarray) -> np.ndarray:
    """How often a value held by this share of the background comes up, once the kernel is applied."""
    return share / (share + (1 - share) * _MISMATCH)


def _ages_in_bin(ages: np.ndarray, low: float, high: float) -> np.ndarray:
    """LIME's truncated normal for one bin, rounded to whole years: a chance for each of `AGES`."""
    if len(ages) == 0 or ages.std() == 0:
        return (np.array(AGES) == (ages[0] if len(ages) else round(high))).astype(float)
    normal = NormalDist(ages.mean(), ages.std())
    borders = np.arange(AGES.start - 0.5, AGES.stop).clip(low, high)
    mass = np.diff([normal.cdf(border) for border in borders])
    return mass / mass.sum()
