"""How well a model does, on its own cohort or on another."""

from html import escape

import pandas as pd
import streamlit as st

from lungrisk.learning.metrics import METRICS
from lungrisk.research.card import CONSTANTS, LABELS, CardTables
from lungrisk.ui.charts import chart, heading, in_words, table, with_interval
from lungrisk.ui.figures.common import confusion, dots, lines

_HEADLINE = [
    "auc",
    "average_precision",
    "log_loss",
    "brier",
    "calibration_slope",
    "observed_expected",
    "recall",
    "specificity",
]
#: The thresholds, out of 100, that a rare outcome's decision curve shows at least.
_LEAST_RANGE = 10


def _named(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(model=rows["model"].map(LABELS))


def _unit(tables: CardTables) -> str:
    return "Score" if tables.subject == "monotone" else "Predicted risk"


def metrics_table(rows: pd.DataFrame, title: str) -> None:
    named = _named(rows)
    cells = named.assign(cell=with_interval(rows)).pivot(index="metric", columns="model", values="cell")
    shown = cells.loc[[name for name in _HEADLINE if name in cells.index], named["model"].unique()]
    reading = (
        "With 95% intervals. Lower is better for log-loss and Brier, and 1 is best for the slope and observed / "
        "expected. Recall and specificity are at each model's own threshold."
    )
    table(title, reading, rows, "metrics", shown.rename(index=METRICS).reset_index())


def auc_table(rows: pd.DataFrame, reading: str) -> None:
    aucs = rows[(rows["metric"] == "auc") & ~rows["model"].isin(CONSTANTS)].sort_values(
        "value", ascending=False
    )
    shown = _named(aucs)[["model"]].assign(AUC=with_interval(aucs, 2))
    table(
        "How well each ranks people", f"{reading} With 95% intervals; 0.5 is a coin toss.", aucs, "auc", shown
    )


def discrimination(tables: CardTables) -> None:
    curves = _named(tables.roc[~tables.roc["model"].isin(CONSTANTS)])
    chart(
        "ROC curves",
        f"The AUC is {with_interval(tables.metric('auc'))[0]}: how often a person with cancer ranks above one without.",
        lines(
            curves,
            "false_positive_rate",
            "recall",
            ("1 − specificity", "Sensitivity"),
            "model",
            diagonal=True,
        ),
        tables.roc,
        "roc",
    )


def calibration(tables: CardTables) -> None:
    parts = {
        "In groups": tables.calibration.rename(columns={"mean_score": "score"}),
        "Smooth": tables.calibration_curve,
    }
    points = pd.concat(parts, names=["line", None]).reset_index(level=0)
    scaled = points.assign(**{column: 100 * points[column] for column in ("value", "low", "high")})
    chart(
        "Calibration",
        "On the dotted line, the prediction matches how many of these people had cancer. Bars are 95% intervals.",
        lines(
            scaled,
            "score",
            "value",
            (f"{_unit(tables)}, out of 100", "With cancer, out of 100"),
            "line",
            diagonal=True,
        ),
        points,
        "calibration",
    )


def _prevalence(tables: CardTables) -> float:
    return tables.calibration["with_cancer"].sum() / tables.calibration["people"].sum()


def decision_curve(tables: CardTables) -> None:
    top = _prevalence(tables)
    shown = tables.decision_curve[tables.decision_curve["threshold"] <= max(_LEAST_RANGE, 600 * top)]
    chart(
        "Decision curve",
        "A model helps among these people only where its line is above both zero (acting for no one) and "
        "always “cancer” (acting for everyone). NICE's threshold is 3. Bars are 95% intervals.",
        lines(
            _named(shown),
            "threshold",
            "value",
            ("Threshold, out of 100", "Net benefit"),
            "model",
            y_range=(-0.1 * top, 1.1 * top),
        ),
        tables.decision_curve,
        "decision_curve",
    )


def thresholds(tables: CardTables) -> None:
    every = tables.thresholds
    sensitivities = every[every["metric"] == "sensitivity"].set_index("threshold")["value"]
    with st.container(horizontal=True, gap="medium"):
        aim = st.segmented_control(
            "Choose", ["A threshold", "A sensitivity"], default="A threshold", required=True
        )
        if aim == "A threshold":
            start = 50.0 if _prevalence(tables) > 0.2 else 3.0
            points = st.select_slider(
                "From here up, out of 100, counts as positive", sensitivities.index, start, "{:g}".format
            )
        else:
            reached = sensitivities[sensitivities >= st.slider("Sensitivity to reach", 0.5, 1.0, 0.95, 0.01)]
            points = reached.index.max() if len(reached) else sensitivities.index.min()
    rows = every[every["threshold"] == points].reset_index(drop=True)
    heading(
        f"At a threshold of {points:g}",
        "With 95% intervals. No threshold makes it a test for cancer.",
        every,
        "thresholds",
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


def groups(tables: CardTables) -> None:
    if not (rows := tables.subgroups).empty:
        chart(
            "AUC by subgroup",
            "With 95% intervals, which are wide where a group has few people of one outcome.",
            dots(
                rows[rows["metric"] == "auc"].assign(group=lambda t: t["group"].map(escape)), "group", "AUC"
            ),
            rows,
            "subgroup_auc",
        )
        cells = rows.assign(cell=with_interval(rows, 2)).pivot_table(
            "cell", ["group", "people", "with_cancer"], "metric", "first", sort=False
        )
        table(
            "Results by subgroup",
            "At the model's own threshold.",
            rows,
            "subgroups",
            cells.rename(columns=METRICS).reset_index().rename(columns={"people": "rows"}),
        )
    if not (bands := tables.bands).empty:
        shown = bands[["band"]].join(bands[["people", "with_cancer"]].round().astype(int))
        table(
            "What each band held",
            "The bands start where the scores give 95% sensitivity and 90% specificity. No one here was banded by "
            "cuts that their own score helped to choose.",
            bands,
            "bands",
            shown.assign(share_with_cancer=with_interval(bands)),
        )


VIEWS = {
    "Discrimination": discrimination,
    "Calibration": calibration,
    "Decision curve": decision_curve,
    "Thresholds": thresholds,
    "Subgroups and bands": groups,
}
