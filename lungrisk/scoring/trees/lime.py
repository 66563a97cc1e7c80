"""LIME for an `Ensemble` in closed form: what the `lime` library converges to as its sample grows.

LIME draws each input independently, a number by its quartile, and multiplies a sample's weight by a constant for
each mismatch with the patient. The inputs stay independent under those weights, so a leaf's chance of being reached
is a product, and weight j is the sum over leaves of value x (P(leaf | j matches) - P(leaf | j differs)).
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from lungrisk.patients.schema import Feature
from lungrisk.scoring.trees.ensemble import DEPTH, Ensemble

_CURVE_STEPS = 200
_FIT_SAMPLES = 2000
#: A bin keeps no mean of fewer values.
_FEWEST_DESCRIBED = 10


class Bin(NamedTuple):
    """A quartile of a number, one answer to a question, or the blanks, which have NaN throughout."""

    share: float
    low: float
    high: float
    mean: float
    deviation: float

    def below(self, values: np.ndarray) -> np.ndarray:
        """The chance that a draw from this bin is at most each value. LIME draws from a truncated normal."""
        if not (self.deviation > 0 and self.high > self.low):
            return (np.float32(self.mean) <= values).astype(float)
        cdf = NormalDist(self.mean, self.deviation).cdf
        chances = np.array(
            [cdf(value) for value in np.clip(values.astype(float), self.low, self.high).tolist()]
        )
        return (chances - cdf(self.low)) / (cdf(self.high) - cdf(self.low))

    def steps(self) -> tuple[np.ndarray, np.ndarray]:
        """Values that stand for the whole bin, and each one's chance."""
        if not (self.deviation > 0 and self.high > self.low):
            return np.array([self.mean]), np.ones(1)
        borders = np.linspace(self.low, self.high, _CURVE_STEPS + 1)
        return (borders[1:] + borders[:-1]) / 2, np.diff(self.below(borders))


def _rounded_outward(low: float, high: float) -> tuple[float, float]:
    """To a tenth of their distance or so, since each is one patient's value."""
    digits = -math.floor(math.log10((high - low) / 5)) if high > low else 0
    return math.floor(low * 10.0**digits) / 10.0**digits, math.ceil(high * 10.0**digits) / 10.0**digits


def bins_of(feature: Feature, values: np.ndarray) -> list[Bin]:
    """The last is that of the blanks."""
    known = values[~np.isnan(values)]
    if feature.is_continuous:
        edges = np.unique(np.percentile(known, [25, 50, 75]))
        lowest, highest = _rounded_outward(known.min(), known.max())
        borders, which = [lowest, *edges, highest], np.searchsorted(edges, known)
        parts = [(known[which == b], borders[b], borders[b + 1]) for b in range(len(edges) + 1)]
    else:
        levels = feature.limits[0] + np.arange(len(feature.choices))
        parts = [(known[known == level], level, level) for level in levels]
    bins = [
        Bin(
            len(part) / len(values),
            low,
            high,
            *((part.mean(), part.std()) if len(part) >= _FEWEST_DESCRIBED else (high, 0)),
        )
        for part, low, high in parts
    ]
    blanks = Bin(1 - len(known) / len(values), *[math.nan] * 4)
    return [Bin(*map(float, part)) for part in [*bins, blanks]]


class Lime:
    def __init__(self, ensemble: Ensemble, bins: Sequence[Sequence[Bin]]) -> None:
        self._ensemble, self._bins = ensemble, bins
        self._mismatch = math.exp(-1 / (2 * 0.75**2 * len(bins)))
        self._edges = [np.array([part.high for part in parts[:-2]]) for parts in bins]
        width = max(map(len, bins))
        #: By input and bin: its share, and the mean of its curve. By condition and bin: the chance that it holds.
        self._shares, self._curves = np.zeros((2, len(bins), width))
        self._chances = np.zeros((len(ensemble.column), width))
        for column, parts in enumerate(bins):
            own = np.flatnonzero(ensemble.column == column)
            for number, part in enumerate(parts):
                values, chances = part.steps()
                self._shares[column, number] = part.share
                self._curves[column, number] = ensemble.curve(column, values) @ chances
                if len(values) == 1:
                    self._chances[own, number] = ensemble.holds(np.full((1, len(bins)), values[0]))[own, 0]
                else:
                    self._chances[own, number] = (
                        part.below(ensemble.high[own]) - part.below(ensemble.low[own])
                    ).clip(0)
        self._mean_curves = (self._shares * self._curves).sum(axis=1)
        self._mean_chances = (self._shares[ensemble.column] * self._chances).sum(axis=1)
        self._leaf_columns = ensemble.column[ensemble.conditions].ravel()

    def bin_numbers(self, X: np.ndarray) -> np.ndarray:
        columns = zip(self._edges, X.T, strict=True)
        return np.column_stack([np.where(np.isnan(x), len(e) + 1, np.searchsorted(e, x)) for e, x in columns])

    def weights(self, X: np.ndarray) -> np.ndarray:
        """(rows, inputs), in log-odds. Rows in the same bins share an explanation."""
        distinct, position = np.unique(self.bin_numbers(X), axis=0, return_inverse=True)
        return np.array([self._weights(numbers) for numbers in distinct]).reshape(-1, X.shape[1])[position]

    def _match_chances(self, shares: np.ndarray) -> np.ndarray:
        """How often each input matches the patient's, once the kernel is applied."""
        return shares / (shares + (1 - shares) * self._mismatch)

    def _weights(self, numbers: np.ndarray) -> np.ndarray:
        ensemble, inputs = self._ensemble, np.arange(len(numbers))
        shares = self._shares[inputs, numbers]
        # Where no one differs, there is nothing to compare with.
        per_other = np.divide(1, 1 - shares, out=np.zeros(len(shares)), where=shares < 1 - 1e-12)
        matching = self._chances[np.arange(len(ensemble.column)), numbers[ensemble.column]]
        gains = (matching - self._mean_chances) * per_other[ensemble.column]
        chances = (matching - gains * (1 - self._match_chances(shares))[ensemble.column])[ensemble.conditions]
        terms = gains[ensemble.conditions] * ensemble.values
        for shift in range(1, DEPTH):
            terms *= np.roll(chances, shift, axis=0)
        from_curves = (self._curves[inputs, numbers] - self._mean_curves) * per_other
        return from_curves + np.bincount(self._leaf_columns, terms.ravel(), len(numbers))

    def fit(self, x: np.ndarray) -> float:
        """The weighted R² for one patient. The total variance has no closed form, so it is from a seeded sample."""
        numbers, rng = self.bin_numbers(x[None])[0], np.random.default_rng(0)
        sample = np.empty((_FIT_SAMPLES, len(x)))
        for column, parts in enumerate(self._bins):
            values, chances = zip(*(part.steps() for part in parts), strict=True)
            kernel = [
                part.share * (1 if b == numbers[column] else self._mismatch) for b, part in enumerate(parts)
            ]
            weights = np.concatenate([k * c for k, c in zip(kernel, chances, strict=True)])
            sample[:, column] = rng.choice(np.concatenate(values), _FIT_SAMPLES, p=weights / weights.sum())
        outputs = self._ensemble.log_odds(sample)
        residuals = outputs - (self.bin_numbers(sample) == numbers) @ self._weights(numbers)
        return float(1 - residuals.var() / outputs.var()) if outputs.var() > 1e-12 else 1.0
