"""How far the chance and the model can be trusted; the model in the order of TRIPOD+AI."""

import streamlit as st

from lungrisk.research.bundle_card import card_tables
from lungrisk.scoring.bundle import nodule_bundle
from lungrisk.ui import cohorts, tabs
from lungrisk.ui.card import about, chance, external, nodules, performance
from lungrisk.ui.shell import enter

enter()

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Model card", anchor=False)
    bundle = cohorts.pick_bundle()
first = {"The chance": chance.show, "The score": about.summary}
if bundle is nodule_bundle():
    first = {"The nodule stack": nodules.summary}
elif bundle.model.is_probability:
    first = {"Your model": about.summary, "The chance": chance.show}
views = {
    **first,
    **{name: lambda bundle, view=view: view(card_tables(bundle)) for name, view in performance.VIEWS.items()},
    "External check": external.stored,
    "Your patients": external.own_file,
    "Method": about.method,
}
tabs.show_open(views, "card_tab", bundle)
