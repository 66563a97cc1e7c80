"""The patient list as a worklist: filtering, downloading, and opening a row."""

import codecs
from functools import cache

import numpy as np
import pandas as pd
import streamlit as st

from lungrisk.clinical.advice import listed
from lungrisk.clinical.worklist import PRIORITIES, assess_file, beside, priorities, worklist_order
from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.reading import PatientFile, read_patients
from lungrisk.patients.sheets import read_sheet
from lungrisk.patients.values import in_words
from lungrisk.scoring.bundle import Bundle
from lungrisk.spreadsheets import MOST_EXCEL_CELLS, to_csv, to_excel
from lungrisk.ui import patient_state, uploads
from lungrisk.ui.examples import EXAMPLES, LIST_ONLY_EXAMPLES
from lungrisk.ui.shell import script

_WORDS = dict(
    zip(
        PRIORITIES,
        ["Refer", "Offer X-ray", "Consider X-ray", "Check the row", "No criterion met"],
        strict=True,
    )
)
_MOST_SHOWN = 1000


def template() -> bytes:
    return (",".join(["id", *QUESTIONS]) + "\n").encode()


def example() -> bytes:
    patients = pd.DataFrame([*EXAMPLES.values(), *LIST_ONLY_EXAMPLES], columns=list(QUESTIONS), dtype=object)
    patients.insert(0, "id", [f"{number:04}" for number in range(1, len(patients) + 1)])
    return to_csv(patients)


@cache
def example_file() -> PatientFile:
    return read_patients(read_sheet(example()))


def _assessed(file: PatientFile, bundle: Bundle) -> tuple[pd.DataFrame, np.ndarray]:
    results = assess_file(file, bundle)
    return results, worklist_order(results, file.answers["age"])


def show(file: PatientFile, bundle: Bundle) -> None:
    results, order = uploads.derived(file, bundle, _assessed)
    priority, ages = priorities(results), file.answers["age"]
    counts = priority.value_counts()
    wanted = st.pills(
        "Show only",
        PRIORITIES,
        selection_mode="multi",
        format_func=lambda p: f"{_WORDS[p]} ({counts[p]:,})",
        label_visibility="collapsed",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input("Find in your own columns", autocomplete="off", width=240).strip()
        keys = {
            "Guideline action": None,
            "Age": -ages,
            "Score": -results["score"].to_numpy(),
            "PLCOm2012": -results["plco_6y"].to_numpy(),
            "File order": results.index.to_numpy(),
        }
        sort = st.selectbox("Sort by", keys, width=190)
        only_problems = st.toggle("With a problem")
        _downloads(file, results, order)
    keep = priority.isin(wanted or PRIORITIES).to_numpy() & (
        (results["problem"] != "").to_numpy() | (not only_problems)
    )
    if text:
        found = [
            column.astype(str).str.contains(text, case=False, regex=False)
            for _, column in file.other_columns.items()
        ]
        keep &= np.any(found, axis=0)
    if (key := keys[sort]) is not None:
        order = np.argsort(key, kind="stable")
    matching = order[keep[order]]
    shown = matching[:_MOST_SHOWN]
    st.caption(
        f"{len(shown):,} of {len(matching):,} matching rows. Select a row to open it in the patient page. "
        "“No criterion met” does not exclude cancer, and the score is not a chance of cancer."
    )
    table = _in_words(file, results.iloc[shown], priority.iloc[shown], ages[shown])
    formats = {"Score": "%.0f", "Age": "%.0f", "PLCOm2012 (6 years)": "%.2f%%"}
    event = st.dataframe(
        table,
        hide_index=True,
        placeholder="",
        alt="The worklist",
        key=f"rows_{hash((id(file), shown.tobytes()))}",
        column_config={name: st.column_config.NumberColumn(format=form) for name, form in formats.items()}
        | {"Problem": st.column_config.TextColumn(width="medium")},
        on_select="rerun",
        selection_mode="single-row",
    )
    if event.selection.rows:
        _open(file, int(shown[event.selection.rows[0]]))


def _in_words(
    file: PatientFile, results: pd.DataFrame, priority: pd.Series, ages: np.ndarray
) -> pd.DataFrame:
    limits = results[["score_min", "score_max"]].to_numpy()
    ours = pd.DataFrame(
        {
            "Row": results.index,
            "Advice": priority.astype(str).map(_WORDS),
            "Age": ages,
            # Where the band is undetermined the range leads, as it does on the patient page.
            "Score": results["score"].where(results["band"] != "undetermined"),
            "Range": [f"{low:.0f} to {high:.0f}" if low < high else "" for low, high in limits],
            "Band": results["band"].astype(object),
            "Problem": results["problem"],
            "USPSTF eligible": results["uspstf"].astype(object),
            "PLCOm2012 (6 years)": 100 * results["plco_6y"],
            "Still to ask": [listed(names.split(";")) if names else "" for names in results["unasked"]],
        }
    )
    table = beside(file.other_columns.loc[results.index].astype(str), ours)
    first = ["Row", *table.columns[: min(2, table.shape[1] - ours.shape[1])]]
    return table[list(dict.fromkeys([*first, *ours, *table]))]


def _downloads(file: PatientFile, results: pd.DataFrame, order: np.ndarray) -> None:
    def whole() -> pd.DataFrame:
        return beside(
            file.sheet.cells, results.assign(worklist=priorities(results).map(_WORDS))[["worklist", *results]]
        ).iloc[order]

    too_large = file.sheet.cells.size + results.size > MOST_EXCEL_CELLS
    # Excel reads a CSV as UTF-8 only after a byte-order mark.
    st.download_button(
        "CSV",
        lambda: codecs.BOM_UTF8 + to_csv(whole()),
        "worklist.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        help="Every row, in guideline order, with all your columns.",
    )
    st.download_button(
        "Excel",
        lambda: to_excel(whole()),
        "worklist.xlsx",
        on_click="ignore",
        icon=":material/download:",
        disabled=too_large,
        help=f"The same, up to {MOST_EXCEL_CELLS:,} cells.",
    )


def _open(file: PatientFile, position: int) -> None:
    values = {name: float(column[position]) for name, column in file.answers.items()}
    patient = {
        n: value if QUESTIONS[n].kind == "number" else in_words(n, value) for n, value in values.items()
    }
    own = ", ".join(
        f"{header} {cell}" for header, cell in file.other_columns.iloc[position][:3].items() if cell
    )
    origin = f"Opened from row {file.sheet.cells.index[position]} of the list{own and f': {own}'}."
    if problem := file.problems[position]:
        origin += f" Check these answers against the record, because the row has a problem: {problem}."
    patient_state.load(patient, origin)
    st.switch_page(script("patient"))
