"""The county page's tabs. `data` is the county table, where it is here."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import pandas as pd
import streamlit as st

from lungrisk.archive import Archive
from lungrisk.county.geography import full_names
from lungrisk.county.models import PROTOCOLS
from lungrisk.exhibits import county
from lungrisk.exhibits.county import FACTOR_LABELS
from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.ui.charts import Row, show, show_all
from lungrisk.ui.controls import pick

Data: TypeAlias = pd.DataFrame | None
TAB, _BY_COUNTY = "county_tab", "County by county"
#: Summit County, Utah, has the lowest rate, and Union County, Florida, the highest.
_FIRST = {"first_county": "49043", "second_county": "12125"}


def _clickable(exhibit: Exhibit, row: Row) -> None:
    """A click on the map opens that county's break-down."""

    def clicked() -> None:
        for point in st.session_state[exhibit.name].selection.points:
            st.session_state.update({"first_county": point["location"], TAB: _BY_COUNTY})

    show(
        replace(exhibit, reading=f"{exhibit.reading} Click a county."),
        row,
        on_select=clicked,
        selection_mode="points",
    )


def _maps(study: Archive, data: Data) -> None:
    options = {"predicted": "Predicted rate"} | (
        {} if data is None else {"rate": "Observed rate"} | FACTOR_LABELS
    )
    with Row() as row:
        name = (
            pick("Map", options, "county_map", options.__getitem__, "rate", 240)
            if len(options) > 1
            else "predicted"
        )
    _clickable(
        county.predicted(study) if data is None or name == "predicted" else county.observed(data, name), row
    )
    if data is None:
        st.markdown("Observed rates and the factors need the county table; see **Data and runs**.")
    elif name == "predicted" and not county.is_of(study, data):
        st.markdown("These predictions are from a study of another table than yours.")


def _clusters(study: Archive, _: Data) -> None:
    options = {"": "Hot spots of the rate"} | {name: f"With {label}" for name, label in FACTOR_LABELS.items()}
    with Row() as row:
        name = pick("Map", options, "county_clusters", options.__getitem__, width=260)
    _clickable(county.clusters(study, name) if name else county.hot_spots(study), row)
    show(county.associations(study))


def _models(study: Archive, data: Data) -> None:
    labels = study.meta["labels"]
    with Row() as row:
        protocol = pick("Protocol", PROTOCOLS, "county_protocol", PROTOCOLS.__getitem__, width=360)
    show_all(county.performance(study, protocol), row)
    with Row() as row:
        model = pick("Model", labels, "county_model", labels.__getitem__, "stacking", 320)
    fit = (
        [county.against_observed(study, data, model, protocol)]
        if data is not None and county.is_of(study, data)
        else []
    )
    show_all([*fit, county.choices(study, model), county.bias_and_variance(study)], row)
    if not fit:
        st.markdown(
            "Observed against predicted needs the table that this study was run on; see **Data and runs**."
        )


def _factor() -> str:
    return pick("Factor", FACTOR_LABELS, "county_factor", FACTOR_LABELS.__getitem__, width=190)


def _factors(study: Archive, _: Data) -> None:
    show_all(county.importance(study))
    with Row() as row:
        name = _factor()
    show(county.profiles(study, name), row)
    with Row() as row:
        pair = pick(
            "Pair",
            county.pairs(study),
            "county_pair",
            lambda names: " and ".join(map(FACTOR_LABELS.__getitem__, names)),
            width=360,
        )
    show(county.two_factors(study, pair), row)


def _by_county(study: Archive, data: Data) -> None:
    codes = study.table("contributions")["fips"].tolist()

    def search(key: str) -> str:
        # The map sets the first one's state, so neither has a default of its own.
        if st.session_state.get(key) not in codes:
            st.session_state[key] = _FIRST[key] if _FIRST[key] in codes else codes[0]
        return pick(key.replace("_", " ").capitalize(), codes, key, full_names().__getitem__, width=400)

    on_the_map, beside = st.columns([6, 5], gap="medium")
    with beside:
        first = search("first_county")
        show(county.break_down(study, first, data, "first_county_steps"))
    with on_the_map:
        with Row() as row:
            name = _factor()
        _clickable(county.contribution(study, name, first), row)
    with Row() as row:
        second = search("second_county")
    show(county.break_down(study, second, data, "second_county_steps"), row)


VIEWS: dict[str, Callable[[Archive, Data], None]] = {
    "Maps": _maps,
    "Clusters": _clusters,
    "Models": _models,
    "Factors": _factors,
    _BY_COUNTY: _by_county,
}
