"""The patient's result for the record: a report, a handout, FHIR and text for the notes."""

import base64
import json
import math
import secrets
from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from lungrisk.clinical.assessment import Assessment
from lungrisk.clinical.records.fhir import check_system, risk_assessment
from lungrisk.clinical.records.notes import notes
from lungrisk.clinical.records.record import Record
from lungrisk.ui.model import current_bundle
from lungrisk.ui.patient import state
from lungrisk.ui.shell import errors_shown

#: It belongs to the site, so it outlasts the patient.
_SYSTEM = "identifier_system"


class _Format(NamedTuple):
    kind: str
    suffix: str
    media_type: str
    content: Callable[[Record], bytes]


# The PDF library is slow to import, so it waits until it is wanted.
def _report(record: Record) -> bytes:
    from lungrisk.clinical.records.report import report

    return report(record)


def _handout(record: Record) -> bytes:
    from lungrisk.clinical.records.handout import handout

    return handout(record)


def _fhir(record: Record) -> bytes:
    return json.dumps(risk_assessment(record), indent=2).encode()


_FORMATS = {
    "PDF report": _Format("report", ".pdf", "application/pdf", _report),
    "Patient handout": _Format("handout", ".pdf", "application/pdf", _handout),
    "FHIR": _Format("fhir", ".json", "application/fhir+json", _fhir),
}


def _record() -> Record | None:
    patient, faults = state.patient()
    if math.isnan(patient.answers["age"][0]):
        return None
    return Record(
        Assessment(patient, current_bundle()),
        state.held("reference") or "",
        st.session_state.get(_SYSTEM, "").strip(),
        state.visit().is_example,
        state.held("review_by"),
        state.worded(faults),
    )


@st.fragment(key=state.RECORDS)
def show() -> None:
    panel = st.popover("For the record", icon=":material/print:", key="records", on_change="rerun")
    if panel.open:
        with panel, errors_shown():
            _panel()


def _panel() -> None:
    if not (record := _record()):
        st.markdown("Enter the patient’s age first.")
        return
    with st.container(horizontal=True, gap="xsmall"):
        wanted = [form for label, form in _FORMATS.items() if st.button(label, icon=":material/download:")]
    with st.container(horizontal=True, gap="xsmall"):
        st.date_input(
            "Come back by",
            None,
            "today",
            key=state.key("review_by"),
            help="For the handout and the notes. Without a date, the handout has a line to write one on.",
            persist_state="session",
            width=150,
        )
        st.text_input(
            "The reference’s system, for FHIR",
            key=_SYSTEM,
            placeholder="A URI",
            help="The namespace of your patient identifiers. It is kept from one patient to the next.",
            persist_state="session",
        )
    with errors_shown():
        check_system(record.system)
    st.markdown("For the notes: copy this with the button at its top right.")
    st.code(notes(record), language=None, wrap_lines=True)
    for form in wanted:
        _save(record.file_name(form.kind, form.suffix), form.media_type, form.content(record))


def _save(name: str, media_type: str, content: bytes) -> None:
    """Hand a file to the browser.

    A download button fixes its file's name when it is drawn, which can be before the last key was typed.
    This runs after the click, which arrives with everything typed until then.
    """
    arguments = json.dumps([secrets.token_hex(8), name, media_type, base64.b64encode(content).decode()])
    st.html(f"<script>lungrisk.save(...{arguments})</script>", unsafe_allow_javascript=True)
