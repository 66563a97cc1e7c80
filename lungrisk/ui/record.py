"""The patient's result for the record: a PDF, text and FHIR."""

import json
from collections.abc import Callable

import streamlit as st

from lungrisk.clinical.assessment import Assessment
from lungrisk.clinical.fhir import risk_assessment
from lungrisk.clinical.record import MAX_REFERENCE, summary
from lungrisk.ui import patient_state as state


def show(assessment: Assessment, redraw: Callable[[], None]) -> None:
    def pdf() -> bytes:
        from lungrisk.clinical.pdf import report

        return report(assessment, reference)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        reference = st.text_input(
            "Patient reference (optional)",
            max_chars=MAX_REFERENCE,
            key=state.key("reference"),
            live=True,
            autocomplete="off",
            on_change=redraw,
            persist_state="session",
            width=280,
        )
        st.download_button(
            "PDF report", pdf, "lungrisk.pdf", "application/pdf", on_click="ignore", icon=":material/print:"
        )
        st.download_button(
            "FHIR RiskAssessment",
            lambda: json.dumps(risk_assessment(assessment, reference), indent=2),
            "lungrisk.fhir.json",
            "application/fhir+json",
            on_click="ignore",
            icon=":material/download:",
        )
    st.caption("To paste into notes, copy this with the button at its top right.")
    st.code(summary(assessment, reference), language=None, wrap_lines=True)
