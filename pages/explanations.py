"""What drives the model, over all patients."""

import streamlit as st

from lungrisk.research.explanations import explanations_of, subject_label
from lungrisk.research.tree_explanations import TreeExplanations
from lungrisk.scoring.bundle import TableBundle
from lungrisk.ui import cohorts, tabs
from lungrisk.ui.explanations import data, drivers, trees
from lungrisk.ui.shell import enter

enter()

with (heading := st.container(horizontal=True, vertical_alignment="bottom")):
    st.title("Global explanations", anchor=False)
    bundle = cohorts.pick_bundle()
if isinstance(bundle, TableBundle):
    explanations = explanations_of(bundle)
    subject = heading.selectbox(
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
else:
    features = {feature.name: feature for feature in bundle.model.inputs}
    tabs.show_open(trees.VIEWS, "explanations_tab", TreeExplanations.stored_in(bundle.archive), features)
