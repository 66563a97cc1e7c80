"""Uploading a patient file, seeing how it was read, and correcting that. It stays in the visitor's session."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import pandas as pd
import streamlit as st

from lungrisk.errors import LungRiskError
from lungrisk.patients import sheets
from lungrisk.patients.codes import CODINGS
from lungrisk.patients.headers import FIELDS
from lungrisk.patients.reading import Choices, PatientFile, fields_by_header, read_patients
from lungrisk.scoring.bundle import Bundle
from lungrisk.ui.shell import plain

Result = TypeVar("Result")
_KEPT = "Only keep"
_FIELD_BY_LABEL = {_KEPT: None} | {question.label: name for name, question in FIELDS.items()}
_LIMITS = (
    f"CSV, TSV or Excel, with a row a patient. Up to {sheets.limits.MAX_BYTES // 2**20} MB, {sheets.limits.MAX_ROWS:,} rows and "
    f"{sheets.limits.MAX_COLUMNS} columns; a workbook may unpack to {sheets.limits.MAX_UNPACKED_BYTES // 2**20:,} MB. "
    "It is held in memory, for you alone."
)


@dataclass
class _Upload:
    identity: str
    name: str
    data: bytes
    sheet_names: list[str] | None = None
    sheet_name: str | None = None
    sheet: sheets.Sheet | None = None
    choices: Choices | None = None
    file: PatientFile | None = None


#: What has been computed from a file. It goes when the file does.
_derived: WeakKeyDictionary[PatientFile, dict[Bundle, Any]] = WeakKeyDictionary()


def derived(file: PatientFile, bundle: Bundle, compute: Callable[[PatientFile, Bundle], Result]) -> Result:
    results = _derived.setdefault(file, {})
    if bundle not in results:
        results[bundle] = compute(file, bundle)
    return results[bundle]


def has_upload(key: str) -> bool:
    return key in st.session_state


def uploader(label: str, key: str) -> None:
    """The upload control. The file outlives it, so it is still there after a change of page."""

    def changed() -> None:
        st.session_state.pop(key, None)
        if received := st.session_state[f"{key}_control"]:
            st.session_state[key] = _Upload(received.file_id, received.name, received.getvalue())

    received = st.file_uploader(
        label, ["csv", "tsv", "txt", "xlsx", "xls"], key=f"{key}_control", help=_LIMITS, on_change=changed
    )
    if has_upload(key) and not received:
        st.button(
            plain(f"Close {st.session_state[key].name}"),
            on_click=st.session_state.pop,
            args=(key,),
            icon=":material/close:",
        )


def uploaded_file(key: str) -> PatientFile | None:
    """The upload as patients, under a panel that shows and corrects the reading. None while it cannot be read."""
    upload: _Upload = st.session_state[key]
    messages = st.container()
    try:
        sheet = _sheet(upload)
    except LungRiskError as error:
        messages.error(plain(error), icon=":material/error:")
        return None
    if sheet is None:
        return None
    with st.expander("How the columns and codes were read", key=f"{key}_panel"):
        choices = _corrections(upload, sheet)
    try:
        if choices != upload.choices:
            upload.file, upload.choices = read_patients(sheet, choices), choices
    except LungRiskError as error:
        messages.error(_for_the_page(str(error)), icon=":material/error:")
        return None
    assert upload.file
    messages.caption(plain(" ".join(upload.file.notes)))
    for warning in upload.file.warnings:
        messages.warning(_for_the_page(warning))
    return upload.file


def _for_the_page(message: str) -> str:
    """A message about a file names the command line's option; here the panel settles it."""
    return plain(re.sub(r" \(--(column|coding|sex-coding).*\)\.$", " in the panel below.", message))


def _sheet(upload: _Upload) -> sheets.Sheet | None:
    if upload.sheet is None and upload.sheet_names is None:
        try:
            with st.spinner("Reading the file"):
                upload.sheet = sheets.read_sheet(upload.data)
        except sheets.ChooseSheet as several:
            upload.sheet_names = several.names
    if upload.sheet_names:
        name = st.selectbox(
            "Which sheet holds the patients?",
            upload.sheet_names,
            None,
            key=f"sheet_{upload.identity}",
            persist_state="session",
            width=360,
        )
        if name != upload.sheet_name:
            upload.sheet = sheets.read_sheet(upload.data, name) if name else None
            upload.sheet_name, upload.choices = name, None
    return upload.sheet


def _pick_codes(label: str, meaning: str, key: str) -> str | None:
    words = {name: meaning.format(*codes) for name, codes in CODINGS.items()}
    return st.selectbox(
        label, words, None, words.__getitem__, key, placeholder="From the file", persist_state="session"
    )


def _corrections(upload: _Upload, sheet: sheets.Sheet) -> Choices:
    key = f"{upload.identity}_{upload.sheet_name}"
    with st.container(horizontal=True):
        coding = _pick_codes("Answer codes", "{} is no, {} is yes", f"coding_{key}")
        sex_coding = _pick_codes("Sex codes", "{} is female, {} is male", f"sex_{key}")
    # The editor forgets its edits on a change of page, so they are also kept here.
    chosen: dict[str, str | None] = st.session_state.setdefault(f"columns_{key}", {})
    fields = fields_by_header(sheet, chosen)
    labels = [FIELDS[name].label if name else _KEPT for name in fields.values()]
    samples = [", ".join(sheet.cells[header].head(50).astype(str).unique()[:4]) for header in fields]

    def edited() -> None:
        for row, change in st.session_state[f"editor_{key}"]["edited_rows"].items():
            chosen[list(fields)[int(row)]] = _FIELD_BY_LABEL[change.get("Read as") or _KEPT]

    st.data_editor(
        pd.DataFrame({"Column": list(fields), "Read as": labels, "Values": samples}),
        column_config={
            "Read as": st.column_config.SelectboxColumn(options=list(_FIELD_BY_LABEL), required=True)
        },
        disabled=["Column", "Values"],
        hide_index=True,
        key=f"editor_{key}",
        on_change=edited,
        alt="How each column is read",
    )
    return Choices(dict(chosen), coding, sex_coding)
