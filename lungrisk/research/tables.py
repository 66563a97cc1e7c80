"""The tables that are derived from a run's predictions, for the page and the command line alike."""

import pandas as pd

from lungrisk.learning import metrics
from lungrisk.learning.topsis import topsis
from lungrisk.research.evaluation import Evaluation, Summary
from lungrisk.research.reported import REPORTED
from lungrisk.research.run import Run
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


def fold_summary(evaluation: Evaluation | Summary) -> pd.DataFrame:
    summary = evaluation.folds.drop(columns="fold").groupby("model", sort=False).agg(["mean", "std"])
    return summary.set_axis(
        [f"{metric}_{statistic}" for metric, statistic in summary.columns], axis=1
    ).reset_index()


def fold_matrix(evaluation: Evaluation | Summary, metric: str) -> pd.DataFrame:
    """(folds, models), without any fold in which the metric is undefined."""
    return evaluation.folds.pivot(index="fold", columns="model", values=metric).dropna()


def leakage(run: Run, model: str) -> pd.DataFrame:
    """For each variant, the paper's accuracy beside ours under each protocol that the run holds."""
    ours = run.table("metrics", model=model, metric="accuracy")
    rows = []
    for variant in run.settings.variants:
        rows += [
            {"variant": variant, "protocol": "reported", "source": "Paper reports", "step": figure.protocol}
            | {"value": figure.accuracy}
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
            found = ours[(ours["protocol"] == protocol) & (ours["variant"] == variant)]
            rows += [{"source": "Ours", "step": step} | row for row in found.to_dict("records")]
    table = pd.DataFrame(rows, columns=["variant", "source", "step", "value", "low", "high", "protocol"])
    return table.drop_duplicates(["variant", "source", "step"])
