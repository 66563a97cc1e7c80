"""An ensemble of networks on a public set of CT slices, after an audit of that set."""

import streamlit as st

from lungrisk.ct.results import shipped_study
from lungrisk.exhibits.ct import CAVEAT
from lungrisk.ui import tabs
from lungrisk.ui.controls import report_button
from lungrisk.ui.ct import setup, views
from lungrisk.ui.shell import enter, title_row

enter()

with title_row("CT slices"):
    study = setup.RUNS.study_or(shipped_study())
    if st.button("New run", icon=":material/play_arrow:"):
        setup.show(study)
    report_button("studies:ct_report", study)
setup.RUNS.introduce(study, CAVEAT)
tabs.show_open(views.VIEWS, "ct_tab", study)
