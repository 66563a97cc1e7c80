"""Where lung cancer mortality is high in the United States, and what a model credits in each county."""

import streamlit as st

from lungrisk.county.study import shipped_study
from lungrisk.ui import tabs
from lungrisk.ui.county import explanations, exploration, performance, setup
from lungrisk.ui.shell import enter

enter()

st.title("County mortality", anchor=False)
with st.expander("Get the data, or run the study", icon=":material/tune:"):
    table = setup.show()
study = setup.RUN.study_or(
    shipped_study(), "These are associations between counties. They say nothing about any individual."
)
views = {
    "Maps": exploration.rates,
    "Clusters": exploration.clusters,
    "Models": performance.show,
    "Factors": explanations.drivers,
    "County by county": explanations.by_county,
}
tabs.show_open(views, "county_tab", study, table)
