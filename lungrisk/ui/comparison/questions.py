"""The tab that answers two questions in words: whether stacking helps, and whether SMOTE does."""

import pandas as pd
import streamlit as st

from lungrisk.research import contrasts
from lungrisk.research.run import Run
from lungrisk.ui.charts import chart, table, with_interval
from lungrisk.ui.comparison.view import View
from lungrisk.ui.figures.common import dots, lines


def in_words(run: Run) -> None:
    if not (answers := contrasts.answers(run)):
        return
    for column, (question, found) in zip(st.columns(len(answers), border=True), answers, strict=True):
        column.subheader(question, anchor=False)
        column.markdown("\n\n".join(found))


def show(view: View) -> None:
    run = view.run
    if not contrasts.answers(run):
        st.info(
            "This needs the honest protocol on the actual variant, with a stack and a baseline or with SMOTE."
        )
        return
    in_words(run)
    if not (effects := run.table("smote")).empty:
        rows = view.named(effects[effects["metric"] == "auc"].sort_values("value", ascending=False))
        chart(
            "What SMOTE adds to each model’s AUC",
            "Under the honest protocol, with 95% intervals. To the right of zero it helps.",
            dots(rows.assign(variant=rows["variant"].str.capitalize()), "model", "AUC gained", "variant"),
            effects,
            "smote",
        )
        _calibration(view)
    if not (gains := run.table("gains")).empty:
        shown = view.named(gains)[["group", "rows", "model", "other"]].rename(columns={"other": "minus"})
        table(
            "Each stack minus each baseline",
            "The difference in AUC on the same patients, with its 95% interval.",
            gains,
            "gains",
            shown.assign(difference=with_interval(gains)),
        )


def _calibration(view: View) -> None:
    model = view.pick_model("Model", "calibration_model", "lr")
    parts = {
        variant: view.run.evaluations["honest", variant].calibration for variant in view.run.settings.variants
    }
    rows = pd.concat(parts, names=["variant", None]).reset_index(level=0).query("model == @model")
    shown = rows.assign(
        variant=rows["variant"].str.capitalize(), x=100 * rows["predicted"], y=100 * rows["observed"]
    )
    chart(
        f"Calibration: {view.run.labels[model]}",
        "Each point is a tenth of the patients. Below the dotted line, it predicts more cancer than there was.",
        lines(
            shown,
            "x",
            "y",
            ("Predicted, out of 100", "With cancer, out of 100"),
            "variant",
            "lines+markers",
            True,
        ),
        rows,
        "calibration",
    )
