"""The tabs on where mortality is high, and what goes with it."""

import pandas as pd
import streamlit as st

from lungrisk.archive import Archive
from lungrisk.county.geography import counties
from lungrisk.county.table import COLUMNS, FACTORS, RATE
from lungrisk.points import LOWERS, RAISES
from lungrisk.ui.charts import chart, table
from lungrisk.ui.figures.maps import classed, shaded

FACTOR_LABELS = {name: factor.label for name, factor in FACTORS.items()}
_PLAIN = "#D5DADF"
_HOT_SPOTS = {
    -3: ("Cold, 99%", "#14508C"),
    -2: ("Cold, 95%", LOWERS),
    -1: ("Cold, 90%", "#9CC5EA"),
    0: ("Neither", _PLAIN),
    1: ("Hot, 90%", "#F3C08C"),
    2: ("Hot, 95%", RAISES),
    3: ("Hot, 99%", "#8C4200"),
}
_CLUSTERS = {
    3: ("Low rate, low factor", "#14508C"),
    2: ("Low rate, high factor", "#9CC5EA"),
    0: ("Not significant", _PLAIN),
    4: ("High rate, low factor", "#F3C08C"),
    1: ("High rate, high factor", "#8C4200"),
}
_LEVEL_COLOURS = ("#1B2266", "#2277A8", "#7CC5BE", "#E4EBCB")


def named(values: pd.Series | pd.DataFrame) -> pd.DataFrame:
    """A table by FIPS code, with the counties' names, to download."""
    return pd.concat([counties()["label"][values.index].rename("county"), values], axis=1).reset_index(
        names="fips"
    )


def rates(study: Archive, data: pd.DataFrame | None) -> None:
    options = {"predicted": "Predicted rate"} | (
        {} if data is None else {"rate": "Observed rate"} | FACTOR_LABELS
    )
    name = st.selectbox("Map", options, min(1, len(options) - 1), options.__getitem__, width=280)
    if data is None or name == "predicted":
        values = study.table("contributions").set_index("fips")["prediction"]
        reading = (
            f"{RATE} a year, from the stack, which was trained on 70% of these counties. Darker is higher."
        )
        reading += " Observed rates and the factors need the county table; see “Get the data” above." * (
            data is None
        )
    else:
        values = data[name]
        reading = (
            f"{RATE} a year, age-adjusted; its authors imputed some. Darker is higher."
            if name == "rate"
            else "Darker is higher."
        )
    if name in COLUMNS and (levels := COLUMNS[name].levels):
        figure, reading = (
            classed(values, dict(enumerate(zip(levels, _LEVEL_COLOURS, strict=False)))),
            "The legend names each class.",
        )
    else:
        figure = shaded(values)
    chart(options[name], reading, figure, named(values), "map")


def clusters(study: Archive, _: pd.DataFrame | None) -> None:
    options = {"": "Hot spots of the rate"} | {
        name: f"The rate and {label}" for name, label in FACTOR_LABELS.items()
    }
    name = st.selectbox("Map", options, 0, options.__getitem__, width=320)
    if name:
        codes = study.table("clusters").set_index("fips")[name]
        reading = "Bivariate local Moran's I: each county's rate beside its neighbours' level of the factor, at p < 0.05."
        chart(options[name], reading, classed(codes, _CLUSTERS), named(codes), "clusters")
    else:
        spots = study.table("hot_spots").set_index("fips")
        reading = "Getis-Ord Gi*: where high or low rates cluster, by confidence, with no correction for many tests."
        chart(options[name], reading, classed(spots["bin"], _HOT_SPOTS), named(spots), "hot_spots")
    rows = study.table("associations")
    shown = rows.assign(factor=rows["factor"].map(FACTOR_LABELS)).set_axis(
        ["Factor", "Correlation", "q-statistic", "Global Moran's I", "Its p"], axis=1
    )
    table(
        "Each factor and the rate",
        "q is the share of the rate's variance between the factor's deciles or classes.",
        rows,
        "associations",
        shown,
    )
