"""The model card's figures, for a bundle's out-of-fold scores or for its scores on another cohort."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from lungrisk.learning import metrics
from lungrisk.learning.curves import threshold_curve
from lungrisk.learning.metrics import interval, ratio
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.questions import AGE_COLUMN, SURVEY
from lungrisk.scoring.bundle import BANDS, Bundle

SCORE, CHANCE, AGE = "monotone", "chance", "age"
_COMPARED = (SCORE, "lr", "stacking", "always_cancer")
#: Most chances are below one in a hundred, so they need more than three decimals.
_DIGITS = {CHANCE: 5}
_CALIBRATION_BINS = 8
_THRESHOLDS = np.array([0.001, 0.005, 0.01, 0.02, *np.arange(5, 100, 5) / 100])


@dataclass(frozen=True, eq=False)
class Card:
    cohort: Cohort
    #: For each model, predictions from 0 to 1 of shape (repeats, patients).
    scores: dict[str, np.ndarray]
    #: The score's band for each of those predictions.
    bands: np.ndarray
    #: What the intervals resample.
    groups: np.ndarray
    #: Figures that only rank the patients, so that they have an AUC and no other metric.
    rankings: dict[str, np.ndarray] = field(default_factory=dict)

    @cached_property
    def _weights(self) -> np.ndarray:
        return metrics.bootstrap_weights(self.groups)

    @cached_property
    def _resampled(self) -> dict[str, dict[str, np.ndarray]]:
        return {m: metrics.classification(self.cohort.y, s, self._weights) for m, s in self.scores.items()}

    @cached_property
    def metrics(self) -> pd.DataFrame:
        ranked = {
            name: {"auc": metrics.auc(self.cohort.y, values, self._weights)}
            for name, values in self.rankings.items()
        }
        return metrics.with_intervals(self._resampled | ranked)

    def auc(self, model: str = SCORE) -> pd.DataFrame:
        """A model's row of `metrics`."""
        return self.metrics[(self.metrics["model"] == model) & (self.metrics["metric"] == "auc")]

    @cached_property
    def differences(self) -> pd.DataFrame:
        """The score minus each other model, on the same resamples."""
        own = self._resampled[SCORE]
        others = {model: values for model, values in self._resampled.items() if model != SCORE}
        return metrics.with_intervals(
            {
                model: {m: own[m] - values[m] for m in ("auc", "brier", "accuracy")}
                for model, values in others.items()
            }
        )

    @cached_property
    def roc(self) -> pd.DataFrame:
        """With the repeats pooled, and the predictions rounded so that a curve has few points."""
        curves = {
            model: threshold_curve(
                np.tile(self.cohort.y, len(scores)), scores.ravel().round(_DIGITS.get(model, 3))
            )
            for model, scores in self.scores.items()
        }
        return pd.concat(curves, names=["model", None]).reset_index(level=0)

    def _share_with_cancer(self, member: np.ndarray) -> dict[str, float]:
        """`member` is the share of the repeats in which each patient belongs to the set."""
        y = self.cohort.y
        share = interval(ratio(self._weights @ (member * y), self._weights @ member))
        if share["low"] == share["high"] and member.any():
            # With one outcome only, resampling shows no doubt at all; the exact binomial bound does.
            bound = 0.025 ** (1 / len(np.unique(self.groups[member > 0])))
            share |= {"low": bound} if share["value"] else {"high": 1 - bound}
        return {"people": member.sum(), "with_cancer": member @ y} | share

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """In bins of about equal size: the mean score, and the share who had cancer."""
        scores = self.scores[SCORE]
        bins = np.searchsorted(np.quantile(scores, np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1]), scores)
        return pd.DataFrame(
            {"mean_score": 100 * scores[bins == b].mean()} | self._share_with_cancer((bins == b).mean(axis=0))
            for b in np.unique(bins)
        )

    @cached_property
    def by_band(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"band": BANDS[band]} | self._share_with_cancer((self.bands == band).mean(axis=0))
            for band in np.unique(self.bands)
        )

    @cached_property
    def decision_curve(self) -> pd.DataFrame:
        """Net benefit: true positives a patient, less false positives weighted by the threshold's odds."""
        rows = []
        for model in (name for name in self.scores if name != "stacking"):
            for threshold in _THRESHOLDS:
                cells = metrics.confusion(
                    self.cohort.y, (self.scores[model] >= threshold).mean(axis=0), self._weights
                )
                benefit = (cells[0] - cells[1] * threshold / (1 - threshold)) / cells.sum(axis=0)
                rows.append({"model": model, "threshold": 100 * threshold} | interval(benefit))
        return pd.DataFrame(rows)

    def at_threshold(self, points: float) -> pd.DataFrame:
        """What follows from calling scores of `points` or more positive. Counts are means over the repeats."""
        positive = (100 * self.scores[SCORE] >= points).mean(axis=0)
        tp, fp, fn, tn = metrics.confusion(self.cohort.y, positive, self._weights)
        sensitivity, specificity = ratio(tp, tp + fn), ratio(tn, tn + fp)
        values = {
            "sensitivity": sensitivity,
            "specificity": specificity,
            "positive_likelihood_ratio": ratio(sensitivity, 1 - specificity),
            "negative_likelihood_ratio": ratio(1 - sensitivity, specificity),
            "true_positive": tp,
            "false_positive": fp,
            "false_negative": fn,
            "true_negative": tn,
        }
        return metrics.with_intervals({SCORE: values}).drop(columns="model").assign(threshold=points)

    def threshold_for(self, sensitivity: float) -> float:
        """The highest threshold, in points, that reaches this sensitivity."""
        cases = 100 * self.scores[SCORE][:, self.cohort.y == 1]
        return float(np.quantile(cases, 1 - sensitivity, method="lower"))

    @cached_property
    def subgroups(self) -> pd.DataFrame:
        sex, age, y = self.cohort.X[:, SURVEY.index("sex")], self.cohort.X[:, AGE_COLUMN], self.cohort.y
        groups = {
            "Female": sex == 0,
            "Male": sex == 1,
            "Under 60": age < 60,
            "60 to 69": (age >= 60) & (age < 70),
            "70 or over": age >= 70,
        }
        rows = []
        for name, chosen in groups.items():
            if chosen.any():
                values = metrics.classification(
                    y[chosen], self.scores[SCORE][:, chosen], self._weights[:, chosen]
                )
                counts = {"group": name, "people": chosen.sum(), "with_cancer": y[chosen].sum()}
                rows += [
                    counts | {"metric": m} | interval(values[m])
                    for m in ("auc", "brier", "recall", "specificity")
                ]
        return pd.DataFrame(rows)

    def all_tables(self, protocol: str) -> dict[str, pd.DataFrame]:
        return {
            "metrics": self.metrics.assign(protocol=protocol, variant="actual")[metrics.COLUMNS],
            "differences": self.differences,
            "roc": self.roc,
            "calibration": self.calibration,
            "decision_curve": self.decision_curve,
            "thresholds": pd.concat(self.at_threshold(points) for points in range(10, 100, 10)),
            "bands": self.by_band,
            "subgroups": self.subgroups,
        }


@lru_cache(maxsize=2)
def card_of(bundle: Bundle) -> Card:
    scores = {name: bundle.out_of_fold[name] for name in _COMPARED}
    return Card(bundle.cohort, scores, bundle.band(100 * scores[SCORE]), bundle.cohort.patterns)


def members_of(bundle: Bundle) -> pd.DataFrame:
    """Each member's weight in the stack, and its own out-of-fold AUC and Brier score."""
    once = np.ones((1, len(bundle.cohort)))
    alone = {
        name: metrics.classification(bundle.cohort.y, bundle.out_of_fold[name], once)
        for name in bundle.weights
    }
    return pd.DataFrame(
        {"member": name, "weight": weight, "auc": alone[name]["auc"][0], "brier": alone[name]["brier"][0]}
        for name, weight in bundle.weights.items()
    )
