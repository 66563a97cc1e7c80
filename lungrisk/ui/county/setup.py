"""Getting the county table, and running the study on it."""

from functools import lru_cache
from pathlib import Path

import pandas as pd
import streamlit as st

from lungrisk.county.models import MOST_SUB_MODELS, Settings
from lungrisk.county.table import FILE_NAME, download_table, find_table, read_table
from lungrisk.ui.runs import Slot, extra_is_there
from lungrisk.ui.shell import errors_shown

RUN = Slot("county")
_UPLOAD = "county_upload"


@lru_cache(maxsize=1)
def _public_table(path: Path, _modified: int) -> pd.DataFrame:
    return read_table(path)


def _table() -> pd.DataFrame | None:
    received = st.file_uploader(
        "Upload the table",
        ["csv", "tsv", "txt", "xlsx"],
        on_change=st.session_state.pop,
        args=(_UPLOAD, None),
    )
    if received and _UPLOAD not in st.session_state:
        st.session_state[_UPLOAD] = read_table(received.getvalue())
    if _UPLOAD in st.session_state:
        return st.session_state[_UPLOAD]
    path = find_table()
    if not path and st.button(
        "Download it from its author",
        icon=":material/cloud_download:",
        help="From GitHub; its hash is checked.",
    ):
        with st.spinner("Downloading"):
            path = download_table()
    return _public_table(path, path.stat().st_mtime_ns) if path else None


def show() -> pd.DataFrame | None:
    """The table, if there is one."""
    table, (data, running) = None, st.columns(2, gap="large")
    with data, errors_shown():
        table = _table()
    data.markdown(
        "The table does not ship with LungRisk. To map its values or run the study, download it, upload it, "
        f"or put `county/{FILE_NAME}` under `LUNGRISK_DATA`."
        if table is None
        else f"Read {len(table):,} counties."
    )
    with running, errors_shown():
        if extra_is_there("county"):
            _run(table)
    return table


def _run(table: pd.DataFrame | None) -> None:
    sub_models = st.number_input(
        "Random-search candidates (the paper: 147)", 5, MOST_SUB_MODELS, Settings.sub_models
    )
    folds = st.number_input("Folds (the paper: 10)", 3, 10, Settings.folds)
    seed = st.number_input("Seed", 0, 2**31, 0)
    if st.button(
        "Run", icon=":material/play_arrow:", width=200, disabled=table is None or RUN.busy, key="start"
    ):
        RUN.start("lungrisk.county.study:run_study", table, Settings(sub_models, folds, seed=seed))
        st.rerun()
