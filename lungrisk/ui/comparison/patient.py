"""One of the survey's patients under any model of a run, always from the honest protocol's fit."""

import streamlit as st

from lungrisk.exhibits.comparison import models
from lungrisk.research.run import Run
from lungrisk.ui.charts import Row, in_columns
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
    fitted_by = ("seed", "folds", "tuning", *(["draws"] if run.settings.tuning == "random" else []))
    wanted |= {name: getattr(run.settings, name) for name in fitted_by}
    for found in [
        *(job.result for job in reversed(_EXPLANATIONS.finished)),
        run.table_if_any("patient_explanation"),
    ]:
        if not found.empty and all(found.iloc[0].get(name, value) == value for name, value in wanted.items()):
            outcome = "with" if run.cohort.y[number - 1] else "without"
            st.markdown(
                f"Patient {number} is recorded {outcome} lung cancer. The model is the honest protocol’s, fitted without their fold."
            )
            in_columns(*models.patient(found))
            return
    st.info("Press Explain. The model is fitted without this patient’s fold, which takes a few seconds.")
