"""A researcher's own cohort: choose its columns, see it checked, then train or compare."""

import streamlit as st

from lungrisk.ui import tabs
from lungrisk.ui.cohort import actions, checks, choices
from lungrisk.ui.shell import enter

enter()

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Your cohort", anchor=False)
    st.download_button(
        "Example",
        choices.example,
        "example.csv",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
if prepared := choices.show():
    checks.summary(prepared)
    actions.start(prepared)
actions.result()
if prepared:
    tabs.show_open(checks.VIEWS, "cohort_tab", prepared)
