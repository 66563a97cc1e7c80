"""From a schema's features to the numbers that a learner takes. It learns from training rows only."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from lungrisk.patients.schema import Feature

#: In place of a level, for the column that says whether a feature is blank.
BLANK = -1


class Column(NamedTuple):
    #: Its feature's position.
    source: int
    #: None for the feature's own value; else the column is 1 for this level of a category, or for `BLANK`.
    level: int | None
    direction: int
    #: Whether it is always 0 or 1.
    is_flag: bool


class Encoder(TransformerMixin, BaseEstimator):
    """A blank takes the median and sets a flag; a category becomes a flag for each level.

    `columns_` says where each output comes from, which is how a fitted tree's splits are traced to features.
    """

    def __init__(self, features: Sequence[Feature]) -> None:
        self.features = features

    def fit(self, X: np.ndarray, y: object = None) -> Self:
        self.columns_: list[Column] = []
        self.fills_ = np.zeros(len(self.features))
        for source, feature in enumerate(self.features):
            known = X[~np.isnan(X[:, source]), source]
            if feature.kind == "category":
                self.fills_[source] = BLANK
                directions = feature.level_directions or [0] * len(feature.levels)
                self.columns_ += [Column(source, level, sign, True) for level, sign in enumerate(directions)]
            else:
                self.fills_[source] = np.quantile(known, 0.5, method="lower") if len(known) else 0
                self.columns_.append(Column(source, None, feature.direction, feature.kind != "number"))
            if len(known) < len(X):
                self.columns_.append(Column(source, BLANK, 0, True))
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        encoded = np.empty((len(X), len(self.columns_)), order="F")
        for position, (source, level, _, _) in enumerate(self.columns_):
            values = X[:, source]
            if level is None:
                # Trees compare 32-bit numbers, so every member sees those.
                encoded[:, position] = np.where(np.isnan(values), self.fills_[source], values).astype(
                    np.float32
                )
            else:
                encoded[:, position] = np.isnan(values) if level == BLANK else values == level
        return encoded

    def as_features(self) -> tuple[Feature, ...]:
        """The outputs, as plain numbers with their labels and directions."""
        described = []
        for source, level, direction, _ in self.columns_:
            feature = self.features[source]
            suffix = "" if level is None else ": blank" if level == BLANK else f": {feature.levels[level]}"
            kind = feature.kind if level is None else "yes_no"
            described.append(
                Feature(feature.name + suffix, feature.label + suffix, "", "", kind, direction=direction)
            )
        return tuple(described)
