"""The upload control, and what follows it: the questions that the file raises, and its reading."""

import streamlit as st

from lungrisk.errors import LungRiskError, Remedy
from lungrisk.patients.reading import PATIENT_FILES, PatientFile, Reading, Vocabulary
from lungrisk.patients.sheets import limits
from lungrisk.ui.privacy import file_uploader
from lungrisk.ui.shell import plain
from lungrisk.ui.uploads import corrections, overview
from lungrisk.ui.uploads.upload import Upload

_LIMITS = (
    f"CSV, TSV, Excel, Parquet, Stata or SPSS, with a row a patient. Up to {limits.MAX_ROWS:,} rows and "
    f"{limits.MAX_COLUMNS} columns; a workbook may unpack to {limits.MAX_UNPACKED_BYTES // 2**20:,} MB. "
    "It is held in memory, for you alone."
)
_MOST_WARNINGS = 4
#: The reading that the visitor last loaded. It also serves each later file that has all its columns.
_SAVED = "saved_reading"


def has_upload(key: str) -> bool:
    return key in st.session_state


def identity(key: str) -> str:
    """Another for every file."""
    return st.session_state[key].identity


def uploader(label: str, key: str) -> None:
    """The upload control. The file outlives it, so it is still there after a change of page."""

    def changed() -> None:
        st.session_state.pop(key, None)
        if received := st.session_state[f"{key}_control"]:
            st.session_state[key] = Upload(received.file_id, received.name, received.getvalue())
            st.session_state[key].saved = st.session_state.get(_SAVED)

    received = file_uploader(
        label,
        ["csv", "tsv", "txt", "xlsx", "xls", "parquet", "dta", "sav"],
        key=f"{key}_control",
        help=_LIMITS,
        on_change=changed,
    )
    if has_upload(key) and not received:
        st.button(
            plain(f"Close {st.session_state[key].name}"),
            on_click=st.session_state.pop,
            args=(key,),
            icon=":material/close:",
        )


def uploaded_file(
    key: str, vocabulary: Vocabulary = PATIENT_FILES, needs_outcome: bool = False, brief: bool = False
) -> PatientFile | None:
    """The upload as patients. None while it cannot be read, or has a question open.

    `brief` leaves out what is said of unread columns, for a page on which they are features.
    """
    upload: Upload = st.session_state[key]
    if upload.vocabulary.schema != vocabulary.schema:
        upload.vocabulary = vocabulary
        upload.correct()
    # The container is always there, so that what follows keeps its place and its state.
    with st.container():
        if not upload.is_read:
            with st.spinner("Reading the file"):
                upload.read(needs_outcome)
        _messages(upload, brief)
    if upload.book or (upload.error and upload.error.remedy):
        _panel(upload)
    return upload.file


def _messages(upload: Upload, brief: bool) -> None:
    if error := upload.error:
        st.error(plain(error), icon=":material/error:")
        if error.remedy == Remedy.SHEET:
            corrections.sheet(upload, "asked")
    if not (proposal := upload.proposal):
        return
    for number, question in enumerate(proposal.questions):
        with st.container(border=True):
            st.warning(plain(question.message), icon=":material/help:")
            corrections.settle(upload, question, f"question_{number}")
    if upload.saved:
        st.markdown("This file is read with your saved reading.")
    if file := upload.file:
        if not brief:
            st.markdown(f":small[{plain(' '.join(file.notes()))}]")
        if file.sheet.left_out:
            st.info(plain(" ".join(file.sheet.left_out)))
        warnings = [] if brief else file.warnings
        for number, warning in enumerate(warnings[:_MOST_WARNINGS]):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.warning(plain(warning.message))
                corrections.settle(upload, warning, f"warning_{number}")
        if (more := len(warnings) - _MOST_WARNINGS) > 0:
            st.markdown(
                f"{more} more such {'column follows' if more == 1 else 'columns follow'} once these are settled."
            )


def _panel(upload: Upload) -> None:
    key = f"panel_{upload.identity}"
    # Where the questions above do not point to a column, the answer is in here.
    is_needed = bool(
        upload.error
        or (
            upload.proposal
            and any(q.remedy == Remedy.COLUMN and not q.headers for q in upload.proposal.questions)
        )
    )
    st.session_state.setdefault(key, is_needed and not (upload.error and upload.error.remedy == Remedy.SHEET))
    panel = st.expander("How the file is read", key=key, on_change="rerun", icon=":material/table_view:")
    if not panel.open:
        return
    with panel:
        corrections.layout(upload)
        if upload.proposal:
            overview.show(upload)
            corrections.column(upload)
            corrections.codings(upload)
        _save_and_load(upload)


def _save_and_load(upload: Upload) -> None:
    key = f"saved_{upload.identity}"

    def loaded() -> None:
        st.session_state.pop(f"{key}_error", None)
        if received := st.session_state[key]:
            try:
                upload.correct(saved := Reading.from_bytes(received.getvalue()))
                st.session_state[_SAVED] = upload.saved = saved
            except LungRiskError as error:
                st.session_state[f"{key}_error"] = str(error)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_uploader("Use a saved reading", "json", key=key, on_change=loaded, max_upload_size=5)
        st.download_button(
            "Save this reading",
            upload.file.reading.to_bytes() if upload.file else b"",
            "reading.json",
            "application/json",
            help="For the next file like this one. It holds the headers, the codes, and each value that you corrected.",
            on_click="ignore",
            disabled=not upload.file,
            icon=":material/download:",
        )
    if error := st.session_state.get(f"{key}_error"):
        st.error(plain(error), icon=":material/error:")
