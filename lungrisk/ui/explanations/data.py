"""The tabs on the data behind the model."""

import streamlit as st

from lungrisk.explain.collinearity import correlations, vif
from lungrisk.patients.questions import LABELS
from lungrisk.research.explanations import Explanations, Subject
from lungrisk.ui.charts import chart, heading, table
from lungrisk.ui.figures.common import columns, heatmap


def collinearity(explanations: Explanations, _: Subject) -> None:
    factors = vif(explanations.cohort).sort_values("vif", ascending=False)
    shown = factors.assign(field=factors["field"].map(LABELS))
    table(
        "Variance inflation factors",
        f"A VIF over 5 or 10 signals collinearity; the largest standard one is {factors['vif'].max():.2f}. "
        "The stacking paper's come from regressions without an intercept, on answers coded 1 and 2. "
        "Every such column is far from zero, so they measure that shared offset and not any overlap between answers.",
        factors,
        "vif",
        shown.set_axis(["Answer", "Standard VIF", "Uncentred VIF (the paper's method)"], axis=1),
        digits=2,
    )
    matrix = correlations(explanations.cohort)
    chart(
        "Correlations",
        "Pearson's correlation between each pair of answers.",
        heatmap(matrix.rename(index=LABELS, columns=LABELS), signed=True),
        matrix.reset_index(names="field"),
        "correlations",
    )


def cohort(explanations: Explanations, _: Subject) -> None:
    counts = explanations.counts()
    heading(
        f"The {explanations.cohort.noun}",
        "Rows that differ only in age may be copies of one person, so they always share a fold.",
        counts,
        "counts",
    )
    with st.container(horizontal=True):
        for label, value in counts.to_numpy():
            st.metric(label, f"{value:,}", border=True)
    shares = explanations.frequencies()
    named = shares.assign(field=shares["field"].map(LABELS | {"sex": "Male"}))
    chart(
        "Answers by outcome",
        "The more a pair of bars differs, the more that answer separates the outcomes.",
        columns(named, "field", "share", ("", "Share answering yes"), "outcome", horizontal=True),
        shares,
        "frequencies",
    )
    ages = explanations.ages()
    chart(
        "Ages",
        "The score says little at ages with few people.",
        columns(ages, "age", "people", ("Age", "People"), "outcome"),
        ages,
        "ages",
    )
