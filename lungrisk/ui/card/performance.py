"""How well the score does, on the bundle's own cohort or on another."""

import pandas as pd
import streamlit as st

from lungrisk.learning.metrics import METRICS
from lungrisk.learning.models import MODELS
from lungrisk.research.card import AGE, CHANCE, Card
from lungrisk.scoring.bundle import Bundle
from lungrisk.ui.charts import chart, heading, in_words, table, with_interval
from lungrisk.ui.figures.common import confusion, dots, lines

_LABELS = {name: model.label for name, model in MODELS.items()} | {
    CHANCE: "The 12-month chance",
    AGE: "Age alone",
}
_HEADLINE = ["auc", "brier", "accuracy", "recall", "specificity"]


def _named(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(model=rows["model"].map(_LABELS))


def metrics_table(rows: pd.DataFrame, title: str) -> None:
    cells = (
        _named(rows).assign(cell=with_interval(rows)).pivot(index="model", columns="metric", values="cell")
    )
    shown = cells.loc[_named(rows)["model"].unique(), _HEADLINE].rename(columns=METRICS).reset_index()
    reading = "With 95% intervals. A lower Brier score is better; the last three use a threshold of 50."
    table(title, reading, rows, "metrics", shown)


def auc_table(rows: pd.DataFrame, reading: str) -> None:
    aucs = rows.query("metric == 'auc' and model != 'always_cancer'").sort_values("value", ascending=False)
    shown = _named(aucs)[["model"]].assign(AUC=with_interval(aucs, 2))
    table(
        "How well each ranks people", f"{reading} With 95% intervals; 0.5 is a coin toss.", aucs, "auc", shown
    )


def discrimination(card: Card, _: Bundle) -> None:
    auc = with_interval(card.auc())[0]
    curves = _named(card.roc.query("model != 'always_cancer'"))
    chart(
        "ROC curves",
        f"The score's AUC is {auc}: how often a person with cancer scores above one without.",
        lines(
            curves,
            "false_positive_rate",
            "recall",
            ("1 − specificity", "Sensitivity"),
            "model",
            diagonal=True,
        ),
        card.roc,
        "roc",
    )


def calibration(card: Card, _: Bundle) -> None:
    calibration_chart(card.calibration)


def calibration_chart(bins: pd.DataFrame) -> None:
    scaled = bins.assign(**{column: 100 * bins[column] for column in ("value", "low", "high")})
    chart(
        "Calibration",
        "On the dotted line, the score matches how many of these people had cancer. Bars are 95% intervals.",
        lines(
            scaled,
            "mean_score",
            "value",
            ("Mean score", "With cancer, out of 100"),
            mode="lines+markers",
            diagonal=True,
        ),
        bins,
        "calibration",
    )


def decision_curve(card: Card, _: Bundle) -> None:
    top = card.cohort.y.mean()
    titles = ("Threshold, in points", "Net benefit")
    chart(
        "Decision curve",
        "The score helps among these people only where its line is above both zero (acting for no one) and "
        "always “cancer” (acting for everyone). Bars are 95% intervals.",
        lines(
            _named(card.decision_curve),
            "threshold",
            "value",
            titles,
            "model",
            y_range=(-0.1 * top, 1.1 * top),
        ),
        card.decision_curve,
        "decision_curve",
    )


def thresholds(card: Card, _: Bundle) -> None:
    with st.container(horizontal=True, gap="medium"):
        aim = st.segmented_control(
            "Choose", ["A threshold", "A sensitivity"], default="A threshold", required=True
        )
        if aim == "A threshold":
            points = float(st.slider("Scores from here up count as positive", 0, 100, 50))
        else:
            points = card.threshold_for(st.slider("Sensitivity to reach", 0.5, 1.0, 0.95, 0.01))
    rows = card.at_threshold(points)
    heading(
        f"At a threshold of {points:.1f}",
        "With 95% intervals. No threshold makes the score a test for cancer.",
        rows,
        "threshold",
    )
    with st.container(horizontal=True):
        for name, text in zip(rows["metric"][:4], with_interval(rows, 2), strict=False):
            value, _space, limits = text.partition(" ")
            st.metric(
                in_words(name), value or "Undefined", limits or None, "off", delta_arrow="off", border=True
            )
    chart(
        "Confusion matrix",
        "People, averaged over any repeats of the cross-validation.",
        confusion(rows["value"][4:].to_numpy()),
        rows[4:],
        "confusion",
    )


def groups(card: Card, bundle: Bundle) -> None:
    bands = card.by_band
    shown = bands[["band"]].assign(
        people=bands["people"].round().astype(int), with_cancer=bands["with_cancer"].round().astype(int)
    )
    table(
        "What each band held",
        "The middle band starts at {:.1f} and the higher at {:.1f}: the out-of-fold scores that give 95% sensitivity "
        "and 90% specificity.".format(*bundle.cuts),
        bands,
        "bands",
        shown.assign(share_with_cancer=with_interval(bands, 2)),
    )
    rows = card.subgroups
    chart(
        "AUC by sex and age",
        "With 95% intervals, which are wide where a group has few people of one outcome.",
        dots(rows.query("metric == 'auc'"), "group", "AUC"),
        rows,
        "subgroup_auc",
    )
    cells = rows.assign(cell=with_interval(rows, 2)).pivot_table(
        "cell", ["group", "people", "with_cancer"], "metric", "first", sort=False
    )
    table(
        "Results by sex and age",
        "Recall and specificity use a threshold of 50.",
        rows,
        "subgroups",
        cells.rename(columns=METRICS).reset_index(),
    )


VIEWS = {
    "Discrimination": discrimination,
    "Calibration": calibration,
    "Decision curve": decision_curve,
    "Thresholds": thresholds,
    "Bands and groups": groups,
}
