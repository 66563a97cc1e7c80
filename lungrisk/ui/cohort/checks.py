"""What to look at before any model is fitted."""

import pandas as pd
import streamlit as st

from lungrisk.cohorts import describing
from lungrisk.cohorts.building import Prepared, left_out_note
from lungrisk.exhibits import shared
from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.ui.charts import heading, show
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


def _audit(prepared: Prepared) -> None:
    rows = pd.DataFrame(
        [*prepared.findings.items(), *prepared.unused.items()], columns=["column", "left_out_because"]
    )
    reading = (
        "The audit looks at one column at a time, for identifiers and for values or blanks that give the outcome away. "
        "It cannot know when a column was recorded: use only what was known before the diagnosis."
    )
    show(Exhibit("audit", "Columns left out", reading, rows))
    kinds = pd.DataFrame(
        [(feature.name, feature.kind, ", ".join(feature.choices)) for feature in prepared.cohort.features],
        columns=["feature", "kind", "answers"],
    )
    show(
        Exhibit(
            "kinds", "How each feature is read", "Codes for categories must not be read as numbers.", kinds
        )
    )
    if not prepared.left_out.empty:
        note = left_out_note(prepared.left_out, len(prepared.cohort))
        heading(Exhibit("left_out", "Rows left out", note, prepared.left_out))


VIEWS = {
    "Table 1": lambda prepared: show(shared.table_one(describing.table_one(prepared.cohort))),
    "Missing values": lambda prepared: show(shared.missing(describing.missing(prepared.cohort))),
    "Leakage audit": _audit,
}
