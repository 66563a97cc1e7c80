"""A model on other people: the stored external check, and a file that the visitor brings."""

import streamlit as st

from lungrisk.exhibits import card
from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.patients.reading import PatientFile, vocabulary_for
from lungrisk.patients.values import listed
from lungrisk.research.card import CardTables
from lungrisk.research.external import External, Request, validate
from lungrisk.scoring.bundle import Bundle
from lungrisk.scoring.published import PUBLISHED
from lungrisk.ui import uploads
from lungrisk.ui.card import about
from lungrisk.ui.charts import heading, in_columns, show_all
from lungrisk.ui.controls import report_button
from lungrisk.ui.shell import plain

_UPLOAD, _RESULT = "validation_upload", "validation_result"
_REPORT = "models:validation_report"


def show(bundle: Bundle) -> None:
    _own_file(bundle)
    if (archive := bundle.validation) and not uploads.has_upload(_UPLOAD):
        meta, tables = archive.meta, CardTables.stored_in(archive)
        answered = f"of the model's questions it answers {listed(meta['answered'], bundle.schema)}"
        with st.container(horizontal=True, border=True, wrap=False):
            more = plain(f"It has {meta['cases']:,} rows with lung cancer, and {answered}. {meta['note']}")
            st.markdown(f"**{plain(bundle.external_check)}** {more}", width="stretch")
            report_button(_REPORT, archive, "validation_report")
        show_all([card.metrics(tables, "On that cohort"), card.calibration(tables)])


def _request(file: PatientFile, bundle: Bundle) -> Request:
    own, identity = [h for h in file.own_headers if h != file.identifier], uploads.identity(_UPLOAD)
    subjects = {"": bundle.model.label} | {name: formula.label for name, formula in PUBLISHED.items()}
    subjects |= {header: f"The column {header}" for header in own}
    with st.container(horizontal=True):
        subject = st.selectbox(
            "What to test", subjects, 0, subjects.__getitem__, f"subject_{identity}", persist_state="session"
        )
        groups = st.multiselect(
            "Subgroups",
            list(file.sheet.cells),
            key=f"subgroups_{identity}",
            placeholder="Sex and age",
            persist_state="session",
        )
    return Request(subject or None, tuple(groups) or None)


def _validated(file: PatientFile, bundle: Bundle, request: Request) -> External:
    if st.session_state.get(_RESULT, (None,))[0] != (asked := (file, bundle, request)):
        with st.spinner("Validating"):
            st.session_state[_RESULT] = asked, validate(bundle, file, request)
    return st.session_state[_RESULT][1]


def _own_file(bundle: Bundle) -> None:
    uploads.uploader(
        "Test this model, a published one or your own predictions on a file with outcomes", _UPLOAD
    )
    if not uploads.has_upload(_UPLOAD):
        st.session_state.pop(_RESULT, None)
        return
    if (file := uploads.uploaded_file(_UPLOAD, vocabulary_for(bundle.schema), needs_outcome=True)) is None:
        return
    result = _validated(file, bundle, _request(file, bundle))
    with st.container(horizontal=True, wrap=False):
        st.markdown(plain(" ".join(result.notes)), width="stretch")
        report_button(_REPORT, result.archive("your cohort", ""), "validation_report")
    for title, rows, name in (
        ("Rows left out", result.left_out, "left_out"),
        ("Rows that repeat the survey", result.repeats, "repeats"),
    ):
        if not rows.empty:
            heading(Exhibit(name, title, f"{len(rows):,} in all.", rows))
    show_all([card.metrics(result.tables, f"On your {result.meta['rows']:,} rows")])
    in_columns(card.roc(result.tables), card.calibration(result.tables))
    about.decisions(result.tables)
    show_all(card.groups(result.tables))
