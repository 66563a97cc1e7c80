"""The model card's figures, for a model's out-of-fold predictions or for its predictions on another cohort."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd

from lungrisk.cohorts.describing import FEWEST_SHOWN
from lungrisk.learning import metrics
from lungrisk.learning.bootstrap import Bootstrap
from lungrisk.learning.calibration import smooth_curve
from lungrisk.learning.curves import threshold_curve
from lungrisk.learning.metrics import interval, ratio
from lungrisk.learning.models import MODELS
from lungrisk.research.stored_tables import StoredTables
from lungrisk.scoring.bundle import BANDS
from lungrisk.scoring.published import PUBLISHED

AGE, PREDICTION = "age", "prediction"
LABELS = (
    {name: model.label for name, model in MODELS.items()}
    | {name: formula.label for name, formula in PUBLISHED.items()}
    | {AGE: "Age alone", PREDICTION: "Your predictions"}
)
#: They rank no one.
CONSTANTS = ("always_cancer", "prevalence")
_CALIBRATION_BINS = 8
_COMPARED = ("auc", "brier", "accuracy", "log_loss")
#: Out of 100. They are close where a rare outcome's decisions are made, such as at NICE's 3.
_THRESHOLDS = (0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9, *range(10, 100, 5))


@dataclass(frozen=True, eq=False)
class CardTables(StoredTables):
    """What the pages show of a card, whether it was computed just now or stored. Each table is long."""

    metrics: pd.DataFrame
    #: The subject minus each other model.
    differences: pd.DataFrame
    roc: pd.DataFrame
    calibration: pd.DataFrame
    calibration_curve: pd.DataFrame
    decision_curve: pd.DataFrame
    thresholds: pd.DataFrame
    bands: pd.DataFrame
    subgroups: pd.DataFrame

    @property
    def subject(self) -> str:
        return self.metrics["model"][0]

    def metric(self, name: str, model: str | None = None) -> pd.DataFrame:
        rows = self.metrics
        return rows[(rows["model"] == (model or self.subject)) & (rows["metric"] == name)]


def _share(y: np.ndarray, member: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return ratio(weights @ (member * y), weights @ member)


def _cells(thresholds: np.ndarray, y: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """True positives, false positives, false negatives and true negatives: (4, thresholds, weightings)."""
    true, false = (
        np.array([(100 * scores[:, rows] >= t).mean(axis=0) for t in thresholds]) @ weights[:, rows].T
        for rows in (y == 1, y == 0)
    )
    return np.array([true, false, weights @ y - true, weights @ (1 - y) - false])


@dataclass(frozen=True, eq=False)
class Card:
    y: np.ndarray
    #: For each model, predictions from 0 to 1 of shape (repeats, patients). The first is the card's subject.
    #: Another may be NaN where it gives no figure, and is then judged and compared on the other patients.
    scores: dict[str, np.ndarray]
    #: What the intervals resample.
    groups: np.ndarray
    #: For each model, the prediction from which it counts as positive; one half where none is given.
    thresholds: Mapping[str, float | np.ndarray] = field(default_factory=dict)
    #: The band of each of the subject's predictions.
    bands: np.ndarray | None = None
    #: For each subgroup, its patients.
    members: Mapping[str, np.ndarray] = field(default_factory=dict)
    #: Figures that only rank the patients, so that they have an AUC and no other metric.
    rankings: Mapping[str, np.ndarray] = field(default_factory=dict)

    @property
    def subject(self) -> str:
        return next(iter(self.scores))

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap(self.y, self.groups)

    def _metrics(self, model: str, chosen: np.ndarray) -> dict[str, np.ndarray]:
        def statistic(
            y: np.ndarray, scores: np.ndarray, cut: np.ndarray, rows: np.ndarray, weights: np.ndarray
        ) -> dict:
            return metrics.classification(y[rows], scores[:, rows], weights[:, rows], cut[rows])

        cut = np.broadcast_to(self.thresholds.get(model, 0.5), len(self.y))
        return self._bootstrap.of(statistic, self.y, self.scores[model], cut, chosen)

    def _covered(self, model: str) -> np.ndarray:
        return ~np.isnan(self.scores[model][0])

    @cached_property
    def _resampled(self) -> dict[str, dict[str, np.ndarray]]:
        return {model: self._metrics(model, self._covered(model)) for model in self.scores}

    @cached_property
    def metrics(self) -> pd.DataFrame:
        ranked = {
            n: {"auc": self._bootstrap.of(metrics.auc, self.y, values)} for n, values in self.rankings.items()
        }
        return metrics.with_intervals(self._resampled | ranked)

    @cached_property
    def differences(self) -> pd.DataFrame:
        """The subject minus each other model, on the same resamples."""
        differences, counts = {}, {}
        for model in list(self.scores)[1:]:
            rows = self._covered(model)
            own = self._resampled[self.subject] if rows.all() else self._metrics(self.subject, rows)
            differences[model] = {m: own[m] - self._resampled[model][m] for m in _COMPARED}
            counts[model] = rows.sum()
        return metrics.with_intervals(differences).assign(rows=lambda table: table["model"].map(counts))

    @cached_property
    def roc(self) -> pd.DataFrame:
        """With the repeats pooled."""
        curves = {
            m: threshold_curve(np.tile(self.y, len(s))[~np.isnan(s.ravel())], s[~np.isnan(s)])
            for m, s in self.scores.items()
        }
        return pd.concat(curves, names=["model", None]).reset_index(level=0)

    def _share_with_cancer(self, member: np.ndarray) -> dict[str, float]:
        """`member` is the share of the repeats in which each patient belongs to the set."""
        share = interval(self._bootstrap.of(_share, self.y, member))
        if share["low"] == share["high"] and member.any():
            # With one outcome only, resampling shows no doubt at all; the exact binomial bound does.
            bound = 0.025 ** (1 / len(np.unique(self.groups[member > 0])))
            share |= {"low": bound} if share["value"] else {"high": 1 - bound}
        return {"people": member.sum(), "with_cancer": member @ self.y} | share

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """In bins of about equal size: the mean prediction out of 100, and the share who had cancer."""
        scores = self.scores[self.subject]
        bins = np.searchsorted(np.quantile(scores, np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1]), scores)
        return pd.DataFrame(
            {"mean_score": 100 * scores[bins == b].mean()} | self._share_with_cancer((bins == b).mean(axis=0))
            for b in np.unique(bins)
        )

    @cached_property
    def calibration_curve(self) -> pd.DataFrame:
        """Smooth, over the range of nearly all the predictions."""
        scores = self.scores[self.subject]
        knots = np.unique(np.quantile(metrics.log_odds(scores), [0.05, 0.35, 0.65, 0.95]))
        if len(knots) < 2:
            return pd.DataFrame()
        grid = np.linspace(np.quantile(scores, 0.005), np.quantile(scores, 0.995), 40)
        curves = self._bootstrap.of(partial(smooth_curve, knots, grid), self.y, scores)
        return pd.DataFrame(
            {"score": 100 * at} | interval(values.clip(0, 1)) for at, values in zip(grid, curves, strict=True)
        )

    @cached_property
    def by_band(self) -> pd.DataFrame:
        if (bands := self.bands) is None:
            return pd.DataFrame()
        return pd.DataFrame(
            {"band": BANDS[band]} | self._share_with_cancer((bands == band).mean(axis=0))
            for band in np.unique(bands)
        )

    @cached_property
    def _grid(self) -> np.ndarray:
        """Out of 100, with the subject's own threshold among them."""
        own = float(f"{100 * np.mean(self.thresholds.get(self.subject, 0.5)):.3g}")
        return np.unique([*_THRESHOLDS, own])

    @cached_property
    def decision_curve(self) -> pd.DataFrame:
        """Net benefit: true positives a patient, less false positives weighted by the threshold's odds."""
        everyone = {"always_cancer": np.ones((1, len(self.y)))}
        models = {
            m: s
            for m, s in self.scores.items()
            if m not in ("stacking", "prevalence") and self._covered(m).all()
        } | everyone
        rows = []
        for model, scores in models.items():
            cells = self._bootstrap.of(partial(_cells, self._grid), self.y, scores)
            benefits = (cells[0] - cells[1] * (self._grid / (100 - self._grid))[:, None]) / cells.sum(axis=0)
            rows += [
                {"model": model, "threshold": t} | interval(b)
                for t, b in zip(self._grid, benefits, strict=True)
            ]
        return pd.DataFrame(rows)

    def at_thresholds(self, points: np.ndarray) -> pd.DataFrame:
        """What follows from calling predictions of `points` in 100 or more positive. Counts are means over the repeats."""
        tp, fp, fn, tn = self._bootstrap.of(partial(_cells, points), self.y, self.scores[self.subject])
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
        return pd.DataFrame(
            {"metric": name} | interval(each[row]) | {"threshold": threshold}
            for row, threshold in enumerate(points.tolist())
            for name, each in values.items()
        )

    @cached_property
    def subgroups(self) -> pd.DataFrame:
        rows = []
        for name, chosen in self.members.items():
            if chosen.sum() >= FEWEST_SHOWN:
                values = self._metrics(self.subject, chosen)
                counts = {"group": name, "people": chosen.sum(), "with_cancer": self.y[chosen].sum()}
                shown = ("auc", "brier", "recall", "specificity", "observed_expected")
                rows += [counts | {"metric": metric} | interval(values[metric]) for metric in shown]
        return pd.DataFrame(rows)

    def tables(self, protocol: str) -> CardTables:
        return CardTables(
            self.metrics.assign(protocol=protocol, variant="actual")[metrics.COLUMNS],
            self.differences,
            self.roc,
            self.calibration,
            self.calibration_curve,
            self.decision_curve,
            self.at_thresholds(self._grid),
            self.by_band,
            self.subgroups,
        )
