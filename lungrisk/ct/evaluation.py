"""Choosing and weighting the ensemble from validation scores, and measuring every model."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.ct.audit import NORMAL
from lungrisk.ct.optimisers import BUDGET, OPTIMISERS
from lungrisk.learning import metrics
from lungrisk.learning.curves import threshold_curve
from lungrisk.learning.pollination import voting_loss
from lungrisk.learning.topsis import topsis

_MEMBERS = 3
#: For each model, class scores of shape (slices, classes).
Scores = dict[str, np.ndarray]


class Ensemble(NamedTuple):
    members: list[str]
    #: By optimiser.
    weights: dict[str, np.ndarray]

    def scores(self, of_backbones: Scores) -> Scores:
        stacked = np.array([of_backbones[name] for name in self.members])
        return {name: np.tensordot(weights, stacked, axes=1) for name, weights in self.weights.items()}

    def table(self) -> pd.DataFrame:
        return (
            pd.DataFrame(self.weights, self.members)
            .reset_index(names="member")
            .melt("member", var_name="model", value_name="weight")
        )


def top_members(cross_validated: Scores, y: np.ndarray) -> list[str]:
    return sorted(
        cross_validated, key=lambda name: voting_loss(cross_validated[name][None], y)(np.ones((1, 1)))[0]
    )[:_MEMBERS]


def weighted(members: list[str], validation: Scores, y: np.ndarray, seed: int) -> Ensemble:
    loss = voting_loss(np.array([validation[name] for name in members]), y)
    return Ensemble(
        members, {name: optimise(loss, len(members), seed, BUDGET) for name, optimise in OPTIMISERS.items()}
    )


def multiclass(
    y: np.ndarray, scores: np.ndarray, classes: list[str], weights: np.ndarray
) -> dict[str, np.ndarray]:
    """Precision, recall, F1 and AUC are means over the classes, each against the rest."""
    called = scores.argmax(axis=1)
    each = [
        metrics.classification((y == c).astype(int), (called == c).astype(float), weights)
        for c in range(len(classes))
    ]
    values = {"accuracy": metrics.ratio(weights @ (called == y), weights.sum(axis=1))}
    values |= {name: np.mean([one[name] for one in each], axis=0) for name in ("precision", "recall", "f1")}
    values["auc"] = np.mean(
        [metrics.auc((y == c).astype(int), scores[:, c], weights) for c in range(len(classes))], axis=0
    )
    cancer = np.array(classes)[y] != NORMAL
    return values | {"cancer_accuracy": metrics.ratio(weights @ ((called == y) & cancer), weights @ cancer)}


def measured(
    scores: Scores, y: np.ndarray, groups: np.ndarray, classes: list[str], seed: int
) -> dict[str, pd.DataFrame]:
    """The tables of one protocol. Intervals resample groups of near duplicates."""
    weights = metrics.bootstrap_weights(groups, seed)
    long = metrics.with_intervals(
        {model: multiclass(y, values, classes, weights) for model, values in scores.items()}
    )
    criteria = long.pivot(index="model", columns="metric", values="value")[
        ["accuracy", "precision", "recall", "f1"]
    ]
    pairs = [(model, c) for model in scores for c in range(len(classes))]
    return {
        "metrics": long,
        "ranking": topsis(criteria).sort_values(ascending=False).reset_index(name="topsis"),
        "confusion": pd.DataFrame(
            {"model": model, "recorded": classes[c], "classed_as": called, "slices": count}
            for model, c in pairs
            for called, count in zip(
                classes,
                np.bincount(scores[model][y == c].argmax(axis=1), minlength=len(classes)),
                strict=True,
            )
        ),
        "curves": pd.concat(
            threshold_curve((y == c).astype(int), scores[model][:, c].round(2))
            .round(4)
            .assign(model=model, label=classes[c])
            for model, c in pairs
        ),
    }


def training_curve(steps: dict[int, np.ndarray], y: np.ndarray, parts: dict[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "step": step,
            "scored_on": name,
            "accuracy": (scores[rows].argmax(axis=1) == y[rows]).mean(),
            "loss": -np.log(scores[rows, y[rows]].clip(1e-12)).mean(),
        }
        for step, scores in steps.items()
        for name, rows in parts.items()
    )
