"""Getting the county table, and running the study on it."""

from functools import lru_cache
from pathlib import Path

import pandas as pd
import streamlit as st

from lungrisk.archive import Archive
from lungrisk.county.models import MOST_SUB_MODELS, Settings
from lungrisk.county.table import FILE_NAME, download_table, find_table, read_table
from lungrisk.ui.privacy import file_uploader
from lungrisk.ui.runs import Runs, extra_is_there
from lungrisk.ui.shell import errors_shown

RUNS = Runs("county")
_UPLOAD = "county_upload"


@lru_cache(maxsize=1)
def _public_table(path: Path, _modified: int) -> pd.DataFrame:
    return read_table(path)


def table() -> pd.DataFrame | None:
    """The visitor's upload, or else that of their run on show, or else the published table if it is here."""
    if _UPLOAD in st.session_state:
        return st.session_state[_UPLOAD]
    if (own := RUNS.data) is not None:
        return own
    return _public_table(path, path.stat().st_mtime_ns) if (path := find_table()) else None


def _get_the_table() -> None:
    if received := file_uploader("Upload the table", ["csv", "tsv", "txt", "xlsx"]):
        if st.session_state.get("county_file") != received.file_id:
            st.session_state.update(
                {_UPLOAD: read_table(received.getvalue()), "county_file": received.file_id}
            )
    elif _UPLOAD in st.session_state:
        st.button(
            "Close your table", on_click=st.session_state.pop, args=(_UPLOAD, None), icon=":material/close:"
        )
    help = "From GitHub; its hash is checked."
    if table() is None and st.button(
        "Download it from its author", icon=":material/cloud_download:", help=help
    ):
        with st.spinner("Downloading"):
            download_table()


@st.dialog("Data and runs", width="large", on_dismiss="rerun")
def show(shown: Archive) -> None:
    data, running = st.columns(2, gap="large")
    found = None
    with data, errors_shown():
        _get_the_table()
        found = table()
        st.markdown(
            "The table does not ship with LungRisk. To map its values or run the study, download it, upload it, "
            f"or put `county/{FILE_NAME}` under `LUNGRISK_DATA`."
            if found is None
            else f"Read {len(found):,} counties. The maps and a run use these."
        )
    with running, errors_shown():
        if extra_is_there("county"):
            _run(found, Settings(**shown.meta["settings"]))


def _run(found: pd.DataFrame | None, start: Settings) -> None:
    sub_models = st.number_input(
        "Random-search candidates (the paper: 147)", 5, MOST_SUB_MODELS, start.sub_models
    )
    folds = st.number_input("Folds (the paper: 10)", 3, 10, start.folds)
    seed = st.number_input("Seed", 0, 2**31, start.seed)
    can_run = found is not None and not RUNS.busy
    if (
        st.button("Run", "start", icon=":material/play_arrow:", width=200, disabled=not can_run)
        and found is not None
    ):
        title, settings = (
            f"{len(found):,} counties, {sub_models} candidates",
            Settings(sub_models, folds, seed=seed),
        )
        RUNS.start(title, "lungrisk.county.study:run_study", found, settings, data=found)
        st.rerun()
