"""What to look at before any model is fitted."""

import pandas as pd
import streamlit as st

from lungrisk.cohorts import describing
from lungrisk.cohorts.building import Prepared
from lungrisk.ui.charts import heading, table
from lungrisk.ui.shell import plain


def summary(prepared: Prepared) -> None:
    cohort = prepared.cohort
    with st.container(border=True):
        st.markdown(
            f"**{len(cohort):,} rows, {cohort.y.sum():,} with cancer ({cohort.y.mean():.1%}), and "
            f"{len(cohort.features)} features.** {describing.events_note(cohort)}"
        )
        for name, reason in prepared.findings.items():
            st.warning(plain(f"Left out {name}: {reason}."), icon=":material/warning:")


def table_one(rows: pd.DataFrame) -> None:
    table("Table 1", "By outcome. A share is of those who answered.", rows, "table_one")


def missing(rows: pd.DataFrame) -> None:
    reading = "No row is dropped for a blank. Each fit fills it in from its own training rows, and can learn from its being blank."
    table("Missing values", reading, rows, "missing")


def _audit(prepared: Prepared) -> None:
    rows = pd.DataFrame(
        [*prepared.findings.items(), *prepared.unused.items()], columns=["column", "left_out_because"]
    )
    reading = (
        "The audit looks at one column at a time, for identifiers and for values or blanks that give the outcome away. "
        "It cannot know when a column was recorded: use only what was known before the diagnosis."
    )
    table("Columns left out", reading, rows, "audit")
    if prepared.bad_cells:
        cells = pd.DataFrame(prepared.bad_cells.items(), columns=["feature", "cells"])
        table("Cells that were not understood", "They count as blank.", cells, "bad_cells")
    if not prepared.left_out.empty:
        heading("Rows left out", plain(prepared.notes[1]), prepared.left_out, "left_out")


VIEWS = {
    "Table 1": lambda prepared: table_one(describing.table_one(prepared.cohort)),
    "Missing values": lambda prepared: missing(describing.missing(prepared.cohort)),
    "Leakage audit": _audit,
}
