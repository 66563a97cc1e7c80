"""One protocol on one variant: every row's predictions, and the tables that follow from them."""

import itertools
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np
import pandas as pd

from lungrisk.learning import metrics
from lungrisk.learning.curves import threshold_curve
from lungrisk.learning.folds import HELD_OUT
from lungrisk.research.stored_tables import StoredTables

_CALIBRATION_BINS = 10
#: A summary keeps about this many points of a curve, to this many decimals.
_CURVE_POINTS, _DECIMALS = 100, 4


@dataclass(frozen=True, eq=False)
class Summary(StoredTables):
    """An evaluation without its rows. Each table is as `Evaluation` gives it."""

    folds: pd.DataFrame
    confusion: pd.DataFrame
    curves: pd.DataFrame
    calibration: pd.DataFrame
    diversity: pd.DataFrame

    @property
    def models(self) -> list[str]:
        return self.confusion["model"].tolist()


@dataclass(frozen=True, eq=False)
class Evaluation:
    y: np.ndarray
    fold: np.ndarray
    #: For each model, each row's prediction from the fit that did not see it.
    scores: dict[str, np.ndarray]
    #: For each model, each row's threshold; one half where there is none.
    thresholds: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def models(self) -> list[str]:
        return list(self.scores)

    def threshold(self, model: str) -> np.ndarray:
        return self.thresholds.get(model, np.full(len(self.y), 0.5))

    def called(self, model: str) -> np.ndarray:
        return self.scores[model] >= self.threshold(model)

    @property
    def tested(self) -> np.ndarray:
        """The rows behind the headline figures: the test part if there is one, else all."""
        held_out = self.fold == HELD_OUT
        return held_out if held_out.any() else ~held_out

    def _in_each_fold(self, model: str) -> dict[str, np.ndarray]:
        y, scores, thresholds = self.y, self.scores[model], self.threshold(model)
        folds = (self.fold == fold for fold in range(self.fold.max() + 1))
        each = [metrics.classification(y[r], scores[r], np.ones((1, r.sum())), thresholds[r]) for r in folds]
        return {name: np.concatenate([values[name] for values in each]) for name in metrics.METRICS}

    @cached_property
    def folds(self) -> pd.DataFrame:
        """Every metric in every fold of the cross-validation."""
        folds, values = np.arange(self.fold.max() + 1), list(map(self._in_each_fold, self.models))
        names = {"model": np.repeat(self.models, len(folds)), "fold": np.tile(folds + 1, len(values))}
        return pd.DataFrame(names | {m: np.concatenate([v[m] for v in values]) for m in metrics.METRICS})

    @cached_property
    def confusion(self) -> pd.DataFrame:
        weights = self.tested[None].astype(float)
        counts = [metrics.confusion(self.y, self.called(model), weights)[:, 0] for model in self.models]
        columns = ["true_positive", "false_positive", "false_negative", "true_negative"]
        table = pd.DataFrame(counts, self.models, columns).astype(int).reset_index(names="model")
        return table.assign(threshold=[self.threshold(model).mean() for model in self.models])

    @cached_property
    def curves(self) -> pd.DataFrame:
        rows = self.tested
        parts = {model: threshold_curve(self.y[rows], scores[rows]) for model, scores in self.scores.items()}
        return pd.concat(parts, names=["model", None]).reset_index(level=0)

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """For each tenth of a model's predictions: their mean, and the share of those rows with cancer."""
        y, parts = self.y[self.tested], []
        for model, every in self.scores.items():
            scores = every[self.tested]
            edges = np.quantile(scores, np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1])
            tenths = pd.DataFrame({"predicted": scores, "observed": y}).groupby(
                np.searchsorted(edges, scores)
            )
            parts.append(tenths.mean().assign(model=model, rows=tenths.size()))
        return pd.concat(parts)[["model", "rows", "predicted", "observed"]]

    @cached_property
    def diversity(self) -> pd.DataFrame:
        """For each pair of models, Yule's Q and the correlation of their errors. Lower is more diverse."""
        rows, names = self.tested, np.array(self.models)
        right = np.array([self.called(model)[rows] == self.y[rows] for model in self.models], float)
        both, neither, only_first = right @ right.T, (1 - right) @ (1 - right).T, right @ (1 - right).T
        agree, disagree = both * neither, only_first * only_first.T
        spread = np.sqrt(right.sum(axis=1) * (1 - right).sum(axis=1))
        first, second = np.array(list(itertools.combinations(range(len(names)), 2)), int).reshape(-1, 2).T
        return pd.DataFrame(
            {
                "model": names[first],
                "other": names[second],
                "q_statistic": metrics.ratio(agree - disagree, agree + disagree)[first, second],
                "error_correlation": metrics.ratio(agree - disagree, np.outer(spread, spread))[first, second],
            }
        )

    def summary(self) -> Summary:
        tables = {part.name: getattr(self, part.name) for part in fields(Summary)}
        points = self.curves.groupby("model")
        step = np.ceil(points["recall"].transform("size").to_numpy() / _CURVE_POINTS)
        kept = (points.cumcount().to_numpy() % step == 0) | (points.cumcount(ascending=False).to_numpy() == 0)
        return Summary(**tables | {"curves": self.curves[kept].round(_DECIMALS)})
