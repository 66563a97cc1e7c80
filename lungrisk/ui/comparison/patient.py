"""One of the survey's patients under any model of a run, always from the honest protocol's fit."""

import streamlit as st

from lungrisk.exhibits.comparison import models
from lungrisk.research.run import Run
from lungrisk.ui.charts import Row, side_by_side
from lungrisk.ui.runs import Runs

_EXPLANATIONS = Runs("explanation")


def show(run: Run, model: str, variant: str, row: Row) -> None:
    assert run.cohort
    row.title.header("One patient", anchor=False, width="content")
    with row:
        number = st.number_input(
            "Survey patient",
            1,
            run.rows,
            1,
            key="survey_patient",
            width=130,
            label_visibility="collapsed",
            persist_state="session",
        )
        wanted = {"model": model, "variant": variant, "patient": number}
        if st.button("Explain", disabled=_EXPLANATIONS.busy):
            function = "lungrisk.research.patient_explanation:explain_patient"
            _EXPLANATIONS.start(f"Patient {number}", function, run, run.cohort, *wanted.values())
            st.rerun()
    _EXPLANATIONS.show_status()
    wanted |= {"seed": run.settings.seed, "folds": run.settings.folds, "tuning": run.settings.tuning}
    for found in [
        *(job.result for job in reversed(_EXPLANATIONS.finished)),
        run.table("patient_explanation"),
    ]:
        if not found.empty and found.loc[0, list(wanted)].to_dict() == wanted:
            outcome = "with" if run.cohort.y[number - 1] else "without"
            st.markdown(
                f"Patient {number} is recorded {outcome} lung cancer. The model is the honest protocol’s, fitted without their fold."
            )
            side_by_side(*models.patient(found))
            return
    st.info("Press Explain. The model is fitted without this patient’s fold, which takes a few seconds.")
