"""What to look at before any model is fitted."""

import pandas as pd
import streamlit as st

from lungrisk.cohorts import describing
from lungrisk.cohorts.building import Prepared, left_out_note
from lungrisk.ui.charts import heading, table
from lungrisk.ui.shell import plain


def summary(prepared: Prepared) -> None:
    cohort = prepared.cohort
    with st.container(border=True):
        st.markdown(
            f"**{len(cohort):,} rows, {cohort.y.sum():,} with cancer ({cohort.y.mean():.1%}), and "
            f"{len(cohort.features)} features.** {describing.events_note(cohort)}"
        )
        for note in filter(None, [prepared.identifier_note, prepared.bad_cells_note]):
            st.markdown(plain(note))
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
    kinds = pd.DataFrame(
        [(feature.name, feature.kind, ", ".join(feature.choices)) for feature in prepared.cohort.features],
        columns=["feature", "kind", "answers"],
    )
    table("How each feature is read", "Codes for categories must not be read as numbers.", kinds, "kinds")
    if not prepared.left_out.empty:
        heading(
            "Rows left out",
            plain(left_out_note(prepared.left_out, len(prepared.cohort))),
            prepared.left_out,
            "left_out",
        )


VIEWS = {
    "Table 1": lambda prepared: table_one(describing.table_one(prepared.cohort)),
    "Missing values": lambda prepared: missing(describing.missing(prepared.cohort)),
    "Leakage audit": _audit,
}
