"""How far the chance and the score can be trusted; the score in the order of TRIPOD+AI."""

import streamlit as st

from lungrisk.research.card import card_of
from lungrisk.scoring.bundle import load_bundle
from lungrisk.ui import tabs
from lungrisk.ui.card import about, chance, external, performance
from lungrisk.ui.shell import enter

enter()

bundle = load_bundle()
st.title("Model card", anchor=False)
views = {
    "The chance": chance.show,
    "The score": about.summary,
    **performance.VIEWS,
    "External check": external.stored,
    "Your patients": external.own_file,
    "Method": about.method,
}
tabs.show_open(views, "card_tab", card_of(bundle), bundle)
