"""The patient list as a worklist: filtering, downloading, and opening a row."""

import codecs
from functools import cache

import numpy as np
import pandas as pd
import streamlit as st

from lungrisk.clinical.referral import referrals
from lungrisk.clinical.results import ChanceModel
from lungrisk.clinical.results.survey import score_text
from lungrisk.clinical.worklist import PRIORITIES, assess_file, beside, priorities, worklist_order
from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.reading import PatientFile, read_patients
from lungrisk.patients.sheets import read_sheet
from lungrisk.patients.values import listed
from lungrisk.scoring.bundle import Bundle
from lungrisk.spreadsheets import MOST_EXCEL_CELLS, to_csv, to_excel
from lungrisk.ui import uploads
from lungrisk.ui.examples import EXAMPLES, LIST_ONLY_EXAMPLES
from lungrisk.ui.patient import state
from lungrisk.ui.shell import script

_WORDS = dict(
    zip(
        PRIORITIES,
        [
            "Refer",
            "Offer X-ray",
            "Investigate",
            "Consider X-ray",
            "Review",
            "Check the row",
            "No criterion met",
        ],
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
    return results, worklist_order(results)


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
            "Action, then chance": None,
            "Chance": -results["chance_12m"].fillna(np.inf).to_numpy(),
            "Age": -ages,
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
        "“No criterion met” does not exclude cancer, and the chance is not validated."
    )
    table = _in_words(file, bundle, results, shown)
    formats = {"Age": "%.0f", "PLCOm2012 (6 years)": "%.2f%%"}
    event = st.dataframe(
        table,
        hide_index=True,
        placeholder="",
        alt="The worklist",
        key=f"rows_{hash((id(file), shown.tobytes()))}",
        column_config={name: st.column_config.NumberColumn(format=form) for name, form in formats.items()}
        | {name: st.column_config.TextColumn(width="large") for name in ("Reason", "Problem")},
        on_select="rerun",
        selection_mode="single-row",
    )
    if event.selection.rows:
        _open(file, int(shown[event.selection.rows[0]]))


def _in_words(file: PatientFile, bundle: Bundle, results: pd.DataFrame, shown: np.ndarray) -> pd.DataFrame:
    patients, results = file.patients.take(shown), results.iloc[shown]
    chances = ChanceModel(patients, referrals(patients.answers), bundle)
    limits = results[["score_min", "score_max"]].to_numpy()
    ours = pd.DataFrame(
        {
            "Row": results.index,
            "Advice": priorities(results).astype(str).map(_WORDS),
            "Age": patients.answers["age"],
            "Chance in 12 months": [chances.text(patient) or "withheld" for patient in range(len(shown))],
            "Reason": results["reason"].astype(str),
            "Problem": results["problem"],
            "USPSTF eligible": results["uspstf"].astype(object),
            "PLCOm2012 (6 years)": 100 * results["plco_6y"],
            "Survey score": [score_text(low, high) if low >= 0 else "" for low, high in limits],
            "Still to ask": [listed(names.split(";")) if names else "" for names in results["unasked"]],
            "Caveats": results["caveat"].astype(str),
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
    own = ", ".join(
        f"{header} {cell}" for header, cell in file.other_columns.iloc[position][:3].items() if cell
    )
    origin = f"Opened from row {file.sheet.cells.index[position]} of the list{own and f': {own}'}."
    if problem := file.problems[position]:
        origin += f" Check these answers against the record, because the row has a problem: {problem}."
    reference = str(file.sheet.cells[file.identifier].iloc[position]) if file.identifier else ""
    state.load_row(
        file.patients.take(np.array([position])).first(), reference, origin, file is example_file()
    )
    st.switch_page(script("patient"))
