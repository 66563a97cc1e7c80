"""How far the chance and the model can be trusted; the model in the order of TRIPOD+AI."""

import streamlit as st

from lungrisk.research.bundle_card import card_tables
from lungrisk.ui import tabs
from lungrisk.ui.card import about, chance, external, performance
from lungrisk.ui.model import current_bundle
from lungrisk.ui.shell import enter

enter()

bundle = current_bundle()
st.title("Model card", anchor=False)
first = {"The chance": chance.show, "The score": about.summary}
if bundle.model.is_probability:
    first = {"Your model": about.summary, "The chance": chance.show}
views = {
    **first,
    **{name: lambda bundle, view=view: view(card_tables(bundle)) for name, view in performance.VIEWS.items()},
    "External check": external.stored,
    "Your patients": external.own_file,
    "Method": about.method,
}
tabs.show_open(views, "card_tab", bundle)
