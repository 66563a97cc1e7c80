"""Where lung cancer mortality is high in the United States, and what a model credits in each county."""

import streamlit as st

from lungrisk.county.study import shipped_study
from lungrisk.exhibits.county import CAVEAT
from lungrisk.ui import tabs
from lungrisk.ui.controls import report_button
from lungrisk.ui.county import setup, views
from lungrisk.ui.shell import enter, errors_shown, title_row

enter()

with title_row("County mortality"):
    study = setup.RUNS.study_or(shipped_study())
    if st.button("Data and runs", icon=":material/tune:"):
        setup.show(study)
    report_button("studies:county_report", study)
setup.RUNS.introduce(study, CAVEAT)
table = None
with st.container(), errors_shown():
    table = setup.table()
tabs.show_open(views.VIEWS, views.TAB, study, table)
