"""A site's tree stack as a risk model."""

import itertools
import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from lungrisk.patients.answers import Answers
from lungrisk.patients.schema import OTHER, Feature
from lungrisk.patients.smoking import FIGURES, with_implied_zeros
from lungrisk.scoring.model import ExplainedModel, Span
from lungrisk.scoring.published import Formula, with_log_odds
from lungrisk.scoring.trees.ensemble import Ensemble
from lungrisk.scoring.trees.lime import Bin, Lime
from lungrisk.scoring.trees.shapley import Shapley

#: A file's number may be in another unit if nearly all its values lie in one outer quarter of the cohort's.
_NEARLY_ALL, _FEWEST_COMPARED = 0.9, 10


class TreeStack(ExplainedModel):
    name, label, unit = "tree_stack", "Tree stack", "log-odds"
    population = "patients like those of its cohort"

    def __init__(
        self,
        features: Sequence[Feature],
        published: Sequence[Formula],
        ensemble: Ensemble,
        background: np.ndarray,
        bins: Sequence[Sequence[Bin]],
        threshold: float,
        implies_zeros: bool,
    ) -> None:
        """`implies_zeros` says whether it was trained on answers from `with_implied_zeros`."""
        self.features, self.published = tuple(features), list(published)
        self._implies_zeros = implies_zeros
        self.inputs = (*self.features, *(formula.as_input for formula in self.published))
        self.ensemble, self.background, self.bins, self.threshold = ensemble, background, bins, threshold

    @cached_property
    def _shapley(self) -> Shapley:
        return Shapley(self.ensemble, self.background)

    @cached_property
    def _lime(self) -> Lime:
        return Lime(self.ensemble, self.bins)

    def completed(self, answers: Answers) -> Answers:
        return with_implied_zeros(answers) if self._implies_zeros else answers

    @property
    def never_smoker_zeros(self) -> list[str]:
        if self._implies_zeros:
            return []
        lowest = {feature.name: bins[0].low for feature, bins in zip(self.features, self.bins, strict=False)}
        return [name for name in FIGURES if lowest.get(name) == 0]

    def matrix(self, answers: Answers) -> np.ndarray:
        answers = self.completed(answers)
        return self._with_published(np.column_stack([answers[name] for name in self.names]).astype(float))

    def _with_published(self, X: np.ndarray) -> np.ndarray:
        return with_log_odds(X, self.names, self.published)

    def covers(self, answers: Answers) -> np.ndarray:
        return np.logical_or.reduce([~np.isnan(answers[name]) for name in self.names])

    def _percent(self, X: np.ndarray) -> np.ndarray:
        return 100 / (1 + np.exp(-self.ensemble.log_odds(X)))

    @cached_property
    def _extremes(self) -> np.ndarray:
        """(2, features): the values in the cohort's range that lower the risk most on average, and that raise it most."""
        extremes = np.empty((2, len(self.features)))
        for column, feature in enumerate(self.features):
            values = np.unique([end for part in self.bins[column][:-1] for end in (part.low, part.high)])
            means = feature.direction * values
            if not feature.direction:
                rows = np.tile(self.background[:: max(len(self.background) // 10, 1)], (len(values), 1, 1))
                rows[:, :, column] = values[:, None]
                means = (
                    self.ensemble.log_odds(rows.reshape(-1, rows.shape[2]))
                    .reshape(len(values), -1)
                    .mean(axis=1)
                )
            extremes[:, column] = values[means.argmin()], values[means.argmax()]
        return extremes

    def span(self, X: np.ndarray) -> Span:
        value, own = self._percent(X), X[:, : len(self.features)]
        lowest, highest = value.copy(), value.copy()
        if (rows := np.isnan(own).any(axis=1)).any():
            ends = [
                self._percent(self._with_published(np.where(np.isnan(own[rows]), e, own[rows])))
                for e in self._extremes
            ]
            lowest[rows], highest[rows] = (
                np.min([value[rows], *ends], axis=0),
                np.max([value[rows], *ends], axis=0),
            )
        return Span(value, lowest, highest)

    def allowed(self, answers: Mapping[str, float], limits: Mapping[str, tuple[float, float]]) -> list[float]:
        """One patient's lowest and highest risk over every way of giving their unknown answers.

        `span` is quicker, and leaves out interactions. This is for a model with few features that have no direction,
        and whose numbers among those are counts. `limits` are those of any number that another answer bounds.
        """
        ends = []
        for side, end in ((0, np.min), (1, np.max)):
            options: list[Sequence[float]] = []
            for feature, bins in zip(self.features, self.bins, strict=False):
                low, high = limits.get(feature.name, (bins[0].low, bins[-2].high))
                if not math.isnan(answers[feature.name]):
                    options.append([answers[feature.name]])
                elif feature.direction:
                    options.append([(low, high)[:: feature.direction][side]])
                else:
                    options.append(range(max(int(low), feature.is_count), int(high) + 1))
            ends.append(
                float(
                    end(self._percent(self._with_published(np.array([*itertools.product(*options)], float))))
                )
                / 100
            )
        return ends

    def predict(self, answers: Answers) -> np.ndarray:
        return np.where(self.covers(answers), self._percent(self.matrix(answers)) / 100, np.nan)

    def unfamiliar(self, answers: Answers) -> dict[str, np.ndarray]:
        remarks = {}
        for feature, bins in zip(self.features, self.bins, strict=False):
            values, seen = answers[feature.name], [part for part in bins[:-1] if part.share]
            if feature.is_continuous:
                low, high = seen[0].low, seen[-1].high
                text, rows = f"is outside the cohort’s {low:g} to {high:g}", (values < low) | (values > high)
            else:
                text, rows = (
                    "has an answer that no one in the cohort gave",
                    ~np.isin(values, [part.low for part in seen]),
                )
            remarks[f"{feature.label} {text}."] = rows & ~np.isnan(values)
            if feature.levels[-1:] == (OTHER,):
                text = f"{feature.label} is none of the cohort’s common answers, so it counts as “{OTHER}”."
                remarks[text] = values == len(feature.levels) - 1
        return remarks

    def misfits(self, answers: Answers) -> list[str]:
        answers = self.completed(answers)
        found = [
            f"In {rows.sum():,} rows: {text}" for text, rows in self.unfamiliar(answers).items() if rows.any()
        ]
        for feature, bins in zip(self.features, self.bins, strict=False):
            known = (values := answers[feature.name])[~np.isnan(values)]
            if np.isnan(values).all():
                found.append(f"The file never answers {feature.label}, which the model uses.")
            elif feature.is_continuous and len(known) >= _FEWEST_COMPARED:
                low, high = bins[0].high, bins[-2].low
                if max((known < low).mean(), (known > high).mean()) >= _NEARLY_ALL:
                    found.append(
                        f"Check the unit of {feature.label}: its median is {np.median(known):.4g}, "
                        f"where half of the cohort had {low:.4g} to {high:.4g}."
                    )
        return found

    @property
    def base(self) -> float:
        return self._shapley.base

    def shapley(self, X: np.ndarray) -> np.ndarray:
        return self._shapley.values(X)

    def lime(self, X: np.ndarray) -> np.ndarray:
        return self._lime.weights(X)

    def lime_fit(self, x: np.ndarray) -> float:
        return self._lime.fit(x)

    def lime_label(self, column: int, value: float) -> str:
        feature, edges = self.inputs[column], [part.high for part in self.bins[column][:-2]]
        if column >= len(self.features):
            return feature.label
        if not feature.is_continuous or math.isnan(value):
            return feature.labelled(value)
        number = int(np.searchsorted(edges, value))
        above = f"over {edges[number - 1]:.4g}" if number else ""
        up_to = f"up to {edges[number]:.4g}" if number < len(edges) else ""
        return f"{feature.label}: {', '.join(filter(None, [above, up_to]))}"

    def alternatives(self, column: int, value: float) -> list[float]:
        seen = [part for part in self.bins[column][:-1] if part.share]
        if self.features[column].is_continuous:
            return list(dict.fromkeys(float(f"{part.mean:.3g}") for part in (seen[0], seen[-1])))
        return [part.low for part in seen]
