"""Every model on the three dataset variants: a finished run to read, and a set-up to run another."""

import streamlit as st

from lungrisk.paths import NODULE_MODELS
from lungrisk.research.run import shipped_run
from lungrisk.ui import cohorts, tabs
from lungrisk.ui.comparison import details, differences, performance, questions, setup
from lungrisk.ui.comparison.view import pick_view
from lungrisk.ui.shell import enter, plain

enter()

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Model comparison", anchor=False, width="content")
    line = st.container()
    if cohorts.shows_nodules("Your run" if setup.RUN.result else "Survey"):
        run, whose, of = shipped_run(NODULE_MODELS), "The shipped run", "the nodule cohort"
    else:
        run = setup.current_run()
        whose = (
            f"Your run ({run.archive.meta['fits_made']:,} new fits)"
            if setup.RUN.result
            else "The shipped run"
        )
        of = "the survey" if run.is_survey else "a cohort"
    line.markdown(
        f"{whose}: {len(run.settings.models)} models on {run.rows:,} rows of {of}, "
        f"in {run.settings.folds} folds, seed {run.settings.seed}."
    )
with st.expander(
    "Run, save or open a comparison",
    icon=":material/tune:",
    expanded=st.session_state.get(setup.SETUP_OPEN, False),
):
    setup.show()
setup.RUN.show_status()
with st.container():
    for (model, reason), _ in (
        run.table("failures").reindex(columns=["model", "reason"]).value_counts().items()
    ):
        st.warning(plain(f"{run.labels[model]} is left out where it failed. {reason}"))

views = {"Answers": questions.show} if "gains" in run.archive.tables or "smote" in run.archive.tables else {}
views |= {
    "Leaderboard": performance.leaderboard,
    "Leakage": performance.leakage,
    "Significance": differences.significance,
    "Folds": performance.folds,
    "Curves": performance.curves,
    "Learning": performance.learning,
    "Diversity": differences.diversity,
    "One patient": details.patient,
    "Set-up": details.setup,
}
tabs.show_open(views, "comparison_tab", pick_view(run))
