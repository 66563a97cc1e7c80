"""The tables that are derived from a run's predictions, for the page and the command line alike."""

import itertools
from collections.abc import Iterable

import numpy as np
import pandas as pd

from lungrisk.learning import metrics
from lungrisk.learning.curves import threshold_curve
from lungrisk.learning.topsis import topsis
from lungrisk.research.reported import REPORTED
from lungrisk.research.run import Evaluation, Run
from lungrisk.research.settings import PROTOCOLS

_STEPS = {
    "paper": "SMOTE before the split (optimistic)",
    "split_first": "SMOTE after the split (optimistic)",
    "honest": "repeats kept in one fold (honest)",
}


def leaderboard(run: Run, protocol: str, variant: str) -> pd.DataFrame:
    """A row a model, the highest AUC first: each metric with its interval, TOPSIS and the fit time."""
    long = run.table("metrics", protocol=protocol, variant=variant)
    wide = long.pivot(index="model", columns="metric")
    closeness = topsis(wide["value"][list(metrics.PAPERS)])
    columns = {
        name + suffix: wide[part, name]
        for name in run.metric_names
        for part, suffix in (("value", ""), ("low", "_low"), ("high", "_high"))
    }
    columns |= {
        "topsis": closeness,
        "topsis_rank": closeness.rank(ascending=False, method="min").astype(int),
        "fit_seconds": run.table("fit_times", protocol=protocol, variant=variant).set_index("model")[
            "seconds"
        ],
    }
    return pd.DataFrame(columns).sort_values("auc", ascending=False).reset_index(names="model")


def _in_each_fold(evaluation: Evaluation, model: str) -> dict[str, np.ndarray]:
    y, scores, thresholds = evaluation.y, evaluation.scores[model], evaluation.threshold(model)
    folds = (evaluation.fold == fold for fold in range(evaluation.fold.max() + 1))
    each = [metrics.classification(y[r], scores[r], np.ones((1, r.sum())), thresholds[r]) for r in folds]
    return {name: np.concatenate([values[name] for values in each]) for name in metrics.METRICS}


def per_fold(evaluation: Evaluation) -> pd.DataFrame:
    """Every metric in every fold of the cross-validation."""
    folds = np.arange(evaluation.fold.max() + 1)
    values = [_in_each_fold(evaluation, model) for model in evaluation.scores]
    names = {"model": np.repeat(list(evaluation.scores), len(folds)), "fold": np.tile(folds + 1, len(values))}
    return pd.DataFrame(names | {m: np.concatenate([v[m] for v in values]) for m in metrics.METRICS})


def fold_summary(evaluation: Evaluation) -> pd.DataFrame:
    summary = per_fold(evaluation).drop(columns="fold").groupby("model", sort=False).agg(["mean", "std"])
    return summary.set_axis(
        [f"{metric}_{statistic}" for metric, statistic in summary.columns], axis=1
    ).reset_index()


def fold_matrix(evaluation: Evaluation, metric: str) -> pd.DataFrame:
    """(folds, models), without any fold in which the metric is undefined."""
    return per_fold(evaluation).pivot(index="fold", columns="model", values=metric).dropna()


def confusions(evaluation: Evaluation) -> pd.DataFrame:
    weights = evaluation.tested[None].astype(float)
    counts = [metrics.confusion(evaluation.y, evaluation.called(m), weights)[:, 0] for m in evaluation.scores]
    columns = ["true_positive", "false_positive", "false_negative", "true_negative"]
    return pd.DataFrame(counts, list(evaluation.scores), columns).astype(int).reset_index(names="model")


def curves(evaluation: Evaluation, models: Iterable[str] | None = None) -> pd.DataFrame:
    rows = evaluation.tested
    parts = {
        m: threshold_curve(evaluation.y[rows], evaluation.scores[m][rows])
        for m in models or evaluation.scores
    }
    return pd.concat(parts, names=["model", None]).reset_index(level=0)


def diversity(evaluation: Evaluation) -> pd.DataFrame:
    """For each pair of models, Yule's Q and the correlation of their errors. Lower is more diverse."""
    rows, names = evaluation.tested, np.array(list(evaluation.scores))
    right = np.array(
        [evaluation.called(model)[rows] == evaluation.y[rows] for model in evaluation.scores], float
    )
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


def leakage(run: Run, model: str) -> pd.DataFrame:
    """For each variant, the paper's accuracy beside ours under each protocol that the run holds."""
    ours = run.table("metrics", model=model, metric="accuracy")
    rows = []
    for variant in run.settings.variants:
        rows += [
            {"variant": variant, "source": "Paper reports", "step": figure.protocol, "value": figure.accuracy}
            for figure in REPORTED
            if (figure.model, figure.variant) == (model, variant) and run.is_survey
        ]
        for protocol in reversed(PROTOCOLS):
            # With no SMOTE, the two optimistic protocols are the same.
            step = (
                "rows split at random (optimistic)"
                if variant == "actual" and protocol != "honest"
                else _STEPS[protocol]
            )
            found = ours[(ours["protocol"] == protocol) & (ours["variant"] == variant)].drop(
                columns="protocol"
            )
            rows += [{"source": "Ours", "step": step} | row for row in found.to_dict("records")]
    return pd.DataFrame(rows, columns=["variant", "source", "step", "value", "low", "high"]).drop_duplicates()
