"""A model on other people: the stored external check, and a file that the visitor brings."""

import streamlit as st

from lungrisk.patients.reading import PatientFile, vocabulary_for
from lungrisk.patients.values import listed
from lungrisk.research.card import CardTables
from lungrisk.research.external import External, Request, validate
from lungrisk.scoring.bundle import Bundle
from lungrisk.scoring.published import PUBLISHED
from lungrisk.ui import tabs, uploads
from lungrisk.ui.card import performance
from lungrisk.ui.charts import heading
from lungrisk.ui.shell import plain

_UPLOAD, _RESULT = "validation_upload", "validation_result"


def stored(bundle: Bundle) -> None:
    if not (archive := bundle.validation):
        st.info(
            "No external check is stored for this model. Test it on another file under **Your patients**."
        )
        return
    meta, tables = archive.meta, CardTables.stored_in(archive)
    with st.container(border=True):
        st.markdown(f"**{plain(bundle.external_check)}**")
        answered = f"of the model's questions it answers {listed(meta['answered'], bundle.schema)}"
        st.markdown(plain(f"It has {meta['cases']:,} rows with lung cancer, and {answered}. {meta['note']}"))
    performance.metrics_table(tables.metrics, "On that cohort")
    performance.calibration(tables)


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


def own_file(bundle: Bundle) -> None:
    st.markdown(
        "Test this model, a published one or a column of your own predictions, on a file with outcomes."
    )
    uploads.uploader("A labelled file", _UPLOAD)
    if not uploads.has_upload(_UPLOAD):
        st.session_state.pop(_RESULT, None)
        return
    if (file := uploads.uploaded_file(_UPLOAD, vocabulary_for(bundle.schema), needs_outcome=True)) is None:
        return
    result = _validated(file, bundle, _request(file, bundle))
    st.markdown(plain(" ".join(result.notes)))
    for title, rows, name in (
        ("Rows left out", result.left_out, "left_out"),
        ("Rows that repeat the survey", result.repeats, "repeats"),
    ):
        if not rows.empty:
            heading(title, f"{len(rows):,} in all.", rows, name)
    performance.metrics_table(result.tables.metrics, f"On your {result.meta['people']:,} rows")
    tabs.show_open(performance.VIEWS, "validation_tab", result.tables)
