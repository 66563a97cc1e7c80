"""Every model on the three dataset variants: a finished run to read, and a form to run another."""

import streamlit as st

from lungrisk.ui import cohorts, tabs
from lungrisk.ui.comparison import setup, views
from lungrisk.ui.controls import report_button
from lungrisk.ui.runs import SHIPPED
from lungrisk.ui.shell import enter, plain, title_row

enter()

run = setup.current_run()
with title_row("Model comparison"):
    cohorts.show_choice("Survey", not setup.is_own(), lambda: setup.RUNS.choose(SHIPPED))
    setup.RUNS.show_list(is_on_show=setup.is_own(), on_change=cohorts.leave_nodules)
    setup.show_buttons()
    report_button("comparison:comparison_report", run)
setup.RUNS.show_status()
with st.container():
    whose = f"Your run ({run.archive.meta['fits_made']:,} new fits)" if setup.is_own() else "The shipped run"
    data = "the nodule cohort" if cohorts.is_nodules() else "the survey" if run.is_survey else "a cohort"
    st.markdown(
        f":small[{whose}: {len(run.settings.models)} models on {run.rows:,} rows of {data}, "
        f"in {run.settings.folds} folds, seed {run.settings.seed}.]"
    )
    for failure in run.failures:
        st.warning(plain(failure))
tabs.show_open(views.VIEWS, "comparison_tab", run)
