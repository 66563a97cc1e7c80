"""What drives the score, over all patients."""

import streamlit as st

from lungrisk.research.explanations import explanations_of, subject_label
from lungrisk.scoring.bundle import load_bundle
from lungrisk.ui import tabs
from lungrisk.ui.explanations import data, drivers
from lungrisk.ui.shell import enter

enter()

explanations = explanations_of(load_bundle())
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Global explanations", anchor=False)
    subject = st.selectbox(
        "Model", explanations.subjects, 0, subject_label, width=300, label_visibility="collapsed"
    )

views = {
    "SHAP": drivers.shap_values,
    "Importance": drivers.importance,
    "Across models": drivers.across_models,
    "Dependence": drivers.dependence,
    "Interactions": drivers.interactions,
    "VIF": data.collinearity,
    "Data": data.cohort,
}
tabs.show_open(views, "explanations_tab", explanations, subject)
