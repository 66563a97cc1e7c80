"""The tabs on what the stack credits."""

import pandas as pd
import streamlit as st

from lungrisk.archive import Archive
from lungrisk.county.geography import counties
from lungrisk.county.table import FACTORS, RATE
from lungrisk.ui.charts import chart, profile_chart
from lungrisk.ui.county.exploration import FACTOR_LABELS, named
from lungrisk.ui.figures.common import dots, heatmap
from lungrisk.ui.figures.maps import contour, shaded
from lungrisk.ui.figures.waterfall import waterfall

#: Summit County, Utah, has the lowest rate, and Union County, Florida, the highest.
_DEFAULTS = {"first_county": "49043", "second_county": "12125"}


def drivers(study: Archive, _: pd.DataFrame | None) -> None:
    importance = study.table("importance", model="stacking")
    chart(
        "Permutation importance",
        "How many times larger the RMSE on test counties is with one factor shuffled.",
        dots(
            importance.assign(factor=importance["factor"].map(FACTOR_LABELS)),
            "factor",
            "RMSE, shuffled over intact",
        ),
        importance,
        "importance",
    )
    every = study.table("importance")
    ranks = (
        every.pivot(index="factor", columns="model", values="value")
        .rank(ascending=False)
        .loc[importance["factor"]]
    )
    chart(
        "Each factor's rank in each model",
        "1 is the most important. The paper's stack ranked smoking first. Smoking and poverty go together, so how "
        "the credit is shared between them depends on the model.",
        heatmap(ranks.rename(index=FACTOR_LABELS, columns=study.meta["labels"]), 0, reverse=True),
        every,
        "ranks",
    )
    name = st.selectbox("Factor", importance["factor"], 0, FACTOR_LABELS.__getitem__, width=280)
    profiles = study.table("profiles", factor=name).assign(factor=name)
    if levels := FACTORS[name].levels:
        profiles = profiles.assign(value=[levels[int(code)] for code in profiles["value"]])
    profile_chart(profiles, (FACTOR_LABELS[name], RATE))

    surfaces = dict(list(study.table("contours").groupby(["factor", "other"], sort=False)))
    pair = st.selectbox(
        "Pair", surfaces, 0, lambda names: " and ".join(FACTOR_LABELS[name] for name in names), width=380
    )
    grid = surfaces[pair].pivot(index="other_value", columns="value", values="prediction")
    chart(
        "Two factors together",
        "The mean predicted rate. Contours that are not parallel show an interaction.",
        contour(grid, (FACTOR_LABELS[pair[0]], FACTOR_LABELS[pair[1]])),
        surfaces[pair],
        "contours",
    )


def by_county(study: Archive, data: pd.DataFrame | None) -> None:
    steps = study.table("contributions").set_index("fips")
    name = st.selectbox("Factor", FACTORS, 0, FACTOR_LABELS.__getitem__, width=280, key="contribution_factor")

    def picked() -> None:
        for point in st.session_state["contribution"].selection.points:
            st.session_state["first_county"] = point["location"]

    chart(
        f"{FACTOR_LABELS[name]}: its contribution in each county",
        "Deaths per 100,000 that the model adds (orange) or takes away (blue). Select a county to break it down below.",
        shaded(steps[name], signed=True),
        named(steps),
        "contribution",
        on_select=picked,
        selection_mode="points",
    )
    labels = counties()["label"][steps.index].to_dict()
    for column, (key, default) in zip(st.columns(2), _DEFAULTS.items(), strict=True):
        if st.session_state.get(key) not in labels:
            st.session_state[key] = default if default in labels else steps.index[0]
        with column:
            fips = st.selectbox(
                key.replace("_", " ").capitalize(),
                labels,
                format_func=labels.__getitem__,
                key=key,
                persist_state="session",
            )
            own = steps.loc[fips, list(FACTORS)].sort_values(key=abs, ascending=False)
            observed = (
                f" Observed: {data['rate'][fips]:.1f}." if data is not None and fips in data.index else ""
            )
            chart(
                labels[fips],
                f"The steps sum to its prediction.{observed}",
                waterfall(
                    steps["base"][fips], own.rename(FACTOR_LABELS).to_dict(), "Mean", "Predicted", RATE
                ),
                named(steps.loc[[fips]]),
                f"{key}_steps",
            )
