"""The patient list as a worklist: its totals, its filters and its downloads."""

import codecs
import math
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from lungrisk.clinical.worklist import PRIORITIES, assess_file, beside, chances, worklist_order
from lungrisk.patients.reading import PatientFile
from lungrisk.patients.reading.layout import rows_where
from lungrisk.patients.reading.own import as_typed
from lungrisk.scoring.bundle import Bundle
from lungrisk.spreadsheets import MOST_EXCEL_CELLS, fits_excel, to_csv, to_excel
from lungrisk.ui import uploads
from lungrisk.ui.lists import rows
from lungrisk.ui.lists.rows import WORDS
from lungrisk.ui.shell import plain

EXAMPLE = "example"
_ROWS_A_PAGE = 25


def _assessed(file: PatientFile, bundle: Bundle) -> tuple[pd.DataFrame, np.ndarray]:
    results = assess_file(file, bundle)
    return results, worklist_order(results)


def _misfits(file: PatientFile, bundle: Bundle) -> list[str]:
    return bundle.model.misfits(file.answers)


def show_misfits(file: PatientFile, bundle: Bundle) -> None:
    with st.container():
        if misfits := uploads.derived(file, bundle, _misfits):
            st.warning(plain(" ".join(misfits)), icon=":material/warning:")


def show(file: PatientFile, bundle: Bundle, identity: str) -> None:
    """`identity` is in every filter's key: another file starts with none, and this one's outlast a change of page."""

    def kept(name: str) -> dict[str, Any]:
        return {"key": f"{name}_{identity}", "persist_state": "session"}

    results, order = uploads.derived(file, bundle, _assessed)
    counts = results["action"].value_counts()
    wanted = st.pills(
        "Show only",
        PRIORITIES,
        selection_mode="multi",
        format_func=lambda action: f"{WORDS[action]} ({counts[action]:,})",
        label_visibility="collapsed",
        **kept("actions"),
    )
    sort_keys = {
        "Action, then chance": None,
        "Chance": lambda: -chances(results),
        "Age": lambda: -file.answers["age"],
        "Six-year risk": lambda: -results["plco_6y"],
        "File order": lambda: results.index,
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input(
            "Find in your own columns", autocomplete="off", width=240, **kept("find")
        ).strip()
        sort = st.selectbox("Sort by", sort_keys, width=200, **kept("sort"))
        only_problems = st.toggle("With a problem", **kept("problems"))
        _downloads(file, results, order)

    keep = results["action"].isin(wanted or PRIORITIES).to_numpy()
    if only_problems:
        keep = keep & (file.problems != "")
    if text:
        own = (file.sheet.cells[header] for header in file.own_headers)
        found = [
            rows_where(cells, lambda texts: texts.str.contains(text, case=False, regex=False))
            for cells in own
        ]
        keep = keep & np.any(found, axis=0)
    if sort_key := sort_keys[sort]:
        order = np.argsort(np.asarray(sort_key()), kind="stable")
    matching = order[keep[order]]

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"{_totals(file, len(matching))} Click one to open it. “No criterion met” does not exclude cancer."
        )
        pages, page = math.ceil(len(matching) / _ROWS_A_PAGE), 1
        if pages > 1:
            page = st.pagination(
                pages, **kept(f"page_{hash((tuple(wanted), text, sort, only_problems, pages))}")
            )
    if len(matching):
        shown = matching[(page - 1) * _ROWS_A_PAGE :][:_ROWS_A_PAGE]
        rows.show(file, bundle, results, shown, identity == EXAMPLE)


def _totals(file: PatientFile, matching: int) -> str:
    left_out = sum(map(len, file.sheet.set_aside.values()))
    total = f"The file has {len(file) + left_out:,} {'row' if len(file) + left_out == 1 else 'rows'}"
    total += f": {len(file):,} assessed and {left_out:,} left out." if left_out else ", all assessed."
    return total if matching == len(file) else f"{total} **Your filters show {matching:,}.**"


def _downloads(file: PatientFile, results: pd.DataFrame, order: np.ndarray) -> None:
    def with_results(own: pd.DataFrame) -> pd.DataFrame:
        return beside(
            own, results.assign(worklist=results["action"].map(WORDS))[["worklist", *results]]
        ).iloc[order]

    cells = file.sheet.cells
    # Excel reads a CSV as UTF-8 only after a byte-order mark.
    st.download_button(
        "CSV",
        lambda: codecs.BOM_UTF8 + to_csv(with_results(cells)),
        "worklist.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        help="Every row, in the order of action and chance, with all your columns.",
    )
    st.download_button(
        "Excel",
        lambda: to_excel(with_results(as_typed(file.sheet, list(cells)))),
        "worklist.xlsx",
        on_click="ignore",
        icon=":material/download:",
        disabled=not fits_excel(len(file), cells.shape[1] + results.shape[1] + 1),
        help=f"The same, up to {MOST_EXCEL_CELLS:,} cells.",
    )
