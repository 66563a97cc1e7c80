"""The patient's result for the record: a note, a letter, a report, a handout and FHIR."""

import datetime
import json
import math
from collections.abc import Callable
from html import escape
from typing import NamedTuple

import streamlit as st

from lungrisk.clinical.assessment import Assessment
from lungrisk.clinical.records.fhir import check_system, risk_assessment
from lungrisk.clinical.records.notes import letter, notes
from lungrisk.clinical.records.record import Record
from lungrisk.clinical.records.review import review_date
from lungrisk.errors import LungRiskError
from lungrisk.ui.model import current_bundle
from lungrisk.ui.patient import outbox, state
from lungrisk.ui.shell import errors_shown

#: It belongs to the site, so it outlasts the patient.
_SYSTEM = "identifier_system"
_COPY_NOTE = "copy_note_button"


class _Format(NamedTuple):
    kind: str
    suffix: str
    media_type: str
    content: Callable[[Record], bytes]

    def save(self, record: Record) -> None:
        outbox.save(record.file_name(self.kind, self.suffix), self.media_type, self.content(record))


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


def _record() -> Record:
    """Return the record as the form now stands. Raises `LungRiskError` without an age, or with a bad date."""
    patient, faults = state.patient()
    if math.isnan(patient.answers["age"][0]):
        raise LungRiskError("Enter the patient’s age first.")
    return Record(
        Assessment(patient, current_bundle()),
        state.held("reference") or "",
        st.session_state.get(_SYSTEM, "").strip(),
        state.visit().is_example,
        review_date(state.held("review_by") or "", datetime.date.today()),
        state.worded(faults),
    )


def _send(task: Callable[[Record], None]) -> None:
    """Make a record and hand it to the browser. It is the callback of every button here."""
    state.keep_all()
    with errors_shown(outbox.refuse):
        task(_record())
    st.rerun([outbox.FRAGMENT, state.RECORDS, _COPY_NOTE])


def _copy_button(label: str, key: str, text: Callable[[Record], str]) -> None:
    """Draw a button that copies text. outbox.js finds it, like those that save a file, by its key."""

    def copy(record: Record) -> None:
        outbox.copy(text(record))

    st.button(label, f"copy_{key}", on_click=_send, args=(copy,), icon=":material/content_copy:")


def show() -> None:
    """Draw the bar's two buttons."""
    _copy_note()
    _panel()


@st.fragment(key=_COPY_NOTE)
def _copy_note() -> None:
    _copy_button("Copy note", "note", notes)


@st.fragment(key=state.RECORDS)
def _panel() -> None:
    panel = st.popover("For the record", icon=":material/print:", key="records", on_change="rerun")
    if not panel.open:
        return
    with panel, st.container(key="record_buttons", gap="xsmall"):
        with st.container(horizontal=True, gap="xsmall"):
            for label, form in _FORMATS.items():
                st.button(
                    label, f"save_{form.kind}", on_click=_send, args=(form.save,), icon=":material/download:"
                )
        _visit_details()
        with errors_shown():
            _texts(_record())


def _visit_details() -> None:
    with st.container(horizontal=True, gap="xsmall"):
        # A date input sends a typed date late, and keeps its old value when it refuses a new one.
        st.text_input(
            "Come back by",
            state.held("review_by") or "",
            key=state.key("review_by"),
            on_change=state.keep,
            args=("review_by",),
            placeholder="4 weeks, or a date",
            help="For the note and the handout. Without it, the handout has a line to write a date on.",
            autocomplete="off",
            live=True,
            width=180,
        )
        st.text_input(
            "The reference’s system, for FHIR",
            key=_SYSTEM,
            placeholder="A URI",
            help="The namespace of your patient identifiers. It is kept from one patient to the next.",
            persist_state="session",
            width=250,
        )


def _texts(record: Record) -> None:
    with errors_shown():
        check_system(record.system)
    st.html(f'<p class="record-text note">{escape(notes(record).strip())}</p>')
    _copy_button("Copy the note", "note_from_panel", notes)
    if paragraph := letter(record):
        st.html(f'<p class="record-text letter">{escape(paragraph.strip())}</p>')
        _copy_button("Copy for the referral letter", "letter", letter)
