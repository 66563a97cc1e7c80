"""An ensemble of networks on a public set of CT slices, after an audit of that set."""

import streamlit as st

from lungrisk.ct.results import shipped_study
from lungrisk.ui import tabs
from lungrisk.ui.ct import results, setup, trial
from lungrisk.ui.shell import enter

enter()

st.title("CT slices", anchor=False)
with st.expander("Run the study", icon=":material/tune:"):
    setup.show()
study = setup.RUN.study_or(
    shipped_study(), "Every figure here is optimistic, and nothing here is for diagnosis."
)
views = {
    "Audit": results.audit,
    "Models": results.performance,
    "Errors and curves": results.one_model,
    "Training": results.training,
    "Try a slice": trial.show,
}
tabs.show_open(views, "ct_tab", study)
