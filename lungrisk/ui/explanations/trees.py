"""The tabs on a site's tree stack. They show figures of groups, and no single patient."""

from collections.abc import Mapping
from html import escape

import numpy as np
import streamlit as st

from lungrisk.patients.schema import Feature
from lungrisk.research.tree_explanations import FEWEST_SHOWN, TreeExplanations
from lungrisk.ui.charts import chart, table, with_interval
from lungrisk.ui.cohort import checks
from lungrisk.ui.figures.beeswarm import swarm
from lungrisk.ui.figures.common import dots, heatmap, lines

Features = Mapping[str, Feature]
_MOST_DRAWN = 20


def _labels(features: Features) -> dict[str, str]:
    """Plotly reads some HTML in a label."""
    return {name: escape(feature.label, quote=False) for name, feature in features.items()}


def _beeswarm(tables: TreeExplanations, features: Features) -> None:
    order = tables.importance["field"][:_MOST_DRAWN].tolist()
    points = tables.beeswarm.set_index("field")
    values, shades = (
        np.array([points.loc[[name], column] for name in order], float) for column in ("shap", "shade")
    )
    chart(
        "What moves the risk",
        "The further a point is from zero, the more that value moved one patient's log-odds. Each row is sorted by "
        "itself, so the points cannot be joined into patients. Grey is a blank or a category.",
        swarm(
            [_labels(features)[name] for name in order],
            values,
            shades,
            ("No, or low", "Yes, or high"),
            "log-odds",
        ),
        tables.beeswarm,
        "shap",
    )


def _importance(tables: TreeExplanations, features: Features) -> None:
    rows = tables.importance.assign(field=tables.importance["field"].map(_labels(features)))[:_MOST_DRAWN]
    chart(
        "Mean absolute SHAP value",
        "How far each feature moves the log-odds, on average.",
        dots(rows, "field", "Log-odds", value="shap"),
        tables.importance,
        "importance",
    )
    shuffled = rows.rename(
        columns={"permutation": "value", "permutation_low": "low", "permutation_high": "high"}
    )
    chart(
        "Permutation importance",
        "The AUC lost on held-out patients when one feature is shuffled, with 95% intervals.",
        dots(shuffled.dropna(subset="value").sort_values("value", ascending=False), "field", "AUC lost"),
        tables.importance,
        "permutation",
    )


def _dependence(tables: TreeExplanations, features: Features) -> None:
    name = st.selectbox(
        "Feature", tables.importance["field"], 0, lambda name: features[name].label, width=300
    )
    feature, rows = (
        features[name],
        tables.dependence[tables.dependence["field"] == name].astype({"at": float}),
    )
    reading = (
        f"The mean SHAP value among at least {FEWEST_SHOWN} patients; the bars hold four in five of them."
    )
    if feature.is_continuous:
        blank = rows[rows["at"].isna()]
        reading += f" A blank adds {blank['value'].iloc[0]:+.2f}." if len(blank) else ""
        titles = (_labels(features)[name], "SHAP value, in log-odds")
        figure = lines(rows.dropna(subset="at"), "at", "value", titles, mode="lines+markers")
    else:
        answers = [escape(feature.in_words(value), quote=False) for value in rows["at"]]
        figure = dots(rows.assign(answer=answers), "answer", "SHAP value, in log-odds")
    chart("SHAP dependence", reading, figure, rows, "dependence")


def _odds_ratios(tables: TreeExplanations, _: Features) -> None:
    rows = tables.odds_ratios
    table(
        "Odds ratios",
        "From one logistic regression on all the features, not from the stack. A number's step is about its "
        "interquartile range, and a blank counts as the median. The 95% intervals allow for repeated patients.",
        rows,
        "odds_ratios",
        rows[["term"]].assign(odds_ratio=with_interval(rows, 2)),
    )


def _collinearity(tables: TreeExplanations, _: Features) -> None:
    factors = tables.vif.sort_values("vif", ascending=False)
    reading = "A VIF over 5 or 10 signals collinearity: the model can then credit either feature."
    table(
        "Variance inflation factors",
        reading,
        factors,
        "vif",
        factors[["term", "vif"]].rename(columns={"vif": "VIF"}),
        2,
    )
    worst = factors["term"][:_MOST_DRAWN].tolist()
    matrix = tables.correlations.set_index("term").loc[worst, worst].astype(float)
    chart(
        "Correlations",
        "Pearson's correlation between the terms with the highest VIFs.",
        heatmap(matrix.rename(index=escape, columns=escape), signed=True),
        tables.correlations,
        "correlations",
    )


def _data(tables: TreeExplanations, _: Features) -> None:
    checks.table_one(tables.table_one)
    checks.missing(tables.missing)


VIEWS = {
    "SHAP": _beeswarm,
    "Importance": _importance,
    "Dependence": _dependence,
    "Odds ratios": _odds_ratios,
    "VIF": _collinearity,
    "Data": _data,
}
